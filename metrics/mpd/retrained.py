"""MPD for classifiers that are trained afresh: the same rows, folds and models for every side."""

from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from normeval_hf.core import progress
from normeval_hf.core.errors import InputError, NotApplicable, counted
from normeval_hf.core.messages import Message, Remedy
from normeval_hf.core.names import fingerprint
from normeval_hf.core.records import Training
from normeval_hf.core.significance import Test
from normeval_hf.scoring.metric import Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.tokenized import Tokenized

from . import curve
from .classifiers import is_fitted, named_classifiers, reads_text, record_of
from .experiment import LabelledRows, Outcome
from .features import Counts, Sample, count_matrix, ngrams_of_texts, ngrams_of_words
from .finetune import FineTuned
from .fitting import Fit, predict
from .shredding import shredding_notices
from .splits import Split, Splits, cross_validation, held_out
from .targets import TITLES, target_of

_LARGE = 5000  # rows from which the default SVM's tolerance is worth loosening
_FAR_BEHIND = 0.05
_SHARE_OF_REFITTING = 0.3  # of a side's time, if its normalizer learns


class Retrained:
    precedence = 1

    def __init__(self, original: Original, rows: LabelledRows) -> None:
        options, labels = original.options, original.corpus.labels
        assert labels is not None
        if options.scoring is not None and str(options.scoring) not in TITLES:
            raise InputError(
                Remedy("{option} can be a function", "scoring"),
                Remedy("only together with {option}.", "model"),
            )
        if labels.unfit:
            raise NotApplicable(labels.unfit)
        if options.protocol and labels.task != "classes":
            raise NotApplicable(f"The paper's protocol is for classes, not for {labels.task}.")
        self._original = original
        self._options = options
        self._labelled = rows
        self.target = target = target_of(labels)
        self.measure = target.scoring(options.scoring)
        self.rows = np.append(rows.training, rows.test_set)
        self._codes = labels.codes[self.rows]
        self._labels = target.values[self._codes]
        self._hashes = original.row_hashes[self.rows]

        has_test_set = len(rows.test_set) > 0
        self._has_defaults = "classifiers" not in options.named and not options.protocol
        self.tries_characters = self._has_defaults and "representation" not in options.named
        is_large = len(self.rows) * target.models_in_fit >= _LARGE
        loose = self._has_defaults and is_large and not has_test_set
        self._classifiers = named_classifiers(options, labels.task, target.default_models, loose)
        self.parts = list(self._classifiers)
        self._text_readers = [name for name in self.parts if reads_text(self._classifiers[name])]
        self._representation = None if self._text_readers == self.parts else options.representation

        if has_test_set:
            is_tested = np.arange(len(self.rows)) >= len(rows.training)
            self._splits = held_out(target, self._codes, self._hashes, is_tested)
        else:
            self._splits = cross_validation(original, self.rows, target)
        self.test = self._splits.test
        self.curve_sizes: list[int] = []
        strata = len(np.unique(target.strata))
        if options.curve and (smaller := curve.sizes(self._splits.training_rows, strata)):
            self.curve_sizes = [*smaller, self._splits.training_rows]
        self._outcomes: dict[str, Outcome] = {}

    def run(self, pair: Pair | None, training_rows: int | None = None) -> Outcome:
        return self._run(pair, self._representation, self._splits, training_rows)

    def run_with_characters(self, pair: Pair | None) -> tuple[Outcome, Test]:
        """On only the first splits, and so with a test of its own."""
        splits = self._splits.first_few()
        return self._run(pair, "tfidf+char", splits), splits.test

    def _run(
        self,
        pair: Pair | None,
        representation: str | None,
        plan: Splits,
        training_rows: int | None = None,
    ) -> Outcome:
        side = pair.normalized if pair else self._original
        splits = plan.train_and_test(self._training_order(side, representation))
        if training_rows:
            splits = self._smaller(splits, training_rows)

        share = _SHARE_OF_REFITTING if pair and pair.was_fitted_here else 0
        with progress.part(share):
            if pair and pair.was_fitted_here:
                fits = []
                for train, test in progress.track(splits, "preparing folds", len(splits)):
                    refitted = pair.trained_on(self.rows[train])
                    fits.append(Fit(self._sample(refitted, representation), train, test))
            else:
                sample = self._sample(side, representation)
                fits = [Fit(sample, train, test) for train, test in splits]

        saw = fingerprint(side.row_hashes, [fit.key for fit in fits])
        if saw not in self._outcomes:
            with progress.part(1 - share):
                predicted = predict(fits, self._classifiers, self._options)
            true = [self._labels[fit.test] for fit in fits]
            scores = {name: plan.scores(self.target, true, predicted[name]) for name in predicted}
            self._outcomes[saw] = Outcome(scores, saw)
        return self._outcomes[saw]

    def _smaller(self, splits: list[Split], size: int) -> list[Split]:
        """The first repeat's splits, each with so many training rows."""
        first_repeat = splits[: self._splits.per_repeat]
        strata = self.target.strata[self._codes]
        return [
            (curve.smaller(train, strata, size, [self._options.seed, fold]), test)
            for fold, (train, test) in enumerate(first_repeat)
        ]

    def _sample(self, side: Tokenized, representation: str | None) -> Sample:
        blocks = []
        embeddings = None
        if representation == "embeddings":
            embeddings = self._original.embedder.embed(side.texts_at(self.rows))
        elif representation == "char":
            blocks.append(ngrams_of_words(side.words_at(self.rows), side.lexicon))
        elif representation:
            blocks.append(Counts(count_matrix(side.words_at(self.rows), side.lexicon)))
        if representation == "tfidf+char":
            blocks.append(self._original_ngrams)
        texts = side.texts_at(self.rows) if self._text_readers else None
        return Sample(blocks, embeddings, texts, self._labels, self.target.labels.task)

    @cached_property
    def _original_ngrams(self) -> Counts:
        original = self._original
        return ngrams_of_texts(original.texts_at(self.rows), original.lexicon.tokenizer.fold)

    def _training_order(self, side: Tokenized, representation: str | None) -> np.ndarray:
        """By content, so that shuffling the corpus moves no score."""
        if self._options.protocol == "paper":
            return np.arange(len(self.rows))
        keys = [side.row_hashes[self.rows], self._codes, self._hashes]
        # These see more than the words.
        if self._text_readers or representation == "embeddings":
            keys.insert(0, _ranks(side.texts_at(self.rows)))
        if representation == "tfidf+char":
            keys.insert(0, _ranks(self._original.texts_at(self.rows)))
        return np.lexsort(keys)

    def _mean_scores(self, outcome: Outcome) -> dict[str, float]:
        return {name: outcome.scores[name][self.measure].mean() for name in self.parts}

    def counted(self, before: Outcome) -> list[str]:
        """Nobody would use a default classifier that is far behind the other."""
        if not self._has_defaults:
            return self.parts
        scores = self._mean_scores(before)
        return [name for name in self.parts if scores[name] >= max(scores.values()) - _FAR_BEHIND]

    @property
    def _fine_tunes(self) -> bool:
        return any(isinstance(model, FineTuned) for model in self._classifiers.values())

    def record(self, before: Outcome) -> Training:
        counted_names = self.counted(before)
        libraries = ["scikit-learn", "transformers"] if self._fine_tunes else ["scikit-learn"]
        embeds = self._representation == "embeddings"
        return Training(
            classifiers=tuple(
                record_of(name, classifier, counts=name in counted_names)
                for name, classifier in self._classifiers.items()
            ),
            representation=self._representation,
            encoder=self._original.embedder.record() if embeds else None,
            scoring=self.measure,
            tested_rows=len(self._labelled.test_set) or len(self.rows),
            folds=self._splits.folds,
            sampling=self._labelled.sampling,
            protocol=self._options.protocol,
            libraries={name: version(name) for name in libraries},
            task=self.target.labels.task,
        )

    @cached_property
    def _shredding(self) -> list[str]:
        notices = []
        for name in self._text_readers:
            classifier = self._classifiers[name]
            if isinstance(classifier, FineTuned):
                notices += classifier.notices(self._original.texts_at(self.rows))
            else:
                notices += shredding_notices(name, classifier, self._original)
        return notices

    def notices(self, pair: Pair, before: Outcome, after: Outcome) -> list[str]:
        notices = [*self._splits.notices, *self._shredding]
        given = self._options.classifiers
        if any(map(is_fitted, given.values() if isinstance(given, dict) else given)):
            notices.append(
                "A classifier that you gave is already fitted, and is trained afresh on each side. "
                "To judge it as it is, give it as model."
            )
        if drawn := self._labelled.sampling.drawn:
            notices.append(
                Message(
                    f"MPD is the answer for a corpus of {counted(drawn, 'row')}, not of all "
                    f"{self._labelled.available:,}. A gain often shrinks as rows are added.",
                    Remedy("To see how, use {option}.", "curve", True),
                )
            )
        scores = self._mean_scores(before)
        best = max(scores, key=scores.__getitem__)
        for name in self.parts:
            if name not in self.counted(before):
                notices.append(
                    f"{name} scores {scores[name]:.3f} on the original text and {best} "
                    f"{scores[best]:.3f}, so {name} is left out of MPD and the verdict."
                )
        return notices

    def listings(self, pair: Pair, before: Outcome, after: Outcome) -> list[Listing]:
        return []

    def details(self) -> dict[str, Any]:
        return {"folds": self._splits.tested_in.tolist()}

    def options_used(self) -> set[str]:
        used = {"classifiers", "max_rows", "workers", "scheduler"}
        if self._representation:
            used.add("representation")
        if self._representation == "embeddings":
            used |= {"encoder", "device", "precision", "batch_size"}
        if self._fine_tunes:
            used |= {"epochs", "learning_rate", "device", "precision", "batch_size"}
        if self._splits.folds:
            used |= {"folds", "repeats", "groups", "test"}
        if self.curve_sizes:
            used.add("curve")
        return used


def _ranks(texts: list[str]) -> np.ndarray:
    return np.unique(np.array(texts, object), return_inverse=True)[1]
