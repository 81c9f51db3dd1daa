"""MPD for a model that is not retrained: it answers each row before and after."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from normeval_hf.core.errors import DeviceFailed, InputError, NotApplicable, cause, counted, row_at
from normeval_hf.core.names import fingerprint, name_of
from normeval_hf.core.progress import track
from normeval_hf.core.records import Prediction
from normeval_hf.corpus.columns import as_list
from normeval_hf.corpus.labels import label_values
from normeval_hf.models.letters import letter_notices
from normeval_hf.normalizers.script import users_code
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

from .experiment import LabelledRows, Outcome
from .grouping import groups_of
from .matching import class_names, matcher_for
from .predictors import predictor
from .shredding import shredding_notices
from .splits import dealt, row_test
from .targets import Classes, target_of

NAME = "model"
_CROSS_FITS = 10


class Frozen:
    precedence = 3  # the user's own model outranks search

    def __init__(self, original: Original, rows: LabelledRows) -> None:
        options, labels = original.options, original.corpus.labels
        assert labels is not None
        scoring = users_code(options.scoring)
        self._scorer = scoring if callable(scoring) else None
        if labels.unfit and not self._scorer:
            raise NotApplicable(labels.unfit)
        self._original = original
        self._options = options
        self.target = Classes(labels) if self._scorer else target_of(labels)
        self.measure = name_of(scoring) if self._scorer else self.target.scoring(scoring)
        self.parts: list[str] = []
        self.curve_sizes: list[int] = []

        self._on_test_set = len(rows.test_set) > 0
        self.rows = rows.test_set if self._on_test_set else rows.training
        self._sampling = rows.sampling
        if self._on_test_set:  # which is never sampled
            self._sampling = replace(rows.sampling, max_rows=None, drawn=None)
        self._codes = labels.codes[self.rows]
        self._true = self.target.values[self._codes]
        self._given = [labels.given[row] for row in self.rows]
        self.test = row_test(original.row_hashes[self.rows])

        self._model = predictor(options, class_names(labels), labels.task)
        self._matcher = matcher_for(labels, self._model.numbered_classes)
        if self._model.classes is not None and not self._scorer:
            self._matcher.check_classes(self._model.classes, self._true)
        self._answers: dict[str, Any] = {}

    def run(self, pair: Pair | None, training_rows: int | None = None) -> Outcome:
        texts = self._normalized(pair) if pair else self._original.texts_at(self.rows)
        self._ask(texts, checks_labels=not pair and not self._scorer)
        answers = [self._answers[text] for text in texts]
        return Outcome({NAME: self._scores(answers)}, fingerprint(texts), texts, answers)

    def _normalized(self, pair: Pair) -> list[str]:
        """Cross-fitting: a step that learns must not have seen the label of a row's group."""
        if not pair.was_fitted_here or self._on_test_set:
            return pair.normalized.texts_at(self.rows)
        texts = np.empty(len(self.rows), object)
        for fold in np.unique(self._fold_of_row):
            is_tested = self._fold_of_row == fold
            fitted = pair.trained_on(self.rows[~is_tested])
            texts[is_tested] = fitted.texts_at(self.rows[is_tested])
        return list(texts)

    @cached_property
    def _fold_of_row(self) -> np.ndarray:
        groups = groups_of(self._original, self.rows, _CROSS_FITS)
        strata = self.target.strata[self._codes]
        return dealt(strata, groups.of_row, _CROSS_FITS, [self._options.seed, 0])

    def _ask(self, texts: list[str], checks_labels: bool) -> None:
        """Each distinct text once, in batches of like length."""
        first_row = dict(zip(reversed(texts), self.rows[::-1].tolist(), strict=True))
        new = sorted(first_row.keys() - self._answers.keys(), key=lambda text: (len(text), text))
        starts = range(0, len(new), self._model.batch)
        for start in track(starts, "asking the model", len(starts)):
            batch = new[start : start + self._model.batch]
            self._answers.update(zip(batch, self._answered(batch, first_row), strict=True))
            # After the first batch, to fail early, and again when all are in.
            if checks_labels and self._model.classes is None and start in (0, starts[-1]):
                self._matcher.check_answers(list(self._answers.values()))

    def _answered(self, batch: list[str], row_of: dict[str, int]) -> list[Any]:
        """A batch that fails is halved until the row is found."""
        try:
            answers = self._model.predict(batch)
        except Exception as error:
            if len(batch) == 1 and isinstance(error, DeviceFailed):
                raise
            if len(batch) == 1:
                place = row_at(row_of[batch[0]])
                raise InputError(f"model failed on {place}: {cause(error)}.") from error
            half = len(batch) // 2
            return self._answered(batch[:half], row_of) + self._answered(batch[half:], row_of)
        if getattr(answers, "ndim", 1) == 2 and not self._scorer:
            answers = label_values(answers, "labels")
        answers = as_list(answers, "model gets a list of texts, and its answer")
        if len(answers) != len(batch):
            raise InputError(
                f"model gave {counted(len(answers), 'answer')} for {counted(len(batch), 'text')}, "
                f"the first of them {row_at(row_of[batch[0]])}."
            )
        return answers

    def _scores(self, answers: list[Any]) -> dict[str, np.ndarray]:
        if not self._scorer:
            return dict(self.target.measures.by_row(self._true, self._matcher.values(answers)))
        scores = []
        for row, answer, target in zip(self.rows.tolist(), answers, self._given, strict=True):
            try:
                score = float(self._scorer(answer, target))
                if not math.isfinite(score):
                    raise ValueError(f"it gave {score}")
            except Exception as error:
                raise InputError(f"scoring failed on {row_at(row)}: {cause(error)}.") from error
            scores.append(score)
        return {self.measure: np.array(scores)}

    def counted(self, before: Outcome) -> list[str]:
        return [NAME]

    def record(self, before: Outcome) -> Prediction:
        return Prediction(
            model=self._model.name,
            revision=self._model.revision,
            template=self._model.template,
            scoring=self.measure,
            tested_rows=len(self.rows),
            on_test_set=self._on_test_set,
            sampling=self._sampling,
            answers=fingerprint(list(map(str, before.answers)))[:8],
            device=self._model.device,
        )

    def notices(self, pair: Pair, before: Outcome, after: Outcome) -> list[str]:
        if self._scorer:
            return list(self._shredding)
        notices = self._matcher.notices + self._shredding
        if strays := self._matcher.strays(after.answers):
            notices.append(
                f"Under {pair.normalizer.name}, the model's answer is none of the labels for "
                f"{counted(strays, 'row')}, which counts as wrong."
            )
        return notices

    @cached_property
    def _shredding(self) -> list[str]:
        if self._model.tokenizer is None:
            return shredding_notices(NAME, self._model.estimator, self._original)
        texts = self._original.texts_at(self.rows)
        return letter_notices(self._model.name, self._model.tokenizer, texts)

    def listings(self, pair: Pair, before: Outcome, after: Outcome) -> list[Listing]:
        measure = self.measure if self._scorer else self.target.row_scoring
        change = after.scores[NAME][measure] - before.scores[NAME][measure]

        def entry(index: int) -> Entry:
            links = pair.changes(before.texts[index], after.texts[index])[:6]
            note = f"{_shown(before.answers[index])} became {_shown(after.answers[index])}"
            if links:
                note += "; " + ", ".join(f"{word} → {form or '(erased)'}" for word, form in links)
            return Entry([word for word, _ in links], None, note, int(self.rows[index]))

        def listing(key: str, title: str, gain: np.ndarray) -> Listing:
            texts = before.texts
            flipped = np.flatnonzero(gain > 0).tolist()
            # The shorter the row, the plainer the cause.
            flipped.sort(key=lambda index: (-gain[index], len(texts[index]), texts[index]))
            distinct = list({texts[index]: index for index in flipped}.values())
            method = f"{len(flipped):,} of {len(gain):,} rows."
            return Listing(key, title, method, list(map(entry, distinct[:LISTED])))

        return [
            listing("broken", "Predictions that got worse", -change),
            listing("mended", "Predictions that got better", change),
        ]

    def details(self) -> dict[str, Any]:
        return {}

    def options_used(self) -> set[str]:
        used = {"model", "batch_size"}
        if not self._on_test_set:
            used |= {"max_rows", "groups"}
        if self._model.revision:  # a pretrained model
            used |= {"device", "precision"}
        return used


def _shown(answer: object) -> str:
    return f"{answer:.3g}" if isinstance(answer, float) else f"{answer!s:.80}"
