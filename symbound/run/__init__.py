"""Worker processes, and the running of users' files."""
