"""What generated functions run on. An exported module carries a copy, so nothing here may need more than NumPy.

A formula is one Python expression that works on three kinds of number: exact fractions, decimal `Interval`s, and
arrays of `Floats` that know how large their rounding error can be. Arrays go first; the points where that error may
be too large are computed again in long doubles, and what is still in doubt from fractions and intervals.
"""
