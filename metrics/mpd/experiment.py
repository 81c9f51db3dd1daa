"""The classification experiment behind MPD: the same rows, folds and models for every side."""

from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from normeval_hf.core import progress
from normeval_hf.core.errors import NotApplicable, counted
from normeval_hf.corpus.labels import Labels
from normeval_hf.scoring.original import Original
from normeval_hf.text.tokenized import Tokenized

from .classifiers import named_classifiers, reads_text
from .features import CHARACTER_LEAST_ROWS, count_matrix
from .finetune import FineTuned
from .fitting import Sample, Scores, fit_and_score
from .splits import cross_validation


class Experiment:
    def __init__(self, original: Original) -> None:
        self._original, self._options = original, original.options
        labels, groups = original.corpus.labels, original.corpus.groups
        assert labels is not None
        if labels.unfit:
            raise NotApplicable(labels.unfit)
        self.classifiers = named_classifiers(self._options)
        self.rows = original.sample(original.has_text & (labels.codes >= 0), self._options.max_rows)
        if not len(self.rows):
            raise NotApplicable("No row has a label.")
        self._unlabelled = int((original.has_text & (labels.codes < 0)).sum())
        self._labels = labels.codes[self.rows]
        self.splits = cross_validation(
            Labels(self._labels, labels.names),
            original.row_hashes[self.rows],
            groups and Labels(groups.codes[self.rows], groups.names),
            self._options,
        )

    @cached_property
    def before(self) -> Scores:
        with progress.shared():
            return self._run(self._original)

    def after(self, side: Tokenized) -> Scores:
        first = self.rows[:100]  # which nearly always differ, and spare writing out the rest
        same = (side.texts_at(rows) == self._original.texts_at(rows) for rows in (first, self.rows))
        return self.before if all(same) else self._run(side)

    def _run(self, side: Tokenized) -> Scores:
        readers = [reads_text(classifier) for classifier in self.classifiers.values()]
        characters = self._options.representation == "char"
        embedded = self._options.representation == "embeddings"
        texts = side.texts_at(self.rows) if any(readers) or embedded else None
        features = None
        if embedded and texts and not all(readers):
            features = self._original.embedder.embed(texts)
        elif not all(readers):
            features = count_matrix(side.words_at(self.rows), side.lexicon, characters)
        order = np.arange(len(self.rows))
        if self._options.protocol != "paper":
            spelling = (
                np.unique(np.array(texts, object), return_inverse=True)[1] if texts else 0 * order
            )
            before, after = (one.row_hashes[self.rows] for one in (self._original, side))
            order = np.lexsort((spelling, after, self._labels, before))
        least_rows = CHARACTER_LEAST_ROWS if characters else 1
        sample = Sample(features, texts if any(readers) else None, self._labels, least_rows)
        return fit_and_score(
            sample, self.splits.train_and_test(order), self.classifiers, self._options
        )

    def settings(self) -> dict[str, object]:
        options = self._options
        specs = options.classifiers
        specs = specs.values() if isinstance(specs, dict) else specs
        described = [
            spec if isinstance(spec, str) and ":" not in spec else "".join(repr(built).split())
            for spec, built in zip(specs, self.classifiers.values(), strict=True)
        ]
        settings: dict[str, Any] = {
            "protocol": options.protocol,
            "classifiers": ",".join(described),
            "representation": options.representation,
            "scoring": options.scoring,
            **self.splits.settings,
            "seed": options.seed,
            "max_rows": options.max_rows,
            "scikit-learn": version("scikit-learn"),
        }
        if any(isinstance(one, FineTuned) for one in self.classifiers.values()):
            settings["transformers"] = version("transformers")
        if options.representation == "embeddings":
            settings |= self._original.embedder.settings()
        return settings

    def notices(self) -> list[str]:
        unlabelled = f"{counted(self._unlabelled, 'row')} without a label: left out of MPD only."
        return [*self.splits.notices, *[unlabelled] * (self._unlabelled > 0)]
