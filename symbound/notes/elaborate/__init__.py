"""The fourth stage: each letter gets its sort, and each step a term, its context and a list of what is unread."""
