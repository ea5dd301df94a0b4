"""The editor server. It reads notes only, and so never runs a file."""
