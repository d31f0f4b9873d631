"""Every check, with its evidence, once the models are in."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import replace

from reportgen.analysis.checks.evidence import Evidence, Outcome, not_applicable
from reportgen.analysis.checks.fit import check_calibration, check_likeness, check_overfitting
from reportgen.analysis.checks.leaks import training_sample
from reportgen.analysis.checks.reruns import check_dominance, flattery, score_without
from reportgen.analysis.checks.signal import check_signal, check_size
from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.models import Contest
from reportgen.analysis.validation.counting import as_numbers, is_ordered
from reportgen.findings import CODES, Finding
from reportgen.results.checks import Check, Review
from reportgen.settings import Settings
from reportgen.tasks import Scored

GRAVEST_FIRST = ("critical", "warning", "info")
MOST_SCORED_ALONE = 10


def review(
    dataset: Dataset,
    split: Split,
    contest: Contest,
    test: Scored,
    shares: Mapping[str, float],
    earlier: tuple[Finding, ...],
    settings: Settings,
    executor: Executor,
) -> Review:
    """`earlier` are the findings from labelling, splitting and the search for leaks."""
    evidence = Evidence(dataset, split, contest, test, shares, settings, executor)
    signal = check_signal(evidence)
    useless = any(finding.severity == "critical" for finding in signal.findings)
    doubted = [name for f in earlier if f.code == "leak" and not f.values["dropped"] for name in f.columns]
    dated = split.scheme == "time" or any(column.kind == "date" for column in dataset.columns)
    outcomes = {
        "leak": _strongest_alone(evidence),
        "repeated_entities": Outcome(),
        "time_order": Outcome() if dated else not_applicable("no_dates"),
        "duplicates": Outcome({"rows": len(dataset.y)}),
        "no_signal": signal,
        "few_rows": check_size(evidence),
        "dominant_driver": not_applicable("no_signal") if useless else check_dominance(evidence, doubted),
        "overfitting": check_overfitting(evidence),
        "poor_calibration": not_applicable("no_signal") if useless else check_calibration(evidence),
        "test_unlike_training": check_likeness(evidence),
    }
    findings = _measured(evidence, earlier, doubted) + [f for outcome in outcomes.values() for f in outcome.findings]
    findings.sort(key=lambda finding: (GRAVEST_FIRST.index(finding.severity), CODES.index(finding.code)))
    flagged = {finding.code for finding in findings}
    checks = (
        Check(code, "flagged" if code in flagged else "passed" if outcome.applies else "not_applicable", outcome.values)
        for code, outcome in outcomes.items()
    )
    return Review(tuple(findings), tuple(checks))


def _measured(evidence: Evidence, earlier: tuple[Finding, ...], doubted: list[str]) -> list[Finding]:
    """The earlier findings, with what they do to the score. One refit leaves out all the doubtful columns."""
    if evidence.settings.predictions:
        return list(earlier)
    without = {**score_without(evidence, doubted), "doubted": tuple(doubted)} if doubted else {}
    findings = []
    for finding in earlier:
        more: Mapping[str, object] = {}
        if finding.code == "leak" and not finding.values["dropped"]:
            more, without = without, {}
        elif finding.code == "repeated_entities" and finding.values["kind"] not in ("in_test_file", "by_traits"):
            more = flattery(evidence, finding.columns[0]) if evidence.dataset.features else {}
        findings.append(replace(finding, values={**finding.values, **more}))
    return findings


def _strongest_alone(evidence: Evidence) -> Outcome:
    features = sorted(evidence.dataset.features, key=lambda column: -evidence.shares.get(column.name, 0))
    if not features:
        return not_applicable("no_columns")
    sample, target = training_sample(evidence.dataset, evidence.split)
    leading = (sample.frame[column.name] for column in features[:MOST_SCORED_ALONE])
    skill, name = max((target.skill(as_numbers(values), is_ordered(values)), values.name) for values in leading)
    return Outcome({"columns": len(features), "column": name, "strength": skill, "metric": target.task.skill})
