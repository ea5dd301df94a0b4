"""What every layer uses: errors, verdicts, effort, files and text."""
