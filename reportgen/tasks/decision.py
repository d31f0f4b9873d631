"""Where to cut a ranked list, and what acting on it brings."""

import numpy as np

from reportgen.errors import InputError
from reportgen.results.performance import Action, Decile, Profit
from reportgen.settings import Settings
from reportgen.tasks.classification import share_where
from reportgen.tasks.metrics import Hits, Scored
from reportgen.tasks.outlook import Audience, Rate
from reportgen.uncertainty import plain_range, positive_range, ratio, share_range

#: Without money or a capacity, the list is cut at one of these, which a reader can remember.
ROUND_SHARES = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5)
FEWEST_LISTED = 10


class Ranking:
    """Rows by falling score. Ties are shuffled, since a file may be sorted by its outcome."""

    def __init__(self, scored: Scored) -> None:
        self.scored = scored
        self.rows = len(scored.y)
        self.order = np.lexsort((np.random.default_rng(0).random(self.rows), -scored.predicted[:, 0]))
        self.place = np.argsort(self.order)
        self.hits_within = np.concatenate([[0], scored.y[self.order].cumsum()])

    def length(self, share: float) -> int:
        return _length(share, self.rows)

    def top(self, share: float) -> np.ndarray:
        return self.place < self.length(share)

    def lowest_score(self, share: float) -> float:
        return float(self.scored.predicted[self.order[max(self.length(share) - 1, 0)], 0])


def _length(share: float, rows: int) -> int:
    return max(round(share * rows), int(share > 0))


def deciles(ranking: Ranking) -> tuple[Decile, ...]:
    y, blocks = ranking.scored.y, ranking.scored.blocks
    parts = 10 if ranking.rows >= 50 else 0  # tenths of fewer rows would show single rows
    found = []
    for part in range(1, parts + 1):
        so_far = ranking.top(part / parts)
        inside = so_far & ~ranking.top((part - 1) / parts)
        rate, reached = share_where(blocks, y, inside), share_where(blocks, so_far, y == 1)
        if rate and reached:
            found.append(Decile(part, int(inside.sum()), rate, reached, reached.scaled(1 / so_far.mean())))
    return tuple(found)


def capacity_share(capacity: str, population: int) -> float:
    """`500` is a count of the population; `10%` and `0.1` are shares."""
    text = capacity.strip().replace("％", "%")
    try:
        amount = float(text[:-1]) / 100 if text.endswith("%") else float(text.replace(",", "").replace("_", ""))
    except ValueError:
        amount = 0
    if 0 < amount < 1 or (amount == 1 and text.endswith("%")):
        return amount
    if amount >= 1 and amount.is_integer() and not text.endswith("%") and not text.startswith("0"):
        return min(amount / population, 1.0)
    raise InputError(f"--capacity {capacity!r} is neither a count (500) nor a share (10% or 0.1).")


def decide(test: Ranking, held_out: Ranking, settings: Settings, audience: Audience) -> Action:
    """Cut the list on out-of-fold scores, then see what that cut does on the test rows."""
    limit = capacity_share(settings.capacity, audience.rows) if settings.capacity else None
    own = audience.scores_if_unlike(test.scored)
    if settings.gain is not None and settings.cost is not None:
        rule, share = "profit", _most_profitable(held_out, settings.gain, settings.cost, limit or 1.0)
        reach = share if own is None else min(_paying(own, held_out, settings.gain, settings.cost), limit or 1.0)
    else:
        rule = "balance" if limit is None else "capacity"
        reach = share = limit or best_balanced(held_out, test.rows)
    y, blocks, listed = test.scored.y, test.scored.blocks, test.top(share)
    contacts = _length(reach, audience.rows)
    overall = Rate.among(test.scored, test.top(1)) if own is None else Rate.at(test.scored, own)
    top = overall
    if contacts:
        top = Rate.among(test.scored, listed) if own is None else Rate.at(test.scored, own[:contacts])
    hits, lift = Hits.count(y, listed.astype(int), 2, blocks), ratio(blocks.mean(y, listed), blocks.mean(y))
    return Action(
        rule=rule,
        share=share,
        threshold=held_out.lowest_score(share),
        population=audience.rows,
        unlike_test=own is not None,
        contacts=contacts,
        hits=top.hits(contacts) if contacts else None,
        hits_at_random=overall.estimate.value * contacts,
        precision=share_where(blocks, y, listed),
        recall=share_where(blocks, listed, y == 1),
        lift=positive_range(lift) if np.isfinite(lift[0]) else None,
        accuracy=share_range(hits.accuracy, blocks.units),
        f1=share_range(hits.f1[:, 1], max(y.sum(), 1)) if np.isfinite(hits.f1[0, 1]) else None,
        confusion=tuple(tuple(int(((y == a) & (listed == s)).sum()) for s in (0, 1)) for a in (0, 1)),
        profit=_profit(top, overall, contacts, audience.rows, settings),
    )


def best_balanced(held_out: Ranking, test_rows: int) -> float:
    def f1(share: float) -> float:
        length = held_out.length(share)
        return float(2 * held_out.hits_within[length] / (length + held_out.hits_within[-1]))

    def checkable(share: float) -> bool:
        """With a rare outcome, a short list would hold a hit or two in the test rows, and say nothing."""
        hits, every = held_out.hits_within[held_out.length(share)], held_out.hits_within[-1]
        enough_hits = hits * test_rows / held_out.rows >= FEWEST_LISTED or hits >= every / 2
        return bool(share * test_rows >= FEWEST_LISTED and enough_hits)

    return max([share for share in ROUND_SHARES if checkable(share)] or [0.5], key=f1)


def _most_profitable(held_out: Ranking, gain: float, cost: float, limit: float) -> float:
    def profit(share: float) -> float:
        return float(gain * held_out.hits_within[held_out.length(share)] - cost * held_out.length(share))

    return max([*(percent / 100 for percent in range(100) if percent / 100 < limit), limit], key=profit)


def _paying(scores: np.ndarray, held_out: Ranking, gain: float, cost: float) -> float:
    """The share of these scores that reach the lowest one that paid."""
    share = _most_profitable(held_out, gain, cost, 1.0)
    return float((scores >= held_out.lowest_score(share)).mean()) if share else 0.0


def _profit(top: Rate, overall: Rate, contacts: int, population: int, settings: Settings) -> Profit | None:
    if settings.gain is None:
        return None
    gain, cost = settings.gain, settings.cost or 0.0
    by_list, by_all = (top.replicates * gain - cost) * contacts, (overall.replicates * gain - cost) * population
    return Profit(
        gain=gain,
        cost=cost,
        listed=top.hits(contacts).scaled(gain, -cost * contacts),
        everyone=overall.hits(population).scaled(gain, -cost * population),
        at_random=overall.hits(contacts).scaled(gain, -cost * contacts),
        over_everyone=plain_range(by_list - by_all),
        over_random=plain_range((top.replicates - overall.replicates) * gain * contacts),
    )
