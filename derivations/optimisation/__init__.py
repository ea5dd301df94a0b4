"""Algorithms that move a vector: the perceptron and gradient methods."""
