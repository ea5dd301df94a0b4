"""Inner product spaces."""
