"""Suprema, infima and boundedness."""
