"""The public functions, each in a module named after it. `symbound` loads them on first use."""
