"""Errors whose message is meant for the user."""


class MidribError(ValueError):
    """Bad input. The message names the cause."""


class UnreadablePhoto(MidribError):
    """A file or array that can't be used as a photo."""
