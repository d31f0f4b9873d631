"""Do features made from the columns help? How do the user's sets of columns compare?"""

import shlex
from functools import partial

from reportgen.analysis.features.inputs import days_since_1970
from reportgen.analysis.models import LEARNERS
from reportgen.columns import resolve_names
from reportgen.errors import InputError
from reportgen.results.report import NotApplicable
from reportgen.results.sparsity import Spread
from reportgen.results.studies import Comparison, Features
from reportgen.studies.additions import DaysOff, FromNumbers, NoCalendar
from reportgen.studies.bench import Bench, Setup, spread_of
from reportgen.studies.context import Context
from reportgen.studies.stand_in import confirmed, settled, stand_in
from reportgen.studies.wrappers import Changed, Step

#: The reference among the sets. No set can have this name, as it would be refused.
ALL_COLUMNS = ""


def run(context: Context) -> Features | NotApplicable:
    steps, sets = _steps(context), _column_sets(context)
    if not steps and not sets:
        return NotApplicable("no_numbers_or_dates")
    bench, (setup, models) = Bench.sampled(context), stand_in(context)
    linear = settled(context, "linear") if "linear" in context.contest.trials else LEARNERS["linear"]
    sides = {"chosen": setup, "linear": Setup.of(linear, setup.preparation)}
    variants = {
        side: {"none": one} | {name: one.wrapped(partial(Changed, step)) for name, step in steps.items()}
        for side, one in sides.items()
    }
    bench.fit({f"{side} {name}": one for side, each in variants.items() for name, one in each.items()})
    compared_sets, spreads = _compare_sets(bench, setup, models, sets) if sets else (None, {})

    def adopted(name: str) -> Setup:
        return Setup.chosen(context).wrapped(partial(Changed, steps[name]))

    found = bench.comparison(bench.fit(variants["chosen"]), models)
    return Features(
        comparison=confirmed(context, found, adopted) if steps else None,
        linear=bench.comparison(bench.fit(variants["linear"]), ["linear"]) if steps else None,
        holidays=context.settings.holidays,
        column_sets=compared_sets,
        set_spreads=spreads,
    )


def _steps(context: Context) -> dict[str, Step]:
    features = context.dataset.features
    numbers = tuple(column.name for column in features if column.kind == "number")
    flags = tuple(column.name for column in features if column.kind == "boolean")
    dates = tuple(column.name for column in features if column.kind == "date")
    steps: dict[str, Step] = {}
    if numbers:
        steps |= {kind: FromNumbers(kind, numbers) for kind in ("bins", "logs", "polynomials")}
    if numbers and len(numbers + flags) > 1:
        steps |= {"interactions": FromNumbers("interactions", numbers + flags)}
    if len(numbers) > 1:
        steps |= {"clusters": FromNumbers("clusters", numbers)}
    if dates:
        steps |= {"days_off": DaysOff(dates, _holidays(context, dates)), "no_calendar": NoCalendar(dates)}
    return steps


def _holidays(context: Context, dates: tuple[str, ...]) -> tuple[int, ...]:
    country = context.settings.holidays
    if not country:
        return ()
    import holidays

    frame = context.dataset.frame[list(dates)].iloc[context.contest.rows.positions]
    years = {int(year) + ahead for name in dates for year in frame[name].dt.year.dropna().unique() for ahead in (0, 1)}
    try:
        days = holidays.country_holidays(country.upper(), years=years)
    except NotImplementedError:
        raise InputError(f"holidays: {country!r} is no known country. Give its two-letter code, such as JP.") from None
    return tuple(int(day) for day in days_since_1970(sorted(days)))


def _column_sets(context: Context) -> dict[str, tuple[str, ...]]:
    """A set keeps the columns that models may use, so it cannot bring back a leak or an identifier."""
    known, used = ([column.name for column in some] for some in (context.dataset.columns, context.dataset.features))
    sets = {}
    for name, given in context.settings.column_sets.items():
        sets[name] = tuple(one for one in resolve_names(given, known, f"column_sets.{name}") if one in used)
        if name == ALL_COLUMNS or not sets[name]:
            raise InputError(f"column_sets: the set {name!r} needs a name and a column that the models use.")
    return sets


def _compare_sets(
    bench: Bench, setup: Setup, models: tuple[str, ...], sets: dict[str, tuple[str, ...]]
) -> tuple[Comparison, dict[str, Spread | None]]:
    def dropping_the_rest(name: str) -> str:
        others = [column.name for column in bench.context.dataset.features if column.name not in sets[name]]
        return " ".join(f"--drop {shlex.quote(other)}" for other in others)

    scored = bench.fit({ALL_COLUMNS: setup} | {name: setup.prepared(columns=some) for name, some in sets.items()})
    spreads = {name: spread_of(bench.by_fold(one)) for name, one in scored.items()}
    comparison, chosen = bench.comparison(scored, models, dropping_the_rest), Setup.chosen(bench.context)
    return confirmed(bench.context, comparison, lambda name: chosen.prepared(columns=sets[name])), spreads
