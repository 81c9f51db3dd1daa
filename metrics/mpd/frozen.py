"""MPD for a model that is not retrained: it answers each row before and after."""

import math
from typing import Any

import numpy as np

from normeval_hf.core.errors import InputError, cause, counted, row_at
from normeval_hf.core.names import fingerprint, name_of
from normeval_hf.core.progress import track
from normeval_hf.corpus.columns import as_list
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

from . import measures
from .matching import Matcher, class_names
from .outcome import Outcome
from .predictors import own_code, predictor
from .splits import row_test

NAME = "model"
_CROSS_FITS = 10
_TRAINING = "classifiers representation folds repeats groups test epochs learning_rate curve"


class Frozen:
    sizes: tuple[int, ...] = ()

    def __init__(self, original: Original, rows: np.ndarray, tested: np.ndarray) -> None:
        self._original, self._options = original, original.options
        self.rows, labels = rows[tested] if tested.any() else rows, original.corpus.labels
        assert labels is not None
        self._true, self._targets = (
            labels.codes[self.rows],
            [labels.given[row] for row in self.rows],
        )
        self.test = row_test(original.row_hashes[self.rows])
        self._scorer = own_code(self._options.scoring)
        self._model, self._matcher = predictor(self._options, class_names(labels)), Matcher(labels)
        if self._model.classes is not None and not callable(self._scorer):
            self._matcher.check_classes(self._model.classes, self._true.tolist())
        self._answers: dict[str, Any] = {}
        self._outcomes: dict[str, Outcome] = {}
        self._texts: dict[Outcome, list[str]] = {}

    def run(self, pair: Pair | None, size: None = None) -> Outcome:
        texts = self._normalized(pair) if pair else self._original.texts_at(self.rows)
        key = fingerprint(texts)
        if key not in self._outcomes:
            self._ask(texts, check=not pair and not callable(self._scorer))
            answers = [self._answers[text] for text in texts]
            self._outcomes[key] = outcome = Outcome({NAME: self._scores(answers)}, answers)
            self._texts[outcome] = texts
        return self._outcomes[key]

    def _normalized(self, pair: Pair) -> list[str]:
        """A normalizer that learns must not have seen the label of the row that it is tested on."""
        if pair.unrepaired is None or self._original.corpus.test_rows:
            return pair.normalized.texts_at(self.rows)
        texts, fold = (
            np.empty(len(self.rows), object),
            self._original.row_hashes[self.rows] % _CROSS_FITS,
        )
        for own in (fold == one for one in np.unique(fold)):
            texts[own] = pair.trained_on(self.rows[~own]).texts_at(self.rows[own])
        return list(texts)

    def _ask(self, texts: list[str], check: bool) -> None:
        """Each distinct text once, in batches of like length."""
        row_of = dict(zip(reversed(texts), self.rows[::-1].tolist(), strict=True))
        new = sorted(
            (text for text in row_of if text not in self._answers), key=lambda t: (len(t), t)
        )
        starts = range(0, len(new), self._model.batch)
        for start in track(starts, "asking the model", len(starts)):
            batch = new[start : start + self._model.batch]
            self._answers.update(zip(batch, self._answered(batch, row_of), strict=True))
            if check and self._model.classes is None and start in (0, starts[-1]):
                self._matcher.check_answers(list(self._answers.values()))

    def _answered(self, batch: list[str], row_of: dict[str, int]) -> list[Any]:
        """A batch that fails is halved until the row is found."""
        try:
            answers = self._model.predict(batch)
        except Exception as error:
            if len(batch) == 1:
                place = row_at(row_of[batch[0]])
                raise InputError(f"model failed on {place}: {cause(error)}.") from error
            halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
            return [answer for half in halves for answer in self._answered(half, row_of)]
        answers = as_list(answers, "model gets a list of texts, and its answer")
        if len(answers) != len(batch):
            raise InputError(
                f"model gave {counted(len(answers), 'answer')} for {counted(len(batch), 'text')}, "
                f"the first of them {row_at(row_of[batch[0]])}."
            )
        return answers

    def _scores(self, answers: list[Any]) -> dict[str, np.ndarray]:
        if not callable(self._scorer):
            return measures.by_row(self._true, np.array(list(map(self._matcher.code, answers))))
        scores = []
        for row, answer, target in zip(self.rows.tolist(), answers, self._targets, strict=True):
            try:
                scores.append(float(self._scorer(answer, target)))
                if not math.isfinite(scores[-1]):
                    raise ValueError(f"it gave {scores[-1]}")
            except Exception as error:
                raise InputError(f"scoring failed on {row_at(row)}: {cause(error)}.") from error
        return {name_of(self._scorer): np.array(scores)}

    @property
    def measure(self) -> str:
        return name_of(self._scorer) if callable(self._scorer) else self._scorer

    def flips(self, pair: Pair, before: Outcome, after: Outcome) -> list[Listing]:
        key = self.measure if callable(self._scorer) else "accuracy"
        change = after.scores[NAME][key] - before.scores[NAME][key]
        old, new = self._texts[before], self._texts[after]

        def listing(name: str, title: str, gain: np.ndarray) -> Listing:
            flipped = np.flatnonzero(gain > 0).tolist()
            # The shorter the row, the plainer the cause.
            order = sorted(flipped, key=lambda at: (-gain[at], len(old[at]), old[at]))
            entries = []
            for at in list({old[at]: at for at in order}.values())[:LISTED]:
                links = pair.changes(old[at], new[at])[:6]
                note = f"{before.answers[at]!s:.80} became {after.answers[at]!s:.80}; "
                note += ", ".join(f"{word} → {form or '(erased)'}" for word, form in links)
                words = [word for word, _ in links]
                entries.append(Entry(words, None, note.rstrip("; "), int(self.rows[at])))
            return Listing(name, title, f"{len(flipped):,} of {len(gain):,} rows.", entries)

        return [
            listing("broken", "Predictions that got worse", -change),
            listing("mended", "Predictions that got better", change),
        ]

    def deciding(self, before: Outcome) -> list[str]:
        return [NAME]

    def subject(self, names: list[str]) -> str:
        return f"{self._model.name} as it is"

    def details(self) -> dict[str, Any]:
        return {}

    def settings(self) -> dict[str, object]:
        model = "@".join(filter(None, [self._model.name, self._model.revision]))
        return {"model": model, "scoring": self.measure, "test": "paired_t"}

    def digest(self, before: Outcome) -> str:
        """Two models of one name are told apart by what they answer."""
        return fingerprint(list(map(str, before.answers)))[:8]

    def notices(self) -> list[str]:
        return []

    def strays(self, outcome: Outcome) -> int:
        codes = map(self._matcher.code, [] if callable(self._scorer) else outcome.answers)
        return sum(code == measures.NO_CLASS for code in codes)

    def idle(self) -> dict[str, str]:
        idle = dict.fromkeys(_TRAINING.split(), "With model, nothing is trained.")
        unused = [
            "encoder",
            "workers",
            "scheduler",
            *["device", "precision"] * (not self._model.revision),
        ]
        return idle | dict.fromkeys(unused, "This model does not use it.")
