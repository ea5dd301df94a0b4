"""The named laws: their densities and mass functions, and closed forms for their means."""
