"""What learning rules achieve: finite classes, and empirical and structural risk minimisation."""
