"""The growth function, the VC dimension, and the sample sizes that they give."""
