"""Worlds to try a bound in. Each is simple enough that every expectation in the bound is known exactly."""
