"""MPD for classifiers that are trained afresh: the same rows, folds and models for every side."""

from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from normeval_hf.core import progress
from normeval_hf.core.names import fingerprint
from normeval_hf.corpus.labels import Labels
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.tokenized import Tokenized

from . import curve
from .classifiers import is_fitted, named_classifiers, reads_text
from .features import CHARACTER_LEAST_ROWS, Sample, count_matrix
from .finetune import FineTuned
from .fitting import Fit, predict
from .outcome import Outcome
from .splits import cross_validation, held_out

_LARGE = 5000  # rows from which the default SVM's tolerance is worth loosening
_FAR_BEHIND = 0.05
_FEATURES = {"tfidf": "TF-IDF", "char": "character n-grams", "embeddings": "embeddings"}


class Experiment:
    def __init__(self, original: Original, rows: np.ndarray, tested: np.ndarray) -> None:
        self._original, self._options, self.rows = original, original.options, rows
        options, labels, groups = self._options, original.corpus.labels, original.corpus.groups
        assert labels is not None
        self.measure = options.scoring
        self._labels, self._hashes = labels.codes[rows], original.row_hashes[rows]
        self._defaults = "classifiers" not in options.named and not options.protocol
        loose = self._defaults and len(rows) >= _LARGE and not tested.any()
        self.classifiers = named_classifiers(options, loose)
        own = Labels(self._labels, labels.names)
        if tested.any():
            self.splits = held_out(own, self._hashes, tested)
        else:
            counts = count_matrix(original.words_at(rows), original.lexicon)
            groups = groups and Labels(groups.codes[rows], groups.names)
            self.splits = cross_validation(own, self._hashes, counts, groups, options)
        self.test, self._outcomes = self.splits.test, dict[tuple[str, ...], Outcome]()
        first_repeat = self.splits.tested_in[0]
        self.training_rows = int((first_repeat != 0).sum())
        self.sizes = curve.sizes(self.training_rows, len(labels.names)) if options.curve else []

    def run(self, pair: Pair | None, size: int | None = None) -> Outcome:
        """Of the original text, if there is no pair. A smaller training size gets one repeat."""
        side = pair.normalized if pair else self._original
        sample, folds = self._sample(side), self.splits.train_and_test(self._order(side))
        if size:
            folds = [
                (curve.smaller(train, self._labels, size, [self._options.seed, at]), test)
                for at, (train, test) in enumerate(folds[: self.splits.tested_in.max() + 1])
            ]
        learns = pair is not None and pair.unrepaired is not None
        with progress.part(0.3 * learns):
            fits = [
                Fit(self._sample(pair.trained_on(self.rows[train])), train, test)
                if pair and learns
                else Fit(sample, train, test)
                for train, test in progress.track(folds, "preparing folds", len(folds))
            ]
        key = (fingerprint(side.row_hashes), *(fit.key for fit in fits))
        if key not in self._outcomes:
            true = [self._labels[fit.test] for fit in fits]
            with progress.part(1 - 0.3 * learns):
                predicted = predict(fits, self.classifiers, self._options)
            scores = {name: self.splits.scores(true, own) for name, own in predicted.items()}
            self._outcomes[key] = Outcome(scores)
        return self._outcomes[key]

    def _sample(self, side: Tokenized) -> Sample:
        readers = [reads_text(classifier) for classifier in self.classifiers.values()]
        kind, features = self._options.representation, None
        if kind == "embeddings" and not all(readers):
            features = self._original.embedder.embed(side.texts_at(self.rows))
        elif not all(readers):
            features = count_matrix(side.words_at(self.rows), side.lexicon, kind == "char")
        texts = side.texts_at(self.rows) if any(readers) else None
        return Sample(features, texts, self._labels, CHARACTER_LEAST_ROWS if kind == "char" else 1)

    def _order(self, side: Tokenized) -> np.ndarray:
        """Of the training rows: by content, so that shuffling the corpus moves no score."""
        if self._options.protocol == "paper":
            return np.arange(len(self.rows))
        keys = [side.row_hashes[self.rows], self._labels, self._hashes]
        if self._sees_text:
            texts = np.array(side.texts_at(self.rows), object)
            keys.insert(0, np.unique(texts, return_inverse=True)[1])
        return np.lexsort(keys)

    @cached_property
    def _sees_text(self) -> bool:
        readers = map(reads_text, self.classifiers.values())
        return self._options.representation == "embeddings" or any(readers)

    def deciding(self, before: Outcome) -> list[str]:
        """No one would use a default classifier that is far behind the other."""
        scores = {name: own[self._options.scoring].mean() for name, own in before.scores.items()}
        least = max(scores.values()) - _FAR_BEHIND if self._defaults else -np.inf
        return [name for name, score in scores.items() if score >= least]

    def subject(self, names: list[str]) -> str:
        reads = all(reads_text(self.classifiers[name]) for name in names)
        features = "the texts" if reads else _FEATURES[self._options.representation]
        return f"a classifier trained on {features} ({', '.join(names)})"

    def details(self) -> dict[str, Any]:
        return {"folds": self.splits.tested_in.tolist()}

    def settings(self) -> dict[str, object]:
        options, classifiers = self._options, self.classifiers.values()
        settings: dict[str, Any] = {
            "protocol": options.protocol,
            "classifiers": ",".join("".join(repr(one).split()) for one in classifiers),
            "representation": None if all(map(reads_text, classifiers)) else options.representation,
            "scoring": options.scoring,
            **self.splits.settings,
            "scikit-learn": version("scikit-learn"),
        }
        if any(isinstance(one, FineTuned) for one in classifiers):
            settings["transformers"] = version("transformers")
        if settings["representation"] == "embeddings":
            settings |= self._original.embedder.settings()
        return settings

    def notices(self) -> list[str]:
        given = self._options.classifiers
        refitted = (
            "A classifier that you gave is already fitted, and is trained afresh on each side. "
            "To judge it as it is, give it as model."
        )
        fitted = any(map(is_fitted, given.values() if isinstance(given, dict) else given))
        return [*self.splits.notices, *[refitted] * fitted]

    def idle(self) -> dict[str, str]:
        classifiers, idle = self.classifiers.values(), dict[str, str]()
        embeds = self._options.representation == "embeddings"
        if not any(isinstance(one, FineTuned) for one in classifiers):
            names = [
                "epochs",
                "learning_rate",
                *["device", "precision", "batch_size"] * (not embeds),
            ]
            idle |= dict.fromkeys(names, "MPD uses it for a classifier such as hf:MODEL.")
        if not embeds:
            idle["encoder"] = "MPD uses it under representation embeddings."
        if all(map(reads_text, classifiers)):
            idle["representation"] = "These classifiers read the texts themselves."
        if self.splits.by_row:
            why = "With a test_set there are no folds, and the test is paired by row."
            idle |= dict.fromkeys(["folds", "repeats", "groups", "test"], why)
        if not self.sizes:
            idle["curve"] = "There are too few training rows for smaller sizes to tell anything."
        return idle
