"""Recorded proofs: writing them, and replaying them through the kernel. Nothing here can make a theorem by itself."""
