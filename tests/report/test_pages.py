import html
import re

import numpy as np
import pytest
from pypdf import PdfReader

import reportgen
from reportgen.errors import InputError
from reportgen.report import pdf
from reportgen.report.text import clip, telling

PIXEL = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="file://{}"/></svg>'


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def all_text(folder):
    pages = [
        html.unescape(re.sub(r"base64,[\w+/=]+", "", (folder / name).read_text()))
        for name in ("report.html", "report.md", "metrics.json")
    ]
    history = [path.read_text() for path in (folder.parent / "history").glob("*.json")]
    return " ".join([*pages, *history, pdf_text(folder / "report.pdf")])


def test_the_pdf_is_short_navigable_and_names_each_method(report, saved):
    document, text = PdfReader(saved / "report.pdf"), pdf_text(saved / "report.pdf")
    assert len(document.pages) <= 16
    assert document.pages[1].extract_text().startswith("Contents")
    assert {"Summary", "What drives it", "Model card"} <= {entry.title for entry in document.outline[1]}
    assert document.root_object["/MarkInfo"]["/Marked"]
    assert (document.xmp_metadata.pdfaid_part, document.xmp_metadata.pdfaid_conformance) == ("3", "A")
    names = ["Target-rate plots", "SHAP sparsity comparison", "Fold ratio table", "Distributions", "Violin plots"]
    assert [name for name in names + ["ROC"] * bool(report.results.question.classes) if name not in text] == []
    assert not re.search(r"\b(nan|inf|NaT)\b|\d\.\d{7}|\{\{|%\(", text)
    assert all((saved / name).stat().st_size < 2e6 for name in ("report.html", "report.pdf"))


def test_no_output_holds_an_identifier_a_person_free_text_or_a_rare_value(customers, tmp_path):
    table, random = customers(rows=600), np.random.default_rng(0)
    pull = (table.left == "yes") ^ (random.random(600) < 0.3)
    table["customer"] = [f"MARKID{number:05d}" for number in range(600)]
    table["contact"] = np.where(pull, "markmail1@example.org", "markmail2@example.org")
    table["comment"] = [
        f"the markword{int(flag)} was said on call number {n} of this week" for n, flag in enumerate(pull)
    ]
    table["ward"] = np.where(pull, "MARKWARD-A", "MARKWARD-B")
    table["salary"] = np.where(pull, 73519.0, 48263.0) + random.integers(0, 3, 600)
    table.loc[:1, "region"], table.loc[2, "income"] = "MARKRARE", 9876543.0
    table.to_csv(tmp_path / "table.csv", index=False)
    options = {
        "redact": ["ward", "salary"],
        "format": "html,pdf,md",
        "history": tmp_path / "history",
        "study": ["tree", "structure", "stability"],
    }
    text = all_text(reportgen.analyze(tmp_path / "table.csv", "left", **options).save(tmp_path / "out"))
    assert re.findall(r"(?i)mark(?:id|mail|word|ward|rare)|\b(?:73,?5[12]\d|48,?26\d|9,?876,?543)\b", text) == []
    assert str(tmp_path) not in text
    assert "north" in text


def test_users_text_stays_text_and_page_1_stays_one_page(customers, tmp_path):
    markup = "<script>alert(1)</script>"
    names = {
        "age": markup,
        "income": "{{ 7*191 }} $a_$b\x07",
        "region": "[x](y)|*" + "地域" * 200,
        "left": "<chart-0>%(x)s",
    }
    table = customers().replace({"north": "</svg><b>&amp;" + "W" * 300, "yes": "<fonts>"}).rename(columns=names)
    options = {"title": f"{markup} " * 30, "author": '"><i>', "format": "html,pdf,md", "gain": 9, "cost": 2}
    folder = reportgen.analyze(table, names["left"], positive="<fonts>", **options).save(tmp_path)
    page, summary, text = (
        (folder / "report.html").read_text(),
        (folder / "report.md").read_text(),
        pdf_text(folder / "report.pdf"),
    )
    assert not re.search("<script|<i>|\x07|1337", re.sub(r"base64,[\w+/=]+", "", page))
    assert page.count("<svg") == page.count("</svg>")
    assert not re.search(r"(?<!\\)[<\[$]", summary)
    assert all(literal in text for literal in (markup, "{{ 7*191 }} $a_$b", "地域", "<fonts>"))
    assert PdfReader(folder / "report.pdf").pages[1].extract_text().startswith("Contents")


