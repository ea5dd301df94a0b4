"""Gradients; convex, strongly convex and smooth functions; convex sets and projections."""
