"""Fill the templates once, and make each format from that."""

import base64
import json
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from jinja2 import TemplateError
from markupsafe import Markup

from reportgen.errors import InputError
from reportgen.report import LOGO_TYPES, Rendered, fonts, pdf
from reportgen.report.charts import Charts
from reportgen.report.metrics import metrics_of
from reportgen.report.sections import SECTIONS
from reportgen.report.text import AFTER_FULL_STOP
from reportgen.report.wording import Wording
from reportgen.results.report import NotApplicable, Results
from reportgen.settings import Settings

#: Users' text is escaped, so only the templates can write these.
CHART, FONTS = re.compile(r"<chart-(\d+)>"), "<fonts>"
#: Where a line fits only without this space, WeasyPrint breaks it after the first word.
LAST_SPACE = re.compile(r"(?<!\s)\s+(?=</(?:p|li|td|span)>|<br>)")


@dataclass(frozen=True)
class Section:
    id: str
    #: Its name in the contents, and the finding that heads it.
    title: str
    heading: str
    body: Markup


def warm_up(look: Settings) -> None:
    """Import, compile and load fonts while the results are not there yet."""
    environment = Wording(None, look).environment
    for name in environment.list_templates(filter_func=lambda name: name.endswith((".html", ".css"))):
        if not name.startswith(("studies/", "findings/")):
            environment.get_template(name)
    Charts.warm_up(look.accent)
    if "pdf" in look.format:
        pdf.warm_up()


def render(results: Results, look: Settings, date: datetime) -> Rendered:
    wording = Wording(results, look)
    attachment = json.dumps(metrics_of(results), ensure_ascii=False, indent=1).encode()
    return _render(wording, "report", {"sections": lambda: list(_sections(wording))}, date, attachment)


def render_overview(by_folder: Mapping[str, Results], look: Settings, date: datetime) -> Rendered:
    each = {folder: Wording(results, look) for folder, results in by_folder.items()}
    return _render(Wording(None, look), "overview", {"each": each}, date, None)


def _render(wording: Wording, kind: str, context: dict[str, Any], date: datetime, attachment: bytes | None) -> Rendered:
    look, environment, charts = wording.look, wording.environment, Charts(wording.look.accent)
    environment.globals |= {
        "charts": charts,
        "date": date,
        "logo": _logo(look),
        "font_families": Markup(fonts.FAMILIES),
    }
    with _explaining_own_templates(look):
        rendered = Rendered({}, "\n".join(wording.lines(f"{kind}.txt", **context)))
        if "md" in look.format:
            rendered.files["report.md"] = environment.get_template(f"{kind}.md").render(context).encode()
        if not {"html", "pdf"} & set(look.format):
            return rendered
        page = LAST_SPACE.sub("", environment.get_template(f"{kind}.html").render(context))
    page = AFTER_FULL_STOP.sub("", page)
    faces = fonts.faces_used(page + "".join(chart.svg for chart in charts.drawn))
    if "html" in look.format:
        sources = {face: face.data_uri(characters) for face, characters in faces.items()}
        rendered.files["report.html"] = _complete(page, [chart.inline for chart in charts.drawn], sources).encode()
    if "pdf" in look.format:
        sources = {face: pdf.font_address(face) for face in pdf.with_bold(faces)}
        pdf.add_pdf(rendered, _complete(page, [chart.image for chart in charts.drawn], sources), date, attachment)
    return rendered


def _complete(page: str, charts: list[str], fonts_by_face: Mapping[fonts.Face, str]) -> str:
    rules = "".join(
        f"@font-face{{font-family:'{face.family}';font-weight:{face.weight};src:url({source})}}"
        for face, source in fonts_by_face.items()
    )
    return CHART.sub(lambda match: charts[int(match[1])], page).replace(FONTS, f"<style>{rules}</style>")


def _sections(wording: Wording) -> Iterator[Section]:
    """A template that writes nothing has no section. `studies` stands for one section for each study."""
    assert wording.results is not None
    for name in (name for name in SECTIONS if name in (wording.look.sections or SECTIONS)):
        templates: dict[str, tuple[str, dict[str, Any]]] = {name: ("sections/" + name, {})}
        if name == "studies":
            studies = {key: study for key, study in wording.results.studies.items() if key not in SECTIONS}
            templates = {f"study-{key}": _study_template(key, study) for key, study in studies.items()}
        for identifier, (template, context) in templates.items():
            module: Any = wording.environment.get_template(f"{template}.html").make_module(context)
            if str(module).strip():
                yield Section(identifier, module.title, getattr(module, "heading", module.title), Markup(module))


def _study_template(name: str, study: Any) -> tuple[str, dict[str, Any]]:
    return "studies/" + ("not_applicable" if isinstance(study, NotApplicable) else name), {"name": name, "study": study}


def _logo(look: Settings) -> str | None:
    if not look.logo:
        return None
    path = Path(look.logo)
    return f"data:{LOGO_TYPES[path.suffix.lower()]};base64,{base64.b64encode(path.read_bytes()).decode()}"


@contextmanager
def _explaining_own_templates(look: Settings) -> Iterator[None]:
    try:
        yield
    except TemplateError as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if look.templates and Path(frame.filename).is_relative_to(look.templates)]
        if not own:
            raise
        raise InputError(f"--templates: {own[-1].filename}, line {own[-1].lineno}: {error.message}") from None
