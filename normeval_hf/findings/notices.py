"""What a reader must know about a run beside its scores."""

from collections.abc import Iterator

from normeval_hf.core.errors import InputError, counted, joined
from normeval_hf.corpus.columns import has_text
from normeval_hf.corpus.headings import listed
from normeval_hf.findings.losses import lost_negation, term_counts
from normeval_hf.scoring import metric
from normeval_hf.scoring.panel import Panel, Run, Scored
from normeval_hf.text.tokenized import TokenizedTexts
from normeval_hf.text.words import bare


def notices(panel: Panel, run: Run) -> list[str]:
    own = [notice for one in run.scored.values() for notice in _about_normalizer(one)]
    return [
        *run.failures.values(),
        *_about_missing(panel),
        *_about_run(panel, run),
        *_about_corpus(panel),
        *_about_losses(run),
        *own,
    ]


def check_some_metric_runs(panel: Panel) -> None:
    if not panel.asked:
        raise InputError(" ".join(_about_missing(panel)))


def _about_missing(panel: Panel) -> Iterator[str]:
    corpus = panel.original.corpus
    for name, error in panel.missing.items():
        notice, needs = f"{name.upper()} is missing. {error}", metric.find(name).needs
        switch = metric.find(name).asked_by
        if switch and not {switch, "metrics"} & panel.original.options.named:
            continue
        if needs is None or getattr(corpus, needs) is not None:
            yield notice
        # Most corpora have no lemmas or queries; only missing labels are worth a word unasked.
        elif panel.original.options.metrics or (needs == "labels" and corpus.queries is None):
            if corpus.table is not None and corpus.table.num_columns > len(corpus.columns):
                notice += (
                    f" If a column has them, name it. The columns are: {listed(corpus.table)}."
                )
            yield notice


def _about_run(panel: Panel, run: Run) -> Iterator[str]:
    options, tested = panel.original.options, any(one.compared for one in panel.metrics.values())
    steps = (step for one in run.scored.values() for step in one.pipeline.steps)
    generates = any(step.name.startswith("hf:") for step in steps)
    yield from panel.idle_options(also_used=("device", "batch_size") * generates)
    if options.ablate and not any(one.pipeline.steps[1:] for one in run.scored.values()):
        yield "ablate has no effect here. It is for pipelines, such as stopwords+snowball."
    for option in ("ablate", "baseline"):
        if option in options.named and not tested:
            yield f"{option} has no effect here. It needs labels, queries or gold lemmas."


def _about_corpus(panel: Panel) -> Iterator[str]:
    original, most = panel.original, panel.original.options.max_rows
    yield from original.corpus.notices
    if labels := original.corpus.labels:
        yield from labels.notices
        needs_labels = any(
            metric.find(name).needs == "labels" for name in (*panel.asked, *panel.missing)
        )
        if labels.unfit and not needs_labels:  # such a metric has its own word on them
            yield labels.unfit
    yield from filter(None, [original.script_notice])
    if not original.lexicon.tokenizer.language.has_negators:
        yield "Lost negation was not checked for this language: there is no list of its negators."
    if blank := int((~original.has_text).sum()):
        yield f"{counted(blank, 'row')} without text: left out."
    sampled = [name.upper() for name, one in panel.metrics.items() if "max_rows" in one.takes]
    if most and sampled and most < original.has_text.sum():
        yield f"For {joined(sampled)}, a sample of {counted(most, 'row')} was drawn."
    if tested := original.corpus.test_rows:
        yield (
            f"The last {counted(tested, 'row')} are the test set; {original.repeated_test_rows:,} "
            "of them have the same words as a training row."
        )
    for one in panel.metrics.values():
        yield from one.notices


def _about_losses(run: Run) -> Iterator[str]:
    pairs = [one.pair for one in run.scored.values()]
    original = pairs[0].original
    if original.options.language is None and any(lost_negation(pair)[0].lost for pair in pairs):
        yield "With no language given, negation was checked by the English and Bangla lists."
    if terms := {original.lexicon.tokenizer.fold(one): one for one in original.options.protected}:
        present = {bare(original.lexicon.tokenizer.fold(word)) for word in original.lexicon.words}
        present |= term_counts(pairs[0], {term for term in terms if bare(term) != term}).keys()
        if absent := [repr(term) for folded, term in terms.items() if folded not in present]:
            more = f" and {len(absent) - 10:,} more" if len(absent) > 10 else ""
            yield f"Protected, but not in this corpus: {', '.join(absent[:10])}{more}."


def _about_normalizer(scored: Scored) -> Iterator[str]:
    name, forms = scored.pair.normalizer.name, scored.pair.forms
    for missing, error in scored.missing.items():
        yield f"{missing.upper()} is missing for {name}. {error}"
    yield from scored.pair.normalizer.notices
    side = scored.pair.normalized
    if isinstance(side, TokenizedTexts) and side.vocabulary:
        blank = int((scored.pair.original.has_text & ~has_text(side.texts)).sum())
        if blank:
            yield f"{name} leaves {counted(blank, 'row')} blank, which counts as erased text."
    if not side.vocabulary:
        yield f"{name} leaves no word at all."
    elif scored.pipeline.steps and (forms.word == forms.form).all() and not forms.inserted:
        if side.same_text(scored.pair.original):
            yield f"{name} changes no word. Is it meant for this language or column?"
        elif side.lexicon.tokenizer.folds:
            yield (
                f"{name} changes only case, punctuation or Unicode spelling. That is not "
                "measurable with the tokenizer words; use exact."
            )
    if scored.pipeline.repair and scored.pipeline.repair.words and scored.pair.unrepaired:
        yield f"{name} was fitted before. Its repair is learned again here, inside each fold."
