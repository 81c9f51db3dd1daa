"""`compare`: several normalizers on one corpus."""

import math
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from normeval_hf import catalog, metric
from normeval_hf.baseline import Baseline
from normeval_hf.corpus import Corpus, extras
from normeval_hf.errors import InputError, NotApplicable, counted
from normeval_hf.files.columns import listed
from normeval_hf.normalizers.base import Normalizer
from normeval_hf.normalizers.choose import choose_all
from normeval_hf.options import Options
from normeval_hf.pair import Pair
from normeval_hf.progress import Watcher, watched
from normeval_hf.report.findings import findings, frequencies, word_table
from normeval_hf.report.recommendation import recommend
from normeval_hf.report.report import FORMAT, Report
from normeval_hf.report.verdict import Outcome, judge
from normeval_hf.sources.opening import Reading, open_corpus


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the report of the normalizers that had finished."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report


def compare(
    corpus: Any,
    normalizers: Any = None,
    *,
    labels: Any = None,
    lemmas: Any = None,
    queries: Any = None,
    relevant: Any = None,
    progress: Watcher | None = None,
    **given: Any,
) -> Report:
    """Score normalizers on a corpus, and recommend one or none.

    `corpus` is a Dataset, a DataFrame, texts, a file, a folder, a Hub id or a corpus's name.
    `normalizers` is a list, or a dict from names to normalizers; the default is every installed
    tool of the language. Other keywords are `Options`, or say what to read (`Reading`).
    """
    reading = Reading(**{part.name: given.pop(part.name, None) for part in fields(Reading)})
    options = Options.of(**given)
    asked = metric.in_order(list(options.metrics or catalog.metric_names()))
    if not (normalizers is None or isinstance(normalizers, Mapping | list | tuple | set)):
        normalizers = [normalizers]
    specs = normalizers.values() if isinstance(normalizers, Mapping) else normalizers or ()
    columns = [
        s.removeprefix("column:") for s in specs if isinstance(s, str) and s.startswith("column:")
    ]
    opened = open_corpus(corpus, reading, given.get("language"), columns)
    inputs = {"labels": labels, "lemmas": lemmas, "queries": queries, "relevant": relevant}
    opened = replace(opened, **extras(inputs | {"groups": options.groups}))
    if labels is not None:
        opened.columns.pop("label", None)
    options = replace(options, language=options.language or opened.language)
    chosen = choose_all(normalizers, opened, options)
    with watched(progress, "original"):
        baseline = Baseline(opened, options)
        names, notices = _prepare(baseline, asked)

    outcomes: list[Outcome] = []
    failures: dict[str, str] = {}
    for at, normalizer in enumerate(chosen):
        try:
            with watched(progress, normalizer.name, still_to_come=len(chosen) - at - 1):
                outcomes.append(_outcome(Pair(baseline, normalizer), names, notices))
        except InputError as error:
            failures[normalizer.name] = str(error)
        except KeyboardInterrupt:
            if not outcomes:
                raise
            failures |= {one.name: f"{one.name} was interrupted." for one in chosen[at:]}
            raise Interrupted(
                _report(baseline, chosen, names, outcomes, failures, notices)
            ) from None
    if not outcomes:
        raise InputError(" ".join(dict.fromkeys(failures.values())))
    return _report(baseline, chosen, names, outcomes, failures, notices)


def _prepare(baseline: Baseline, asked: list[str]) -> tuple[list[str], list[str]]:
    """The metrics that can run, and why the others cannot."""
    corpus, names, skipped = baseline.corpus, [], []
    for name in asked:
        try:
            baseline.prepare(name)
            names.append(name)
        except NotApplicable as error:
            needs = metric.find(name).needs
            offered = needs is None or getattr(corpus, needs) is not None
            # Most corpora have no lemmas or queries; only missing labels are worth a word unasked.
            if (
                baseline.options.metrics
                or offered
                or (needs == "labels" and corpus.queries is None)
            ):
                skipped.append(
                    f"{name.upper()} is missing. {error}{'' if offered else _hint(corpus)}"
                )
    if not names:
        raise InputError(" ".join(skipped))
    notices = [*corpus.notices, *skipped]
    if blank := int((~baseline.has_text).sum()):
        notices.append(f"{counted(blank, 'row')} without text: left out.")
    return names, notices + [
        notice for setup in baseline.setups.values() for notice in setup.notices
    ]


def _hint(corpus: Corpus) -> str:
    if corpus.table is None or corpus.table.num_columns == len(corpus.columns):
        return ""
    return f" If a column has them, name it. The columns are: {listed(corpus.table)}."


def _outcome(pair: Pair, names: list[str], notices: list[str]) -> Outcome:
    values: dict[str, Any] = {}
    effect, normalizer = None, pair.normalizer
    for name in names:
        try:
            values |= pair.result(name)
            effect = pair.score(name).effect or effect
        except NotApplicable as error:
            notices.append(f"{name.upper()} is missing for {normalizer.name}. {error}")
            effect = None  # an earlier metric's effect could not be compared with the others'
    return Outcome(
        normalizer.name, normalizer.control, values, effect, findings(pair), word_table(pair)
    )


def _report(
    baseline: Baseline,
    normalizers: list[Normalizer],
    names: list[str],
    outcomes: list[Outcome],
    failures: dict[str, str],
    notices: list[str],
) -> Report:
    corpus, options = baseline.corpus, baseline.options
    judged = judge(outcomes, options)
    results = {
        one.outcome.name: {
            key: None if isinstance(value, float) and not math.isfinite(value) else value  # JSON
            for key, value in one.outcome.values.items()
        }
        | {"verdict": one.verdict, "within_gate": one.within_gate, "control": one.outcome.control}
        | (
            {"p_adjusted": one.p_adjusted, "detectable": one.outcome.effect.estimate.detectable}
            if one.outcome.effect
            else {}
        )
        for one in judged
    }
    effect = next((one.effect for one in outcomes if one.effect), None)
    labelled = corpus.labels.codes[baseline.has_text] if corpus.labels else None
    tools = ",".join(f"{one.name}={one.version}" for one in normalizers if one.version)
    return Report(
        {
            "format": FORMAT,
            "signature": baseline.signature(
                margin=f"{options.margin:g}", max_anld=f"{options.max_anld:g}", tools=tools or None
            ),
            "corpus": {
                "name": corpus.name,
                "language": options.language,
                "rows": int(baseline.has_text.sum()),
                "rows_without_text": int((~baseline.has_text).sum()),
                "rows_without_label": None if labelled is None else int((labelled < 0).sum()),
                "classes": corpus.labels and len(corpus.labels.names),
                "queries": None if corpus.queries is None else len(corpus.queries),
                "vocabulary": int((baseline.side.counts() > 0).sum()),
                "columns": corpus.columns,
                "frequencies": frequencies(baseline.side),
            },
            "notices": [*failures.values(), *notices],
            "results": results,
            "recommendation": recommend(judged, options),
            "failures": failures,
            "layout": {
                "metrics": [
                    {
                        "name": name,
                        "table": found.table,
                        "columns": list(map(asdict, found.columns)),
                    }
                    for name, found in zip(names, map(metric.find, names), strict=True)
                ],
                "measure": effect and effect.measure,
                "parts": list(effect.parts) if effect else [],
                "margin": options.margin,
                "max_anld": options.max_anld,
            },
            "findings": {one.name: one.findings for one in outcomes},
            "words": {one.name: one.words for one in outcomes},
        }
    )
