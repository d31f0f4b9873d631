"""Numbers and dates as a reader writes them, in the report's language."""

import math
from datetime import date, timedelta
from functools import cache

from babel import Locale
from babel.dates import format_date, format_skeleton
from babel.numbers import format_compact_decimal, get_decimal_symbol, get_group_symbol

MINUS = "−"


class Numbers:
    def __init__(self, language: str) -> None:
        self.locale = Locale.parse(language.replace("-", "_"))
        symbols = {".": get_decimal_symbol(self.locale), ",": get_group_symbol(self.locale), "-": MINUS}
        self._symbols = str.maketrans(symbols)
        self.short = cache(self._short)
        #: Japanese counts in ten thousands, and writes 2370万 for 23,700,000 in sentences too.
        self._myriads = not self._compact(10_000).startswith("10")

    def _compact(self, value: float, decimals: int = 2) -> str:
        return format_compact_decimal(value, locale=self.locale, fraction_digits=decimals).replace("-", MINUS)

    def _written(self, value: float, decimals: int, grouped: bool = True) -> str:
        if self._myriads and 1e5 <= abs(value) < 1e15 and float(f"{value:.4g}") == value:
            return self._compact(value, 3)
        return self.fixed(value, decimals, grouped)

    def fixed(self, value: float, decimals: int = 2, grouped: bool = True) -> str:
        return f"{value:z{',' if grouped else ''}.{decimals}f}".translate(self._symbols)

    def count(self, value: float) -> str:
        return self.fixed(value, 0)

    def amount(self, value: float, digits: int = 3, grouped: bool = True) -> str:
        """To so many significant digits."""
        if value == 0 or not math.isfinite(value):
            return "0" if value == 0 else "–"
        power = math.floor(math.log10(abs(value)))
        if not -5 <= power - digits + 2 < 15:
            return f"{value:.{min(digits, 3) - 1}e}".translate(self._symbols)
        decimals = digits - 1 - power
        return self._written(round(value, decimals), max(decimals, 0), grouped)

    def exact(self, value: float) -> str:
        """A round number or a table's value, with no trailing zeros. Four digits may be a year: no separator."""
        if value == int(value) and abs(value) < 1e15:
            return self._written(value, 0, grouped=abs(value) >= 10_000)
        digits = next((n for n in range(1, 6) if abs(float(f"{value:.{n}g}") - value) <= 1e-9 * abs(value)), 5)
        return self.amount(value, digits, grouped=abs(value) >= 10_000)

    def _short(self, value: float) -> str:
        """For an axis, where room is scarce: 250K."""
        if 1e4 <= abs(value) < 1e15 and float(f"{value:.3g}") == value:
            return self._compact(value)
        return self.exact(value)

    def percent(self, share: float, decimals: int | None = None) -> str:
        """Whole percent, or one decimal below 10%. Nothing is rounded to 0% or 100% that is not."""
        size = abs(share) * 100
        if decimals is None:
            decimals = (
                2 if 0 < size < 0.1 else int((size < 9.95 or 99.5 <= size < 100) and abs(size - round(size)) > 1e-9)
            )
        if 0 < size < 0.5 * 10**-decimals and decimals and share > 0:
            return f"<{self.fixed(10**-decimals, decimals)}%"
        return (
            f">{self.fixed(100 - 10**-decimals, decimals)}%"
            if 100 - 0.5 * 10**-decimals <= size < 100 and decimals
            else f"{self.fixed(share * 100, decimals)}%"
        )

    def day(self, value: date | str) -> str:
        value = date.fromisoformat(value[:10]) if isinstance(value, str) else value
        return format_date(value, "long", self.locale)

    def short_day(self, value: str) -> str:
        return format_skeleton("MMMd", date.fromisoformat(value), locale=self.locale)  # type: ignore[arg-type]

    def period(self, days_since_1970: float, unit: str) -> str:
        day = date(1970, 1, 1) + timedelta(days=min(max(days_since_1970, -719_000), 2_932_000))
        return format_skeleton({"Y": "y", "M": "yMMM", "D": "MMMd"}[unit], day, locale=self.locale)  # type: ignore[arg-type]
