"""`compare`: several normalizers on one corpus."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from normeval_hf import catalog, metric
from normeval_hf.baseline import Baseline
from normeval_hf.errors import InputError, NotApplicable
from normeval_hf.inputs import check_same_order
from normeval_hf.normalizers.choose import choose_all
from normeval_hf.options import Options
from normeval_hf.pair import Pair
from normeval_hf.progress import Watcher, watched
from normeval_hf.report.assemble import assemble
from normeval_hf.report.findings import findings, word_table
from normeval_hf.report.notices import about_corpus, about_missing, about_normalizer
from normeval_hf.report.report import Report
from normeval_hf.report.verdict import Outcome
from normeval_hf.sources.opening import Reading, open_corpus, with_inputs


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
    if progress is not None and not callable(progress):
        raise InputError("progress must be a function, which is called with each step.")
    if not (normalizers is None or isinstance(normalizers, Mapping | list | tuple | set)):
        normalizers = [normalizers]
    specs = list(normalizers.values() if isinstance(normalizers, Mapping) else normalizers or ())
    spelled = [spec for spec in specs if isinstance(spec, str)]
    columns = [spec.removeprefix("column:") for spec in spelled if spec.startswith("column:")]
    check_same_order(corpus, labels, lemmas, options.groups, *specs)
    opened = open_corpus(corpus, reading, given.get("language"), columns)
    opened = with_inputs(
        opened, labels, lemmas=lemmas, queries=queries, relevant=relevant, groups=options.groups
    )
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
                assemble(baseline, chosen, names, outcomes, failures, notices)
            ) from None
    if not outcomes:
        raise InputError(" ".join(dict.fromkeys(failures.values())))
    return assemble(baseline, chosen, names, outcomes, failures, notices)


def _prepare(baseline: Baseline, asked: list[str]) -> tuple[list[str], list[str]]:
    """The metrics that can run, and the notices so far."""
    names, missing = [], list[str]()
    for name in asked:
        try:
            baseline.prepare(name)
            names.append(name)
        except NotApplicable as error:
            missing += about_missing(baseline, name, error)
    if not names:
        raise InputError(" ".join(missing))
    return names, [*missing, *about_corpus(baseline)]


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
    notices += about_normalizer(pair)
    return Outcome(
        normalizer.name, normalizer.control, values, effect, findings(pair), word_table(pair)
    )
