- id: symbound
  name: symbound
  description: Check the displayed mathematics in LaTeX, Markdown and notebooks. A chapter is read with its root's macros
  entry: symbound check
  language: python
  files: (?i)\.(tex|ltx|md|markdown|qmd|rmd|ipynb)$
  require_serial: true
