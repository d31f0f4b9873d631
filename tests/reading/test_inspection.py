import json
import re
from importlib.resources import files
from pathlib import Path

import reportgen.reading
from reportgen.reading.inspection import as_json
from reportgen.report.inspection import as_text

TEXT = (
    "Report\n\nid;price\x1b;seen;y\n"
    + "".join(f"k{n};{n},5 €;01/02/2024;{n % 2}\n" for n in range(12))
    + "Total;72;;\n"
)


def test_the_text_gives_each_decision_with_its_option(read):
    table = read(TEXT)
    text = as_text(table)
    assert text.startswith("table.csv: 13 rows, 4 columns")
    assert "1 row sums up the others and is left out." in text
    assert re.search(r'"seen" could be day first or month first.*--date-order', text)
    assert len(re.findall(r"^- [A-Z1-9\"].*\.\)?$", text, re.MULTILINE)) == len(table.decisions)
    assert "\x1b" not in text


def test_the_json_lists_rows_and_columns(read):
    shown = json.loads(json.dumps(as_json(read(TEXT)), allow_nan=False))
    assert shown["rows"] == {"read": 13, "left_out": {"total_row": 1}}
    assert shown["columns"][0].items() >= {"name": "id", "kind": "id", "used": False, "reason": "identifier"}.items()


def test_every_decision_has_a_sentence():
    source = "".join(path.read_text("utf-8") for path in Path(reportgen.reading.__file__).parent.glob("*.py"))
    made = set(re.findall(r'(?:Decision|marks\.add|marks\.add_texts)\("(\w+)"', source))
    worded = set(
        re.findall(r'd\.code == "(\w+)"', (files("reportgen_templates") / "decisions.html").read_text("utf-8"))
    )
    assert len(made) > 20
    assert made <= worded
