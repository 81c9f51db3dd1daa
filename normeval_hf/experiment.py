"""The classification experiment behind MPD: the same rows, folds and models for every side."""

from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from normeval_hf import progress
from normeval_hf.baseline import Baseline
from normeval_hf.errors import NotApplicable, counted
from normeval_hf.inputs import Labels
from normeval_hf.models.classifiers import named_classifiers, reads_text
from normeval_hf.models.crossval import Sample, Scores, cross_validate
from normeval_hf.models.features import CHARACTER_LEAST_ROWS, count_matrix
from normeval_hf.models.finetune import FineTuned
from normeval_hf.models.folds import draw_folds
from normeval_hf.options import ALPHA
from normeval_hf.text.side import Side


class Experiment:
    def __init__(self, baseline: Baseline) -> None:
        self._baseline, self._options = baseline, baseline.options
        labels, groups = baseline.corpus.labels, baseline.corpus.groups
        assert labels is not None
        if labels.continuous:
            raise NotApplicable(
                f"The labels are a continuous target ({', '.join(labels.names[:3])}, …). "
                "Bin them into classes."
            )
        self.classifiers = named_classifiers(self._options)
        self.rows = baseline.sample(baseline.has_text & (labels.codes >= 0), self._options.max_rows)
        if not len(self.rows):
            raise NotApplicable("No row has a label.")
        self._labels = labels.codes[self.rows]
        self.folds = draw_folds(
            Labels(self._labels, labels.names),
            baseline.side.fingerprints[self.rows],
            groups and Labels(groups.codes[self.rows], groups.names),
            self._options,
        )

    @cached_property
    def original(self) -> Scores:
        with progress.shared():
            return self._run(self._baseline.side)

    def scores(self, side: Side) -> Scores:
        unchanged = side.texts_at(self.rows) == self._baseline.side.texts_at(self.rows)
        return self.original if unchanged else self._run(side)

    def _run(self, side: Side) -> Scores:
        readers = [reads_text(classifier) for classifier in self.classifiers.values()]
        characters = self._options.representation == "char"
        embedded = self._options.representation == "embeddings"
        texts = side.texts_at(self.rows) if any(readers) or embedded else None
        features = None
        if embedded and texts and not all(readers):
            features = self._baseline.embedder.embed(texts)
        elif not all(readers):
            features = count_matrix(side.words_at(self.rows), side.lexicon, characters)
        order = np.arange(len(self.rows))
        if self._options.protocol != "paper":
            spelling = (
                np.unique(np.array(texts, object), return_inverse=True)[1] if texts else 0 * order
            )
            before, after = (one.fingerprints[self.rows] for one in (self._baseline.side, side))
            order = np.lexsort((spelling, after, self._labels, before))
        least_rows = CHARACTER_LEAST_ROWS if characters else 1
        sample = Sample(features, texts if any(readers) else None, self._labels, least_rows)
        return cross_validate(sample, self.folds.of_row, order, self.classifiers, self._options)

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
            "folds": options.folds,
            "repeats": options.repeats,
            "groups": self.folds.grouping,
            "test": options.test,
            "seed": options.seed,
            "max_rows": options.max_rows,
            "scikit-learn": version("scikit-learn"),
        }
        if any(isinstance(one, FineTuned) for one in self.classifiers.values()):
            settings["transformers"] = version("transformers")
        if options.representation == "embeddings":
            settings |= self._baseline.embedder.settings()
        return settings

    def notices(self) -> tuple[str, ...]:
        notices = list(self.folds.notices)
        labels, folds = self._baseline.corpus.labels, self._options.folds
        assert labels is not None
        if unlabelled := int((self._baseline.has_text & (labels.codes < 0)).sum()):
            notices.append(f"{counted(unlabelled, 'row')} without a label: left out of MPD only.")
        if self._options.test == "wilcoxon" and (least := 2 / 2**folds) >= ALPHA:
            notices.append(
                f"With {folds} folds the Wilcoxon test can never reach p < {ALPHA}: its smallest "
                f"p is {least:g}. Use 6 or more folds, or the corrected_t test."
            )
        return tuple(notices)
