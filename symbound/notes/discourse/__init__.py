"""The third stage: what each formula does in the text, and what is known where it stands."""
