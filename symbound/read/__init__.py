"""Reading what users write: formulas in plain text or LaTeX, tables and text files. Nothing read is ever executed."""
