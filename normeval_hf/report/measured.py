"""Which features and which classifier of a report go into its pipeline."""

from typing import NamedTuple

from normeval_hf.core.errors import InputError, unknown
from normeval_hf.core.options import Options
from normeval_hf.core.records import Classifier, Training
from normeval_hf.report.data import Summary


class Measured(NamedTuple):
    representation: str | None
    classifier: Classifier


def training_of(summary: Summary) -> Training | None:
    """The record of the classifiers that gave the verdicts, if classifiers did."""
    for record in summary.methods.records:
        if isinstance(record, Training) and summary.layout.parts:
            return record
    return None


def measured(summary: Summary, training: Training, name: str | None, key: str | None) -> Measured:
    """`name` is None for the original text. Without a `key`, the best classifier is taken."""
    classifiers = {classifier.key: classifier for classifier in training.classifiers}
    if key is not None and key not in classifiers:
        raise unknown("classifier", key, classifiers)
    trial = summary.recommendation.with_characters
    if trial and trial.in_pipeline and name == summary.advised:
        return Measured("tfidf+char", classifiers[key or trial.classifier])
    scores = _scores(summary, name)
    best = max(scores, key=scores.__getitem__)
    return Measured(training.representation, classifiers[key or best])


def _scores(summary: Summary, name: str | None) -> dict[str, float]:
    """By classifier."""
    task = str(summary.layout.task)
    if name is None:
        tested = next(result for result in summary.results.values() if task in result.scores)
        return {key: part.original or 0 for key, part in tested.scores[task].parts.items()}
    parts = summary.results[name].score(task).parts
    if not parts:
        raise InputError(f"No classifier was measured with {name}. The report's notices say why.")
    return {key: part.normalized or 0 for key, part in parts.items()}


def saved_options(summary: Summary, training: Training) -> Options:
    """Those that a pipeline needs, from a report that no longer has its run's."""
    tokenizer = summary.methods.tokenizer
    if tokenizer not in ("words", "exact", "whitespace"):
        raise InputError(
            f"A saved report does not hold the tokenizer {tokenizer}, which is a function. "
            "Call pipeline() on the report that compare returned, and pickle the result."
        )
    encoder = training.encoder
    if encoder and encoder.pooling is None:
        raise InputError(f"A saved report does not hold the encoder {encoder.name}, an object.")
    return Options.of(
        language=summary.corpus.language,
        tokenizer=tokenizer,
        seed=training.sampling.seed,
        encoder=encoder.name if encoder else None,
        precision=encoder.precision if encoder else None,
    )
