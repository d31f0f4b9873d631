"""Make the sample tables. `python data/generate.py` rewrites the three files beside this one."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

LAUNCH = pd.Timestamp("2026-01-01")
PRICES = dict(zip("ABCDEFGHI", (12, 25, 40, 8, 60, 18, 95, 30, 150), strict=True))
ITEM_SHARES = (0.2, 0.15, 0.12, 0.15, 0.08, 0.12, 0.05, 0.09, 0.04)
INCOMES = {"clerk": 380, "driver": 400, "teacher": 480, "nurse": 500, "engineer": 680, "manager": 820}
COUNTRIES = {"Japan": 0.4, "United States": 0.25, "Germany": 0.15, "Brazil": 0.12, "India": 0.08}
HOBBIES = ("cooking", "hiking", "films", "reading", "travel", "music", "chess", "running", "gardening", "photography")
GAPS = {"age": 0.1, "country": 0.2, "num_family": 0.05, "married": 0.05, "income": 0.05}


@dataclass(frozen=True)
class Sample:
    users: pd.DataFrame
    purchases: pd.DataFrame
    bought_x: pd.DataFrame
    #: Each user's true chance of buying X, in the order of `users`.
    chance: np.ndarray

    def save(self, folder: Path) -> None:
        for name, table in (("users", self.users), ("purchases", self.purchases), ("bought_x", self.bought_x)):
            table.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")


def generate(size: int = 4000, seed: int = 0) -> Sample:
    """`size` users, their purchases in the year before X was launched, and their purchases of X."""
    random = np.random.default_rng(seed)
    users = _users(size, random)
    purchases = _purchases(users["user_id"].to_numpy(), random)
    chance = _chance(users, purchases)
    buyers = users["user_id"].to_numpy()[random.random(size) < chance]
    return Sample(users, purchases, _purchases_of_x(buyers, random), chance)


def _users(size: int, random: np.random.Generator) -> pd.DataFrame:
    numbers = [f"{number:05d}" for number in range(1, size + 1)]
    job = random.choice(list(INCOMES), size)
    age = random.triangular(18, 38, 80, size).round()
    married = random.random(size) < np.clip((age - 18) / 30, 0.05, 0.7)
    income = np.array([INCOMES[name] for name in job]) * (0.8 + age / 220) * random.lognormal(0, 0.22, size)
    hobbies = random.permuted(np.tile(HOBBIES, (size, 1)), axis=1)[:, :3]
    users = pd.DataFrame(
        {
            "user_id": [f"U{number}" for number in numbers],
            "name": [f"Sample {number}" for number in numbers],
            "nickname": [f"nick{number}" for number in random.permutation(size)],
            "age": pd.Series(age, dtype="Int64"),
            "country": random.choice(list(COUNTRIES), size, p=list(COUNTRIES.values())),
            "num_family": pd.Series(1 + married + random.poisson(0.3 + 0.8 * married), dtype="Int64"),
            "married": np.where(married, "yes", "no"),
            "job": job,
            "income": pd.Series(income.round(), dtype="Int64"),
            "profile": ["Likes {} and {} and tries {}".format(*three) for three in hobbies],
            "web_visits": pd.Series(random.geometric(0.2, size), dtype="Int64").where(random.random(size) < 0.18),
            "support_calls": (1 + random.poisson(1.2, size)) * (random.random(size) < 0.15),
            "branch": [f"B{number:03d}" for number in random.integers(1, 121, size)],
        }
    )
    return users.assign(**{name: users[name].mask(random.random(size) < share) for name, share in GAPS.items()})


def _purchases(ids: np.ndarray, random: np.random.Generator) -> pd.DataFrame:
    owners = np.repeat(ids, random.poisson(random.gamma(3, 1, len(ids))))
    items = random.choice(list(PRICES), len(owners), p=ITEM_SHARES)
    days = random.integers(-365, 0, len(owners))
    return _log(owners, days, items, np.array([PRICES[item] for item in items]), 1 + random.poisson(0.5, len(owners)))


def _purchases_of_x(buyers: np.ndarray, random: np.random.Generator) -> pd.DataFrame:
    owners = np.repeat(buyers, 1 + random.poisson(0.12, len(buyers)))
    return _log(owners, random.integers(0, 90, len(owners)), "X", 120, 1 + random.poisson(0.2, len(owners)))


def _log(
    owners: np.ndarray, days: np.ndarray, item: np.ndarray | str, price: np.ndarray | int, units: np.ndarray
) -> pd.DataFrame:
    dates = LAUNCH + pd.to_timedelta(days, unit="D")
    log = pd.DataFrame({"user_id": owners, "date": dates, "item": item, "price": price, "num_purchase": units})
    return log.sort_values(["date", "user_id"], ignore_index=True)


def _chance(users: pd.DataFrame, purchases: pd.DataFrame) -> np.ndarray:
    """Only what the tables show counts (a gap acts as a typical value), so a model can reach this."""
    units_of_c = purchases[purchases["item"] == "C"].groupby("user_id")["num_purchase"].sum()
    log_odds = (
        -3.2
        + 0.6 * units_of_c.reindex(users["user_id"], fill_value=0).clip(upper=5).to_numpy()
        + 0.0032 * (users["income"].fillna(550).to_numpy(float) - 550)
        - 0.035 * (users["age"].fillna(45).to_numpy(float) - 45)
        + 0.25 * users["web_visits"].fillna(0).clip(upper=12).to_numpy(float)
        - 0.6 * users["support_calls"].to_numpy(float)
    )
    return 1 / (1 + np.exp(-log_odds))


if __name__ == "__main__":
    generate().save(Path(__file__).parent)
