"""Terms, theorems and verdicts as LaTeX, Markdown, HTML, plots and terminal text. Nothing here affects a verdict."""
