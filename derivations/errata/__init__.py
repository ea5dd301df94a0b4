"""Misprints and tempting misreadings, each with its counterexample."""
