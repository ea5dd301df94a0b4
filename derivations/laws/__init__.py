"""Conditioning, and the named laws."""
