"""What `reportgen inspect --json` prints."""

from typing import Any

from reportgen.reading.table import Table


def as_json(table: Table) -> dict[str, Any]:
    columns = [
        {"name": c.name, "kind": c.kind, "missing": c.missing, "used": c.used, "reason": c.reason}
        | {"distinct": c.distinct, "unit": c.unit, "private": c.private}
        for c in table.columns
    ]
    decisions = [
        {"code": d.code, "column": d.column, "values": dict(d.values), "option": d.option} for d in table.decisions
    ]
    return {
        "source": {"name": table.origin.name, "sha256": table.origin.sha256},
        "rows": {"read": table.rows_read, "left_out": dict(table.left_out)},
        "columns": columns,
        "decisions": decisions,
    }
