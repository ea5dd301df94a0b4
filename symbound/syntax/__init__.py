"""The grammar of plain and LaTeX formulas."""
