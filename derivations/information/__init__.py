"""Relative entropy on a finite set, and the bounds that come from changing the measure."""
