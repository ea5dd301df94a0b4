"""The error function and the gamma function."""
