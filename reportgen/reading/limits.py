"""Sizes far above any real table. Past them a file is refused before it can fill the memory."""

from reportgen.errors import InputError

MOST_COLUMNS = 20_000
LONGEST_CELL = 10_000_000
LONGEST_LINE = 2 * LONGEST_CELL
MOST_SHEET_CELLS = 200_000_000
LARGEST_UNPACKED = 16 * 2**30
#: Real tables shrink some 3 to 50 times. Small files may shrink by any factor.
HIGHEST_PACKING = 200
ALWAYS_UNPACKED = 64 * 2**20


def check_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise InputError(
            f"The table has {count:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Save fewer columns, with one row per case."
        )


def check_unpacked(name: str, unpacked: int, packed: int) -> None:
    limit = min(LARGEST_UNPACKED, max(ALWAYS_UNPACKED, HIGHEST_PACKING * packed))
    if unpacked > limit:
        raise InputError(
            f"{name} unpacks to more than {limit / 2**20:,.0f} MB, the limit for a packed file of its size. "
            "If it is a real table, unpack it or save it as CSV or Parquet."
        )
