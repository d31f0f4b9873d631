"""Categories: which spellings are one level, and in what order the levels stand."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.columns import Decision
from reportgen.reading.cells import TEXT, Cells, Spellings, narrow
from reportgen.reading.conventions import Conventions
from reportgen.reading.missing import marker_decisions
from reportgen.reading.readers import Reading

Matching = Literal["written", "exact", "folded", "truth"]

_TRUTH = dict.fromkeys(("0", "no", "n", "false", "f", "いいえ", "なし", "無", "nein", "non", "falsch", "faux"), "0")
_TRUTH |= dict.fromkeys(("1", "yes", "y", "true", "t", "はい", "あり", "有", "ja", "oui", "wahr", "vrai"), "1")
_WHOLE = re.compile(r"-?\d+\.0+")


@dataclass(frozen=True)
class LevelReader:
    name: str
    markers: frozenset[str]
    matching: Matching
    levels: tuple[str, ...]
    ordered: bool = False

    def read(self, cells: Cells, conventions: Conventions) -> Reading:
        spellings = cells.distinct
        gaps = spellings.among(self.markers)
        levels, positions = self._place(spellings.texts, gaps)
        dtype = (_shared_dtype if len(levels) < 10 else _dtype)(levels, self.ordered)
        values = pd.Categorical.from_codes(positions[spellings.codes], dtype=dtype, validate=False)
        decisions = marker_decisions(self.name, spellings, self.markers) if gaps.any() else []
        distinct = len(np.unique(positions[~gaps]))
        if merged := int((~gaps).sum()) - distinct:
            decisions.append(Decision("folded", self.name, {"count": merged}))
        return Reading(values, spellings.rows(gaps), distinct, decisions)

    def _place(self, texts: pa.Array, gaps: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
        """The levels with any new ones added, and each text's position among them."""
        positions = pc.index_in(texts, pa.array(self.levels, TEXT)).fill_null(-1).to_numpy().copy()
        positions[gaps] = -1
        unmatched = np.flatnonzero((positions < 0) & ~gaps)
        if not len(unmatched):
            return self.levels, positions
        levels = list(self.levels)
        known = {_key(level, self.matching): position for position, level in enumerate(levels)}
        unpadded = _without_leading_zeros(levels)
        for index, text in zip(unmatched, texts.take(unmatched).to_pylist(), strict=True):
            key = _key(text, self.matching)
            if key not in known and key not in unpadded:
                known[key] = len(levels)
                levels.append(_spelled(text, self.matching))
            positions[index] = known[key] if key in known else unpadded[key]
        return tuple(levels), positions


def is_truth(texts: Collection[str]) -> bool:
    return len(texts) < 12 and {_TRUTH.get(_key(text, "folded")) for text in texts} == {"0", "1"}


def learn_levels(
    name: str, spellings: Spellings, markers: frozenset[str], matching: Matching, order: Sequence[str] = ()
) -> LevelReader:
    """Each level takes its commonest spelling, or the spelling in `order`."""
    filled = np.flatnonzero(~spellings.among(markers))
    texts = spellings.texts.take(filled).to_pylist()
    spelled: dict[str, str] = {}
    for _, text in sorted(zip((-spellings.counts[filled]).tolist(), texts, strict=True)):
        spelled.setdefault(_key(text, matching), _spelled(text, matching))
    first = {key: level for level in order if (key := _key(level, matching)) in spelled}
    rest = [key for key in spelled if key not in first]
    rest.sort(key=_natural if len(rest) < 1000 else None)
    return LevelReader(name, markers, matching, (*first.values(), *(spelled[key] for key in rest)), bool(first))


def _whole(text: str) -> str:
    return text.partition(".")[0] if text.endswith("0") and _WHOLE.fullmatch(text) else text


def _spelled(text: str, matching: Matching) -> str:
    return text if matching == "written" else _whole(text)


def _key(text: str, matching: Matching) -> str:
    if matching in ("written", "exact"):
        return _spelled(text, matching)
    folded = "".join(narrow(_whole(text)).casefold().split())
    return _TRUTH.get(folded, folded) if matching == "truth" else folded


def _natural(key: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", key)]


def _without_leading_zeros(levels: Sequence[str]) -> dict[str, int]:
    """Spreadsheets and pandas turn the code 01234 into 1234."""
    return {level.lstrip("0") or "0": position for position, level in enumerate(levels) if level.isdigit()}


def _dtype(levels: tuple[str, ...], ordered: bool) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(levels, dtype="str"), ordered)


# A wide table has hundreds of 0/1 columns, and building a dtype costs more than reading one.
_shared_dtype = lru_cache(maxsize=64)(_dtype)
