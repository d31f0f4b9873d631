import json
import re
from typing import get_args

import numpy as np
import pytest

import reportgen
from reportgen.settings import StudyName

STUDIES = [name for name in get_args(StudyName) if name not in ("all", "sparsity")]
QUICK = {"target": "y", "folds": 2, "format": "html", "models": "linear"}


@pytest.mark.parametrize(
    ("task", "split"), [("binary", {"group": "owner"}), ("multiclass", {}), ("regression", {"time": "day"})]
)
def test_every_study_answers_for_every_task_and_shows_no_private_value(mixed_table, tmp_path, task, split):
    frame = mixed_table(task).assign(owner=[f"owner{n % 40}" for n in range(240)])
    frame["shop"] = "secret-" + frame["shop"]
    sets = {"only size": ["size"]}
    report = reportgen.analyze(frame, study=STUDIES, redact="shop", holidays="JP", column_sets=sets, **QUICK, **split)
    report.save(tmp_path)
    page, written = ((tmp_path / name).read_text() for name in ("report.html", "metrics.json"))
    studies = json.loads(written)["studies"]
    for name in STUDIES:
        assert "not_applicable" not in studies[name]
        assert f'id="study-{name}"' in page
    assert "secret-" not in page + written
    for section in re.findall(r'id="study-.*?</section>', page, re.DOTALL):
        assert not re.search(r">[^<]*\b(nan|None)\b(?! of)", section)
    assert studies["tree"]["first"] == "size"
    assert min(node["rows"] for node in studies["tree"]["nodes"]) >= 5
    assert min(cell["rows"] for kind in ("pca", "tsne") for cell in studies["structure"][kind]["cells"]) >= 5


def test_studies_and_tuning_repeat_for_any_jobs(mixed_table):
    given = QUICK | {"models": "boosting", "tune": 2, "study": "families,structure,selection"}
    one, two = (reportgen.analyze(mixed_table("binary"), jobs=jobs, **given).metrics for jobs in (1, 2))
    assert one["run"]["family_seconds"].keys() == one["studies"]["families"]["work"].keys()
    assert [one[key] for key in ("studies", "tuning", "test")] == [two[key] for key in ("studies", "tuning", "test")]


def test_a_study_leaves_the_main_result_alone_and_says_why_it_does_not_apply(mixed_table, tmp_path):
    frame = mixed_table("regression")[["size", "y"]]
    plain, studied = (reportgen.analyze(frame, study=names, **QUICK) for names in ([], ["missing", "curves"]))
    assert plain.metrics["test"] == studied.metrics["test"]
    assert studied.metrics["studies"]["missing"] == {"not_applicable": "no gaps in numbers"}
    studied.save(tmp_path)
    assert "no number that the models use has gaps" in (tmp_path / "report.html").read_text()


def test_no_study_reads_the_test_rows(context_for, mixed_table):
    from importlib import import_module

    context = context_for(mixed_table("regression"), models="linear", folds=2)
    modules = [import_module(f"reportgen.studies.{name}") for name in ("stability", "tree", "structure", "grid")]
    before = [module.run(context) for module in modules]
    context.dataset.y[context.split.test] = np.nan
    context.dataset.frame.loc[context.split.test, "size"] = 1e9
    assert [module.run(context) for module in modules] == before
