"""Free text as a bounded number of features."""

import re
from itertools import pairwise
from typing import Any

import numpy as np

FEWEST_USES = 5
LONGEST_TEXT = 1000
MOST_WORDS = 30
#: With fewer rows than this, a score from all the words is noise.
FEWEST_FOR_SCORE = 1500
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f"
WORD = re.compile(f"[^\\W_{UNSPACED}]+")
LETTER_PAIR = re.compile(f"(?=([{UNSPACED}]{{2}}))")


def _ngrams(text: str) -> list[str]:
    """Words, and pairs of words in short texts. Japanese and Chinese have no spaces, so there pairs of letters."""
    text = text[:LONGEST_TEXT].lower()
    words = WORD.findall(text)
    pairs = [" ".join(pair) for pair in pairwise(words)] if len(words) <= 12 else []
    return words + pairs + ([] if text.isascii() else LETTER_PAIR.findall(text))


def hash_words(texts: list[str]) -> Any:
    from sklearn.feature_extraction.text import HashingVectorizer

    hasher = HashingVectorizer(analyzer=_ngrams, n_features=2**18, binary=True, norm=None, alternate_sign=False)
    return hasher.transform(texts).astype(np.float32)


class WordFeatures:
    """Flags for the n-grams that go most with the target, and a cross-fitted score from all of them."""

    def fit_transform(self, words: Any, outcomes: np.ndarray, seed: int) -> np.ndarray:
        rows = words.shape[0]
        counts = np.asarray(words.sum(axis=0)).ravel()
        self.known = np.flatnonzero((counts >= FEWEST_USES) & (counts < rows))
        words, counts = words[:, self.known], counts[self.known]
        centred = (outcomes - outcomes.mean(axis=0)) / np.maximum(outcomes.std(axis=0), 1e-12)
        evidence = ((words.T @ centred) ** 2).max(axis=1, initial=0) / (counts * (1 - counts / rows))
        strongest = np.argsort(-evidence, kind="stable")[:MOST_WORDS]
        self.flagged = strongest[evidence[strongest] > 2 * np.log(len(counts) + 1)]
        self.scorer = None
        if rows < FEWEST_FOR_SCORE or len(self.flagged) < MOST_WORDS:
            return words[:, self.flagged].toarray()
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import KFold, cross_val_predict

        self.weights = np.log(rows / counts).astype(np.float32)
        weighted, ridge = self._weighted(words), Ridge(alpha=3, solver="sparse_cg", tol=1e-2)
        scores = cross_val_predict(ridge, weighted, centred, cv=KFold(4, shuffle=True, random_state=seed))
        self.scorer = ridge.fit(weighted, centred)
        return np.column_stack([words[:, self.flagged].toarray(), scores])

    def transform(self, words: Any) -> np.ndarray:
        words = words[:, self.known]
        flags = words[:, self.flagged].toarray()
        return flags if self.scorer is None else np.column_stack([flags, self.scorer.predict(self._weighted(words))])

    def _weighted(self, words: Any) -> Any:
        from sklearn.preprocessing import normalize

        return normalize(words.multiply(self.weights).tocsr())
