"""The templates' environment, and the filters that turn results into a reader's words."""

import math
import re
from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property
from typing import Any
from unicodedata import normalize

from jinja2 import BytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from reportgen.columns import Column, Recipe, rows_called
from reportgen.report.catalogue import TEMPLATES, catalogue
from reportgen.report.fonts import text_width
from reportgen.report.numbers import Numbers
from reportgen.report.text import LONGEST_NAME, LONGEST_VALUE, breadth, clip, plain, printable, telling
from reportgen.results.estimate import Estimate
from reportgen.results.profile import Bin
from reportgen.results.report import Results
from reportgen.settings import Settings

MARKDOWN = re.compile(r"([\\`*_{}\[\]<>()#|~&$!@:])")


class _Compiled(BytecodeCache):
    """Each report has its own environment, and they share the compiled templates."""

    def __init__(self) -> None:
        self.code: dict[tuple[str, str], Any] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self.code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.code[bucket.key, bucket.checksum] = bucket.code


_COMPILED = _Compiled()


def _spaced(translate: Callable[..., str]) -> Callable[..., str]:
    """A sentence brings the space that follows it, in the languages that write one."""

    def spaced(*message: Any) -> str:
        text = translate(*message)
        return f"{text} " if text.endswith((".", "?")) else text

    return spaced


