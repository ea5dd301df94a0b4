"""Writing and checking a derivation."""
