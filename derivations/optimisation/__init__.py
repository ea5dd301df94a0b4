"""Iterative algorithms: the perceptron, gradient methods and exponential weights."""
