"""`compare`: several normalizers on one corpus."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from normeval_hf import catalog, metric
from normeval_hf.baseline import Baseline
from normeval_hf.corpus import Corpus
from normeval_hf.errors import InputError, NotApplicable, counted
from normeval_hf.files.columns import listed
from normeval_hf.inputs import check_same_order
from normeval_hf.normalizers.choose import choose_all
from normeval_hf.options import Options
from normeval_hf.pair import Pair
from normeval_hf.progress import Watcher, watched
from normeval_hf.report.assemble import assemble
from normeval_hf.report.findings import findings, word_table
from normeval_hf.report.report import Report
from normeval_hf.report.verdict import Outcome
from normeval_hf.sources.opening import Reading, open_corpus, with_inputs
from normeval_hf.text.words import bare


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
    most = baseline.options.max_rows
    if most and most < baseline.has_text.sum() and "max_rows" in baseline.settings():
        notices.append(f"IRS and MPD use a sample of {counted(most, 'row')}.")
    if protected := baseline.options.protected:
        present = set(map(bare, baseline.lexicon.spell(baseline.side.counts().nonzero()[0])))
        if absent := [repr(word) for word in protected if bare(str(word)) not in present]:
            notices.append(f"Protected, but not a word of this corpus: {', '.join(absent)}.")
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
    if not pair.normalized.counts().any():
        notices.append(f"{normalizer.name} leaves no word at all.")
    elif (pair.links.word == pair.links.form).all() and not pair.links.inserted:
        notices.append(
            f"{normalizer.name} changes no word. Is it meant for this language or column?"
        )
    return Outcome(
        normalizer.name, normalizer.control, values, effect, findings(pair), word_table(pair)
    )
