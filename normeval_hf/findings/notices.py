"""What a reader must know about a run beside its scores."""

from collections.abc import Iterator, Mapping

from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError, counted, joined
from normeval_hf.core.messages import Message, Remedy
from normeval_hf.core.records import Embedding, Prediction, Training
from normeval_hf.corpus.columns import has_text
from normeval_hf.corpus.headings import key, listed
from normeval_hf.corpus.label_cells import is_whole
from normeval_hf.findings.losses import Losses
from normeval_hf.normalizers.nested import unnested
from normeval_hf.scoring import metric
from normeval_hf.scoring.panel import Panel
from normeval_hf.scoring.run import Run, Scored
from normeval_hf.text.tokenized import TokenizedTexts

_MOST_TERMS = 10
_RATING_NAMES = ("rating", "ratings", "star", "stars", "score")
_COLUMN_OPTIONS = {"labels": "label_column", "lemmas": "lemma_column"}


def notices(panel: Panel, run: Run, losses: Mapping[str, Losses]) -> list[str]:
    found = [
        *run.failures.values(),
        *_about_missing_metrics(panel),
        *_about_idle_options(panel, run),
        *_about_corpus(panel),
        *_about_samples(panel, run),
        *run.notices(),
        *_about_losses(panel, list(losses.values())),
    ]
    for scored in run.scored.values():
        found += _about_normalizer(scored)
    return found


def check_some_metric_runs(panel: Panel) -> None:
    if not panel.asked:
        raise InputError(*_about_missing_metrics(panel))


def _about_missing_metrics(panel: Panel) -> Iterator[str]:
    corpus, named = panel.original.corpus, panel.options.named
    for name, error in panel.missing.items():
        kind = metric.find(name)
        if kind.asked_by and not named & {kind.asked_by, "metrics"}:
            continue
        notice = Message(f"{name.upper()} is missing.", error.message)
        if kind.needs is None or kind.has_input(panel.original):
            yield notice
            continue
        # Most corpora have no lemmas or queries; only missing labels are worth a word unasked.
        if not panel.options.metrics and (kind.needs != "labels" or corpus.queries is not None):
            continue
        has_other_columns = corpus.table and corpus.table.num_columns > len(corpus.columns)
        if has_other_columns and kind.needs in _COLUMN_OPTIONS:
            remedy = Remedy("If a column has them, give {option}.", _COLUMN_OPTIONS[kind.needs])
            notice = Message(notice, remedy)
            if kind.needs == "labels":
                flags = Remedy(
                    "If each label has a 0/1 column, use {option}.", "label_column", "a,b,c"
                )
                notice = Message(notice, flags)
            notice = Message(notice, f"The columns are: {listed(corpus.table)}.")
        yield notice


def _about_idle_options(panel: Panel, run: Run) -> Iterator[str]:
    options = panel.options
    pipelines = [scored.pipeline for scored in run.scored.values()]
    of_metrics = {option for name in catalog.metric_names() for option in metric.find(name).takes}
    if any(step.name.startswith("hf:") for pipeline in pipelines for step in pipeline.steps):
        of_metrics -= {"device", "batch_size"}  # which such a step uses too
    yield from panel.idle_options(of_metrics)

    if options.ablate and all(len(pipeline.steps) < 2 for pipeline in pipelines):
        yield _idle("ablate", "It is for pipelines, such as stopwords+snowball.")
    if not any(scorer.compared for scorer in panel.metrics.values()):
        for option in sorted(options.named & {"ablate", "baseline"}):
            yield _idle(option, "It needs labels, queries or gold lemmas.")


def _idle(option: str, why: str) -> str:
    return Message(Remedy(f"{{option}} has no effect here. {why}", option))


