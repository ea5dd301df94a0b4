"""The one exception for bad input. It imports nothing, so that every layer and `--help` can use it."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the place."""
