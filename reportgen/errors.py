"""The errors that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or usage. The message names the cause, the place and the fix."""


class QueryError(InputError):
    """A database's own words may quote a cell, so this message is not sent anywhere."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to a mistyped one, or else lists some."""
    by_folded = {str(option).casefold().strip(): str(option) for option in known}
    nearest = get_close_matches(name.casefold().strip(), by_folded, n=1)
    if nearest:
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    listed = ", ".join(repr(option[:40]) for option in list(by_folded.values())[:12])
    return f"Choose from {listed}{', …' if len(by_folded) > 12 else '.'}"
