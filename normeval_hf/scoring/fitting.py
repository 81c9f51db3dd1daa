"""The one place where a pipeline learns: for a corpus, for each fold, and for `Normalizer.fit`."""

import numpy as np

from normeval_hf.core.errors import InputError
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.training import Training
from normeval_hf.scoring.original import Original


def needs_fitting(pipeline: Pipeline, original: Original) -> bool:
    """A fitted pipeline learns again where there are labels, as it may have seen the test rows."""
    if not pipeline.learns:
        return False
    return not pipeline.is_fitted or bool(original.corpus.trainable.any())


class Fitter:
    """Fits one pipeline on any rows of one corpus.

    The steps before the one that learns see no label, so they run once for all fits.
    """

    def __init__(self, pipeline: Pipeline, original: Original) -> None:
        self._pipeline = pipeline
        self._original = original
        self._training_rows = np.flatnonzero(original.corpus.trainable & original.has_text)
        labels = original.corpus.labels
        needs_labels = f"{pipeline.name} learns from a class for each row."
        if labels is not None and labels.unfit:
            raise InputError(needs_labels, labels.unfit)
        if labels is not None and labels.task != "classes":
            raise InputError(f"{needs_labels} The task of this corpus is {labels.task}.")
        if labels is None or not len(self._training_rows):
            raise InputError(f"{needs_labels} This corpus has none.")
        self._label_names = labels.names
        self._forms = original.forms_in(original.normalized_by(pipeline.before_learning()))

    def fit_on_all(self) -> Pipeline:
        """On every row that has a text and a label, and is not in the test set."""
        return self.fit_on(self._training_rows)

    def fit_on(self, rows: np.ndarray) -> Pipeline:
        """The pipeline sees the labels of these rows alone."""
        labelled = self._original.labelled_words(np.sort(rows))
        return self._pipeline.fit(Training(labelled, self._label_names, self._forms))