def _about_corpus(panel: Panel) -> Iterator[str]:
    original = panel.original
    corpus = original.corpus
    yield from corpus.notices
    if corpus.labels:
        yield from corpus.labels.notices
        needs = {metric.find(name).needs for name in (*panel.asked, *panel.missing)}
        if corpus.labels.unfit and "labels" not in needs:  # or that metric has said it
            yield corpus.labels.unfit
        is_rating = key(corpus.columns.get("label", "")) in _RATING_NAMES
        is_graded = len(corpus.labels.names) > 2 and all(map(is_whole, corpus.labels.names))
        if is_rating and is_graded and corpus.labels.are_classes and not panel.options.task:
            yield Message(
                "Each rating is read as a class of its own.",
                Remedy("To predict it as a number, give {option}.", "task", "numbers"),
            )
        if corpus.labels.task != "classes":
            yield "repair and the list of costly merges need classes, so this corpus has neither."
    if original.script_notice:
        yield original.script_notice
    if not original.lexicon.tokenizer.language.has_negators:
        yield "Lost negation was not checked for this language: there is no list of its negators."
    if blank := int((~original.has_text).sum()):
        yield f"{counted(blank, 'row')} without text: left out."
    if corpus.test_rows:
        yield (
            f"The last {counted(corpus.test_rows, 'row')} are the test set; "
            f"{original.repeated_test_rows:,} of them have the same words as a training row."
        )


def _about_samples(panel: Panel, run: Run) -> Iterator[str]:
    sampled = []
    for name in panel.asked:
        for record in map(run.record, (name, *panel.metrics[name].uses)):
            if isinstance(record, Embedding | Training | Prediction) and record.sampling.drawn:
                sampled.append(name.upper())
    if sampled and (rows := panel.options.max_rows):
        yield f"For {joined(sampled)}, a sample of {counted(rows, 'row')} was drawn."


def _about_losses(panel: Panel, losses: list[Losses]) -> Iterator[str]:
    if panel.options.language is None and any(found.negation.lost for found in losses):
        yield "With no language given, negation was checked by the English and Bangla lists."
    if absent := losses[0].absent_terms:
        terms = ", ".join(map(repr, absent[:_MOST_TERMS]))
        if len(absent) > _MOST_TERMS:
            terms += f" and {len(absent) - _MOST_TERMS:,} more"
        notice = f"Protected, but not in this corpus: {terms}."
        if any(" " in term for term in absent):
            notice += " Words with spaces between them are one term. Separate terms with commas."
        yield notice


def _about_normalizer(scored: Scored) -> Iterator[str]:
    pair = scored.pair
    name, output = pair.normalizer.name, pair.normalized
    for missing, error in scored.missing.items():
        yield Message(f"{missing.upper()} is missing for {name}.", error.message)
    yield from pair.normalizer.notices
    if isinstance(output, TokenizedTexts) and output.vocabulary:
        blank = int((pair.original.has_text & ~has_text(output.texts)).sum())
        if blank:
            yield f"{name} leaves {counted(blank, 'row')} blank, which counts as erased text."

    keeps_every_word = (pair.forms.word == pair.forms.form).all() and not pair.forms.inserted
    if not output.vocabulary:
        yield f"{name} leaves no word at all."
    elif scored.pipeline.steps and keeps_every_word:
        if output.same_text(pair.original):
            yield f"{name} changes no word. Is it meant for this language or column?"
        elif output.lexicon.tokenizer.folds:
            yield Message(
                f"{name} changes only case, punctuation or Unicode spelling. Words are compared "
                "without those, so that is not measurable.",
                Remedy("To measure it, use {option}.", "tokenizer", "exact"),
            )
    inside, _ = unnested(scored.pipeline, pair.original.options)
    has_learned = any(step.spec == "repair" and step.words for step in inside.fixed_steps)
    if has_learned and pair.original.corpus.labels:
        yield (
            f"{name} keeps the words that its repair learned earlier. If it learned them from "
            "these rows, its score is too high."
        )
    if pair.was_fitted_here and scored.pipeline.is_fitted:
        yield f"{name} was fitted before. It is fitted again here, inside each fold."
