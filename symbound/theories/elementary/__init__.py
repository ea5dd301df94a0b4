"""Powers, exp, log, roots and their kin."""
