from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from normeval_hf.core import progress
from normeval_hf.core.errors import InputError, NotApplicable, counted
from normeval_hf.core.significance import Effect
from normeval_hf.scoring.metric import ENCODER_OPTIONS, Column, Score, Task
from normeval_hf.scoring.pair import Pair

from .measures import TITLES
from .outcome import Outcome

_LEAST_KAPPA = 0.05
_AT_CHANCE = "the predictions are no better than chance on either side"


def mpd(original: ArrayLike, normalized: ArrayLike) -> float:
    """MPD = mean over classifiers and folds of (score on normalized − score on original text)."""
    return float(np.subtract(normalized, original).mean())


class PerformanceDelta(Task):
    title, order, table = "Model Performance Delta", 70, "Classification"
    columns, needs, precedence = (Column("mpd", "MPD", "+.3f", 1),), "labels", 1
    compared, cost = ("mpd",), 40.0
    takes = (
        *("classifiers", "representation", "scoring", "folds", "repeats", "groups", "test", "seed"),
        *("epochs", "learning_rate", "model", "curve", "test_set", "max_rows", "workers", "margin"),
        *ENCODER_OPTIONS,
    )
    glossary = {
        "MPD": "Model performance delta: the model's score on normalized text less its score "
        "before. Above 0 is better."
    }

    def set_up(self) -> None:
        from .experiment import Experiment  # scipy is slow to import
        from .frozen import Frozen

        options, corpus = self.options, self.original.corpus
        assert corpus.labels is not None
        generates = not isinstance(options.scoring, str) or options.scoring not in TITLES
        if generates and options.model is None:
            raise InputError("scoring can be a function only together with model.")
        if corpus.labels.unfit and not generates:
            raise NotApplicable(corpus.labels.unfit)
        rows, tested = self._rows()
        self._experiment: Any = (Experiment if options.model is None else Frozen)(
            self.original, rows, tested
        )
        self._measure = self._experiment.measure
        self.settings = self._experiment.settings() | {
            "seed": options.seed,
            "max_rows": options.max_rows,
        }
        self.notices[:0], self.idle = self._experiment.notices(), self._experiment.idle()
        self.size = (int(tested.sum()), "test row") if tested.any() else (len(rows), "labelled row")
        self.precedence = 1 if options.model is None else 3  # a user's own model outranks search
        self.cost *= 1.5 if self._experiment.sizes else 1

    def _rows(self) -> tuple[np.ndarray, np.ndarray]:
        """Those of the experiment, and which of them are a test set."""
        original, most = self.original, self.options.max_rows
        assert original.corpus.labels is not None
        labelled = original.has_text & (original.corpus.labels.codes >= 0)
        if not labelled.any():
            raise NotApplicable("No row has a label.")
        if unlabelled := int((original.has_text & ~labelled).sum()):
            self.notices.append(
                f"{counted(unlabelled, 'row')} without a label: left out of MPD only."
            )
        trainable, held = (
            labelled & original.corpus.trainable,
            labelled & ~original.corpus.trainable,
        )
        if original.corpus.test_rows and not held.any():
            raise NotApplicable("No row of the test set has a label.")
        if most and most < trainable.sum() and self.options.model is None:
            self.notices.append(
                f"MPD is the answer for a corpus of {counted(most, 'row')}, not of all "
                f"{trainable.sum():,}. A gain often shrinks as rows are added; curve shows how."
            )
        rows = np.append(original.sample(trainable, most), np.flatnonzero(held))
        return rows, held[rows]

    @cached_property
    def _before(self) -> Outcome:
        with progress.part(0.5):
            before = self._experiment.run(None)
        self._deciding = self._experiment.deciding(before)
        self.subject = self._experiment.subject(self._deciding)
        scores = {name: own[self._measure].mean() for name, own in before.scores.items()}
        self.notices += [
            f"{name} scores {score:.3f} on the original text and {self._deciding[0]} "
            f"{max(scores.values()):.3f}, so {name} is left out of MPD and the verdict."
            for name, score in scores.items()
            if name not in self._deciding
        ]
        if self.options.model is not None:
            self.settings["answers"] = self._experiment.digest(before)
        return before

    def _effect(self, before: Outcome, after: Outcome) -> Effect:
        key, test = self._measure, self._experiment.test
        title = TITLES.get(key, key)
        parts = {
            name: Effect(title, own[key], after.scores[name][key], test)
            for name, own in before.scores.items()
            if self.options.model is None
        }
        means = (side.mean(key, self._deciding) for side in (before, after))
        learned = key not in TITLES or any(map(self._has_learned, (before, after)))
        return Effect(title, next(means), next(means), test, parts, None if learned else _AT_CHANCE)

    def _has_learned(self, side: Outcome) -> bool:
        kappa = self._experiment.test(side.mean("kappa", self._deciding))
        return bool(kappa.mean >= _LEAST_KAPPA and kappa.interval()[0] > 0)

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        experiment, before = self._experiment, self._before
        with progress.part(2 / 3 if experiment.sizes else 1):
            after = experiment.run(pair)
        effect, curve = self._effect(before, after), {}
        for size in experiment.sizes:
            with progress.part(1 / 3 / len(experiment.sizes)):
                curve[size] = self._effect(experiment.run(None, size), experiment.run(pair, size))
        curve |= {experiment.training_rows: effect} if curve else {}
        flips: Any = list
        if self.options.model is not None:
            flips = partial(experiment.flips, pair, before, after)
            if strays := experiment.strays(after):
                self.notices.append(
                    f"Under {pair.normalizer.name}, the model's answer is none of the labels for "
                    f"{counted(strays, 'row')}, which counts as wrong."
                )
        details = partial(self._details, before, after)
        return Score(effect.values("mpd"), details, flips, {"mpd": effect}, curve)

    def _details(self, before: Outcome, after: Outcome) -> dict[str, Any]:
        def plain(scores: dict[str, np.ndarray]) -> dict[str, list[float]]:
            return {key: own.ravel().tolist() for key, own in scores.items() if key != "kappa"}

        classifiers = {
            name: {"original": plain(own), "normalized": plain(after.scores[name])}
            for name, own in before.scores.items()
        }
        rows = {"rows": self._experiment.rows.tolist()}
        return rows | self._experiment.details() | {"classifiers": classifiers}


METRIC = PerformanceDelta