def test_the_authors_settings_shape_the_report_and_nothing_is_fetched(customers, tmp_path):
    (tmp_path / "own" / "sections").mkdir(parents=True)
    (tmp_path / "secret.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><text y="9">SECRET</text></svg>')
    (tmp_path / "logo.svg").write_text(PIXEL.format(tmp_path / "secret.svg"))
    own = f'{{% set title = "Ours" %}}<p>{{{{ r.rows.read }}}} read</p><link rel="attachment" href="file://{tmp_path}/secret.svg">'
    (tmp_path / "own" / "sections" / "folds.html").write_text(own)
    options = {
        "author": "Sales analytics",
        "question": "Who is about to leave?",
        "row_name": "customers",
        "columns": {"age": {"label": "Age at signup", "unit": "years"}},
        "notes": {"drivers": "We *expected* this. <u>raw</u> ![x](secret.svg)"},
        "answers": {"timing": "All known at signup."},
        "sections": ["drivers", "folds", "card"],
        "logo": tmp_path / "logo.svg",
        "accent": "#5b2a86",
        "paper": "letter",
        "templates": tmp_path / "own",
    }
    folder = reportgen.analyze(customers(), "left", models="linear", **options).save(tmp_path / "out")
    page, text, document = (
        (folder / "report.html").read_text(),
        pdf_text(folder / "report.pdf"),
        PdfReader(folder / "report.pdf"),
    )
    wanted = [
        "Sales analytics",
        "about to leave",
        "700 customers",
        "Age at signup (years)",
        "<u>raw</u>",
        "700 read",
        "All known at signup",
        "Unanswered",
    ]
    assert [words for words in wanted if words not in text] == []
    assert "<em>expected</em>" in page and 'fill="#5b2a86"' in page
    assert "SECRET" not in text and "Violin" not in text
    assert (list(document.attachments), document.pages[0].mediabox.width) == (["metrics.json"], 612)


def test_a_fault_in_the_users_template_names_its_line(customers, tmp_path):
    (tmp_path / "summary.html").write_text("\n{{ r.nothing.here }}")
    with pytest.raises(InputError, match=r"summary\.html, line 2"):
        reportgen.analyze(customers(rows=100), "left", models="linear", templates=tmp_path).pages()


def test_without_pango_the_html_is_written_and_the_fix_is_named(report, tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "_weasyprint", lambda: None)
    with pytest.warns(UserWarning, match="apt-get install libpango"):
        report.save(tmp_path)
    assert (tmp_path / "report.html").exists() and not (tmp_path / "report.pdf").exists()


def test_page_1_holds_no_option_and_fits_when_everything_is_on_it(customers, tmp_path):
    table = customers(rows=120)
    table["refund"] = np.where(np.arange(120) % 30 == 0, "no", table.left)
    table["exit"] = table.left.map({"yes": "gone", "no": "here"})
    table = table.rename(columns=lambda name: name if name == "left" else f"{name} as the branch office recorded it")
    words = "Whom should the retention desk call first in the coming quarter? "
    options = {"title": words * 2, "question": words * 4, "notes": {"summary": words * 3}, "paper": "letter"}
    report = reportgen.analyze(table, "left", gain=50, cost=5, capacity="10%", format="pdf", **options)
    first, second = PdfReader(report.save(tmp_path / "out") / "report.pdf").pages[:2]
    assert report.results.verdict == "caution"
    assert "--" not in first.extract_text()
    assert second.extract_text().startswith("Contents")


def test_long_names_keep_the_words_that_tell_them_apart():
    names = [f"Answer to the question about the {topic} at the time of the survey" for topic in ("price", "staff")]
    assert [telling(name, names, 40) for name in names] == ["…the price at…", "…the staff at…"]
    assert telling(names[0], names, 80) == names[0]
    assert clip(names[0], 40) == "Answer to the question about…the survey"


@pytest.mark.parametrize(("lang", "quoted"), [("en", "“NaN”"), ("ja", "「NaN」")])
def test_a_marker_from_the_file_is_quoted_so_that_it_does_not_read_as_a_fault(customers, tmp_path, lang, quoted):
    customers(rows=200).to_csv(tmp_path / "table.csv", index=False, na_rep="NaN")
    report = reportgen.analyze(tmp_path / "table.csv", "left", models="linear", lang=lang)
    assert re.findall(r"\WNaN\W", report.pages().files["report.html"].decode()) == [quoted]
