"""The one callback that reports progress, and cancels by raising `Cancelled`."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # stage, done, total


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing and never cancel."""
