"""The grammar as notes use it: displays, lists, probability, suprema, vectors, and every reading of a spelling."""