class Wording:
    """`results` is None where no one target is meant."""

    def __init__(self, results: Results | None, look: Settings) -> None:
        self.results, self.look, self.numbers = results, look, Numbers(look.lang)
        self._names: dict[tuple[str, bool], str] = {}
        self.environment = environment = SandboxedEnvironment(
            loader=FileSystemLoader([folder for folder in (look.templates, TEMPLATES) if folder]),
            autoescape=True,
            extensions=["jinja2.ext.i18n", "jinja2.ext.do"],
            undefined=StrictUndefined,
            finalize=printable,
            trim_blocks=True,
            lstrip_blocks=True,
            bytecode_cache=_COMPILED,
            auto_reload=False,
        )
        environment.policies["ext.i18n.trimmed"] = True
        translations = catalogue(look.lang, look.templates)
        translate = {name: _spaced(getattr(translations, name)) for name in ("gettext", "ngettext", "pgettext")}
        environment.install_gettext_callables(**translate, newstyle=True)  # type: ignore[attr-defined]
        environment.filters |= self._filters()
        environment.globals |= {"r": results, "look": look, "fmt": self}

    def _filters(self) -> dict[str, Callable[..., Any]]:
        numbers = {
            name: getattr(self.numbers, name) for name in ("count", "fixed", "amount", "exact", "percent", "day")
        }
        own: tuple[str, ...] = (
            "name",
            "label",
            "names",
            "bin",
            "score",
            "mean",
            "span",
            "metric",
            "listed",
            "markdown",
        )
        own += ("class_name", "quoted", "depth", "md")
        return (
            numbers | {name: getattr(self, name) for name in own} | {"plain": plain, "clip": clip, "breadth": breadth}
        )

    @cached_property
    def words(self) -> Any:
        """The macros of words.html."""
        return self.environment.get_template("words.html").module

    def name(self, column: str | Column | Recipe, brief: bool = False) -> str:
        """The author's label, the phrase for a built column, or its own name. `brief` omits the table it came from."""
        if isinstance(column, Recipe):
            return plain(self.words.built(column.operation, *(self.name(one, True) for one in column.parents)))
        key = column.name if isinstance(column, Column) else column
        if (key, brief) not in self._names:
            self._names[key, brief] = self._name(key, brief)
        return self._names[key, brief]

    def label(self, column: str | Column) -> str:
        """For a chart: the whole name if it fits on two lines."""
        return self.name(column, brief=breadth(self.name(column)) > 44)

    def _name(self, key: str, brief: bool) -> str:
        known = self.results.column(key) if self.results else None
        if label := self._own_label(key):
            return clip(label, LONGEST_NAME)
        if not (known and known.recipe):
            others = (one.name for one in self.results.columns) if self.results and len(key) > LONGEST_NAME else ()
            return telling(key, others, LONGEST_NAME)
        recipes: Any = self.environment.get_template("recipes.html").module
        parents, item = [clip(self._own_label(one) or one) for one in known.recipe.parents], known.recipe.item
        phrase = clip(
            recipes.recipe(known, parents, item and clip(item), rows_called(known.source or "")), LONGEST_NAME
        )
        return phrase if brief or not known.source else plain(recipes.sourced(phrase, clip(known.source)))

    def _own_label(self, key: str) -> str | None:
        return self.look.columns[key].label if key in self.look.columns else None

    def names(self, columns: Iterable[str], most: int = 4) -> str:
        names = [self.name(column, brief=True) for column in columns]
        rest = [plain(self.words.more(len(names) - most))] if len(names) > most + 1 else names[most:]
        return self.listed(names[:most] + rest)

    def quoted(self, value: str) -> str:
        return plain(self.words.quoted(clip(value)))

    def class_name(self, label: str, most: int = LONGEST_VALUE) -> str:
        classes = self.results.question.classes if self.results else ()
        return telling(label, classes if label in classes else (), most)

    @staticmethod
    def depth(text: Any, width: float, size: float) -> float:
        """About how many points of the page these paragraphs or list items take, in a column of this width."""
        parts = filter(None, (plain(Markup(part)) for part in re.split(r"</(?:p|li|h\d)>", str(text))))
        return sum(size * (1.42 * math.ceil(1.1 * text_width(part, size) / width) + 0.5) for part in parts)

    def listed(self, items: Iterable[Any]) -> str:
        from babel.lists import format_list

        return format_list([plain(item) for item in items], locale=self.numbers.locale)

    def unit(self, name: str, unless_in_name: bool = False) -> str | None:
        known, own = self.results.column(name) if self.results else None, self.look.columns.get(name)
        unit = (own and own.unit) or (known and not known.private and known.unit)
        if not unit or (unless_in_name and normalize("NFKC", f"({unit})") in normalize("NFKC", self.name(name))):
            return None
        return clip(unit, 12)

    def bin(self, group: Bin, short: bool = False) -> str:
        """`short` is for an axis."""
        if group.kind in ("level", "other", "blank"):
            return self.class_name(group.label) if group.kind == "level" else plain(self.words.pooled(group.kind))
        number, low, high = self.numbers.short if short else self.numbers.exact, group.low, group.high
        if group.kind == "period":
            start, end = (None if day is None else self.numbers.period(day, group.label) for day in (low, high))
            last = None if high is None else self.numbers.period(high - 1, group.label)
            return plain(self.words.period(start, last, end, short))
        closed = low is not None and high is not None
        if high is not None and closed and group.whole and high - low <= 1000:  # type: ignore[operator]
            high -= 1
        if group.kind == "value" or (closed and low == high):
            return number(low)  # type: ignore[arg-type]
        return plain(self.words.between(*(None if end is None else number(end) for end in (low, high)), short))

    def metric(self, key: str) -> str:
        return plain(self.words.metric(key))

    def score(self, value: float, key: str) -> str:
        """A score, or a difference between two, to the precision that suits its metric."""
        if key in ("rmse", "mae"):
            return self.numbers.amount(value, 4 if abs(value) >= 1000 else 3)
        shares = ("accuracy", "precision", "recall")
        return self.numbers.percent(value, 1) if key in shares else self.numbers.fixed(value, 3)

    def mean(self, value: float, with_unit: bool = False) -> str:
        """A rate, or a mean of the target with enough digits to tell its values apart."""
        assert self.results is not None
        if self.results.question.classes:
            return self.numbers.percent(value)
        # Values that huddle around such a mean are likely years, and lose nothing without a separator if not.
        digits, overall = self._target_digits, self.results.profile.overall[0].value
        years = digits > 3 and 1500 < overall < 2200
        if digits > 3 and value:  # 93.9 beside 109.6
            digits = max(3, digits + math.floor(math.log10(abs(value))) - math.floor(math.log10(abs(overall))))
        text = self.numbers.amount(value, digits, grouped=not years)
        unit = with_unit and self.unit(self.results.question.target)
        return plain(self.words.with_unit(text, unit)) if unit else text

    def short_mean(self, value: float) -> str:
        """For a chart, where 54,500,000 is too wide to label a dot."""
        assert self.results is not None
        wide = abs(value) >= 1e6 or abs(self.results.profile.overall[0].value) >= 1e5
        return self.numbers.short(float(f"{value:.3g}")) if wide and self._target_digits == 3 else self.mean(value)

    @cached_property
    def _target_digits(self) -> int:
        assert self.results is not None
        size, spread = abs(self.results.profile.overall[0].value), self.results.performance.guess_error.value  # type: ignore[union-attr]
        return 3 + sum(size > spread * 10**power for power in (1, 2, 3))

    def change(self, value: float) -> str:
        """What is added to a prediction: percentage points, or the target's units."""
        assert self.results is not None
        text = (
            self.numbers.fixed(value * 100, int(abs(value) < 0.095))
            if self.results.question.classes
            else self.numbers.short(float(f"{value:.2g}"))
            if abs(value) >= 1e6
            else self.numbers.amount(value, 2)
        )
        return f"+{text}" if value > 0 and text.strip("0.,") else text

    def writer(self, form: str, *details: Any) -> Callable[[float], str]:
        """A filter with its arguments, for a chart to write its numbers with."""
        return lambda value: self.environment.filters[form](value, *details)

    def headline(self) -> list[str]:
        """The title and verdict, then what it rests on, as plain lines."""
        return self.lines("report.txt")

    def lines(self, template: str, **context: Any) -> list[str]:
        lines = self.environment.get_template(template).render(context).splitlines()
        return [plain(Markup(line)) for line in lines if line.strip()]

    def span(self, estimate: Estimate, form: str, *details: Any) -> str:
        """The range's ends, each through the filter called `form`."""
        return plain(self.words.span(*map(self.writer(form, *details), (estimate.low, estimate.high))))

    def reason(self, column: Column, value: Any, raises: bool) -> str:
        """For scores.csv. `value` is None for a blank."""
        if isinstance(value, float):
            value = self.numbers.exact(value)
        elif isinstance(value, date):
            value = value.isoformat()[:10]
        shown = clip(value) if column.showable and value is not None else None
        return plain(self.words.reason(self.name(column, brief=True), shown, value is None, raises))

    @staticmethod
    def md(text: Any) -> Markup:
        """Plain text that stays plain in Markdown."""
        return Markup(MARKDOWN.sub(r"\\\1", plain(text)))

    @staticmethod
    def markdown(text: str) -> Markup:
        """An author's note. Its HTML stays text and its images stay unfetched."""
        from markdown_it import MarkdownIt

        rendered = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image").render(printable(text))
        return Markup(re.sub(r"<(/?)h[1-6]>", r"<\1h3>", rendered)) if text else escape("")
