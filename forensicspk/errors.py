"""The errors that users see."""


class InputError(Exception):
    """Something the user gave cannot be used. The message says why, and what would fix it."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work."""
