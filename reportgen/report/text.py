"""Any text as one printable line that fits."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Any
from unicodedata import east_asian_width

from markupsafe import Markup

LONGEST_NAME, LONGEST_VALUE = 60, 40
#: Control characters, and those that reverse the text after them.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
#: A template's line break would show as a space, which Japanese does not write between sentences.
AFTER_FULL_STOP = re.compile(r"(?<=。) *\n\s*")


def printable(value: Any) -> Any:
    if isinstance(value, str) and UNPRINTABLE.search(value):
        return type(value)(UNPRINTABLE.sub(" ", value))
    return value


def plain(text: Any) -> str:
    """One line with no markup, from a template's output or a user's text."""
    text = Markup(AFTER_FULL_STOP.sub("", text)).striptags() if isinstance(text, Markup) else str(text)
    return " ".join(printable(text).split())


def breadth(text: str) -> int:
    """Its length, with a full-width character counted as two."""
    return len(text) + sum(east_asian_width(character) in "WF" for character in text)


def clip(text: Any, most: int = LONGEST_VALUE) -> str:
    """Keeps the end too, where long names tend to differ. Cuts between words where there are some."""
    text = plain(text)
    if len(text) <= most:
        return text
    start, end = text[: most - most // 4], text[-(most // 4) - 1 :]
    return f"{start.rpartition(' ')[0] or start[:-1]}…{end.partition(' ')[2] or end[1:]}"


def telling(text: str, others: Iterable[str], most: int) -> str:
    """A long name without the opening and closing words that it shares with its like, but for one on each side."""
    words = text.split()
    alike = [other.split() for other in others if other != text and other.split()[:2] == words[:2]]
    if len(text) <= most or not alike:
        return clip(text, most)
    shared_start, shared_end = (_shared([one[::way] for one in (words, *alike)]) for way in (1, -1))
    start, end = shared_start - 1, max(len(words) - shared_end + 1, shared_start + 1)
    return clip("…" * (start > 0) + " ".join(words[start:end]) + "…" * (end < len(words)), most)


def _shared(sentences: list[list[str]]) -> int:
    """How many opening words all have in common."""
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*sentences, strict=False))))
