import html
import io
import re
import runpy
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from pypdf import PdfReader

import reportgen
from reportgen.report import look_of, render
from reportgen.report.charts.canvas import NORMAL, fit
from reportgen.report.fonts import text_width
from reportgen.report.numbers import Numbers

ROOT = Path(__file__).parents[2]
CATALOGUES = sorted((ROOT / "templates" / "locales").glob("*.po"))
DATE = datetime(2024, 3, 9, tzinfo=UTC)
TARGETS = {"binary": "left", "multiclass": "plan", "regression": "spend"}
#: Names that a Japanese report also writes in Latin letters.
LATIN = "AUC CatBoost Elastic Net MAE PDF RMSE ROC SHA SHAP SNE SVM means metrics json scores csv run holidays utf"


def pages(report, **look):
    return render(report.results, look_of(report.settings, **look), DATE)


def wording_of(page):
    """All that is read or read aloud, less the options, the command and the library versions."""
    page = re.sub(r"(?s)<(style|code)>.*?</\1>|<td>(reportgen|[Pp]ython|SHA-256) .*?</td>", " ", page.decode())
    spoken = re.findall(r'(?:aria-label|alt|data-title|data-footer)="([^"]*)"', page)
    return re.sub(r"--[a-z-]+( time)?", " ", html.unescape(" ".join([re.sub(r"<[^>]*>", " ", page), *spoken])))


def in_japanese(table):
    """With no Latin letter in the table, any in the report comes from its wording."""
    names = ["顧客番号", "年齢", "年収", "地域", "乱数", "支店", "入会日", "結果"]
    values = {"north": "北", "south": "南", "east": "東", "yes": "解約", "no": "継続", "a": "松", "b": "竹", "c": "梅"}
    return table.assign(branch=table.branch.str.replace("branch ", "店")).replace(values).set_axis(names, axis=1)


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)
def test_the_catalogue_has_just_the_templates_messages(path):
    updated = runpy.run_path(str(ROOT / "docs" / "catalogues.py"))["updated"]
    assert updated(path).decode().splitlines() == path.read_text("utf-8").splitlines(), "Run `make generated`."


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)
def test_every_message_is_translated_with_its_placeholders_and_markup(path):
    def parts(text):
        marks = re.findall(r"%%|%\(\w+\)s|%|<[^>]*>|[<>&]|--[a-z-]+", text)
        return Counter(mark for mark in marks if mark[0] not in "%"), {mark for mark in marks if mark[0] == "%"} - {
            "%%"
        }

    faults = []
    for message in list(read_po(io.BytesIO(path.read_bytes())))[1:]:
        source, forms = (message.id[1], message.string) if message.pluralizable else (message.id, [message.string])
        faults += [source for form in forms if not form or message.fuzzy or parts(form) != parts(source)]
    assert faults == []


@pytest.mark.parametrize("task", TARGETS)
def test_no_english_is_left_in_any_task_or_study(customers, task, tmp_path):
    in_japanese(customers(task, rows=250)).to_csv(tmp_path / "顧客.csv", index=False)
    report = reportgen.analyze(tmp_path / "顧客.csv", "結果", study="all", by="地域", folds=3, format="html,md")
    english, japanese = pages(report), pages(report, lang="ja")
    text = wording_of(japanese.files["report.html"])
    summary = japanese.files["report.md"].decode().partition("SHA-256")[0]
    assert set(re.findall("[A-Za-z]{2,}", text + summary + japanese.headline)) - set(LATIN.split()) == set()
    assert "2024年3月9日" in text and "。 " not in japanese.headline
    assert not re.search(r"。\s+(?!<code>)", japanese.files["report.html"].decode())
    assert not re.search("[、。]", wording_of(english.files["report.html"]))
    for part, fewest in ((b'<section id="study-', 10), (b"<svg", 25)):
        assert japanese.files["report.html"].count(part) == english.files["report.html"].count(part) >= fewest


def test_a_full_japanese_page_1_fits_with_its_font_embedded_and_its_bold_outlined(customers, tmp_path):
    table = in_japanese(customers(rows=200)).rename(columns=lambda name: f"支店の窓口で記録した契約時点の{name}")
    words = "来期、解約防止の窓口はどの顧客から電話をかけるべきか。"
    options = {"title": words * 2, "question": words * 4, "notes": {"summary": words * 3}, "paper": "letter"}
    report = reportgen.analyze(table, table.columns[-1], gain=50, cost=5, score=table, lang="ja", **options)
    folder = report.save(tmp_path)
    first, second = PdfReader(folder / "report.pdf").pages[:2]
    assert second.extract_text().startswith("目次")
    assert b" 2 Tr" in first.get_contents().get_data()
    assert "font-family:'Report Japanese';font-weight:400;src:url(data:" in (folder / "report.html").read_text("utf-8")
    assert all((folder / name).stat().st_size < 2e6 for name in ("report.html", "report.pdf"))
    assert "（スコアの上昇要因）" in (folder / "scores.csv").read_text("utf-8")


def test_a_third_language_needs_only_a_catalogue(customers, tmp_path):
    (tmp_path / "locales").mkdir()
    (tmp_path / "locales" / "de.po").write_text('msgid "Contents"\nmsgstr "Übersicht"\n', "utf-8")
    report = reportgen.analyze(customers(rows=200), "left", models="linear", templates=tmp_path, lang="de")
    text = wording_of(pages(report, format=("html",)).files["report.html"])
    assert "Übersicht" in text and "Contents" not in text
    assert "9. März 2024" in text and re.search(r"\b0,\d{3}\b", text)


@pytest.mark.parametrize(
    "label", ["キャッシュレス決済（クレジット）の利用", "「データ」、ユーザー。チェック", "1200〜1499"]
)
def test_chart_labels_break_by_kinsoku(label):
    for width in range(30, 120, 3):
        lines = fit(label, width, lines=9)
        assert "".join(lines) == label
        assert all(text_width(line, NORMAL) <= width for line in lines)
        assert not any(line[0] in "、。）」ーャュェッ〜0" or line[-1] in "（「" for line in lines)


def test_japanese_counts_in_ten_thousands_and_loses_no_digit():
    numbers = Numbers("ja")
    assert [numbers.amount(value) for value in (23_712_345, -123_456_789, 12_345)] == ["2370万", "−1.23億", "12,300"]
    assert [numbers.exact(value) for value in (150_000, 123_456)] == ["15万", "123,456"]
    assert Numbers("en").amount(23_712_345) == "23,700,000"
