from dataclasses import replace
from functools import cached_property, partial
from math import fsum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from normeval_hf.core import progress
from normeval_hf.core.effects import Blind, Effect
from normeval_hf.core.errors import counted
from normeval_hf.scoring.metric import ENCODER_OPTIONS, Column, Score, Task
from normeval_hf.scoring.pair import Pair

from .experiment import Experiment, LabelledRows, Outcome
from .targets import TITLES

_LEAST_SKILL = 0.05  # Cohen's kappa, or for numbers a correlation
_CURVE_COST = 0.5  # beside that of the full size


def mpd(original: ArrayLike, normalized: ArrayLike) -> float:
    """MPD = the mean, over folds or rows, of (score on normalized − score on original text)."""
    differences = np.ravel(normalized) - np.ravel(original)
    return fsum(differences) / len(differences)


class PerformanceDelta(Task):
    title = "Model Performance Delta"
    described = "model performance delta (MPD)"
    source = "kafi2025"
    order = 70
    table = "Classification"
    columns = (Column("mpd", "MPD", "+.3f", 1),)
    roles = {"curve": columns[0]}
    needs = "labels"
    compared = ("mpd",)
    cost = 40.0
    takes = (
        *("classifiers", "representation", "scoring", "folds", "repeats", "groups", "test", "seed"),
        *("epochs", "learning_rate", "model", "curve", "test_set", "max_rows", "workers", "margin"),
        *("task", *ENCODER_OPTIONS),
    )
    glossary = {
        "MPD": "Model performance delta: the model's score on normalized text less its score "
        "before. Above 0 is better."
    }

    def set_up(self) -> None:
        from .frozen import Frozen  # scipy is slow to import
        from .retrained import Retrained

        self._rows = LabelledRows.of(self.original)
        self._experiment: Experiment
        if self.options.model is None:
            self._experiment = self._retrained = Retrained(self.original, self._rows)
            self.tries_characters = self._retrained.tries_characters
        else:
            self._experiment = Frozen(self.original, self._rows)
        self._on_words: dict[Pair, Outcome] = {}
        self.precedence = self._experiment.precedence
        self.table = self._experiment.target.table
        if self._experiment.curve_sizes:
            self.cost *= 1 + _CURVE_COST

    def options_used(self) -> set[str]:
        return {"task", "scoring", "seed", "test_set", "margin"} | self._experiment.options_used()

    @cached_property
    def _before(self) -> Outcome:
        with progress.part(0.5):
            return self._experiment.run(None)

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        experiment = self._experiment
        before = self._before
        with progress.part(1 / (1 + _CURVE_COST) if experiment.curve_sizes else 1):
            after = experiment.run(pair)
        if self.tries_characters:
            self._on_words[pair] = after
        effect = self._effect(before, after)
        notices = experiment.notices(pair, before, after)
        if self._rows.unlabelled:
            rows = counted(self._rows.unlabelled, "row")
            notices.insert(0, f"{rows} without a label: left out of MPD only.")
        return Score(
            effects={"mpd": effect},
            curve=self._curve(pair, effect),
            record=experiment.record(before),
            notices=notices,
            details=partial(self._details, before, after),
            listings=partial(experiment.listings, pair, before, after),
        )

    def _effect(self, before: Outcome, after: Outcome) -> Effect:
        experiment = self._experiment
        measure = experiment.measure
        is_built_in = measure in TITLES

        def effect_of(classifiers: list[str], **more: Any) -> Effect:
            old = before.side(measure, classifiers)
            new = after.side(measure, classifiers)
            if is_built_in:
                is_bounded = measure != "r2"
            else:  # a scoring function of the user's can have any scale
                is_bounded = _lie_in_0_to_1(old.scores) and _lie_in_0_to_1(new.scores)
            title = TITLES.get(measure, measure)
            return Effect(title, old, new, experiment.test, mpd, is_bounded=is_bounded, **more)

        at_chance = is_built_in and not (self._has_learned(before) or self._has_learned(after))
        return effect_of(
            experiment.counted(self._before),
            parts={name: effect_of([name]) for name in experiment.parts},
            blind=Blind.AT_CHANCE if at_chance else None,
        )

    def with_characters(self, pair: Pair | None) -> dict[str, Effect]:
        measure = self._retrained.measure
        on_words = self._on_words[pair] if pair else self._before
        with_ngrams, test = self._retrained.run_with_characters(pair)
        effects = {}
        for name in self._retrained.parts:
            old = on_words.side(measure, [name])
            new = with_ngrams.side(measure, [name])
            splits_of_both = tuple(map(slice, new.scores.shape))
            old = replace(old, scores=old.scores[splits_of_both])
            effects[name] = Effect(TITLES[measure], old, new, test, mpd, is_bounded=measure != "r2")
        return effects

    def _has_learned(self, outcome: Outcome) -> bool:
        classifiers = self._experiment.counted(self._before)
        skill = self._experiment.test(outcome.side("skill", classifiers).scores)
        lowest, _ = skill.interval()
        return bool(skill.mean >= _LEAST_SKILL and lowest > 0)

    def _curve(self, pair: Pair, at_full_size: Effect) -> dict[int, Effect]:
        if not self._experiment.curve_sizes:
            return {}
        *smaller, full = self._experiment.curve_sizes
        curve = {}
        for size in smaller:
            with progress.part(_CURVE_COST / (1 + _CURVE_COST) / len(smaller)):
                before = self._experiment.run(None, size)
                curve[size] = self._effect(before, self._experiment.run(pair, size))
        return curve | {full: at_full_size}

    def _details(self, before: Outcome, after: Outcome) -> dict[str, Any]:
        def plain(scores: dict[str, np.ndarray]) -> dict[str, list[float]]:
            return {key: scores[key].ravel().tolist() for key in scores if key != "skill"}

        classifiers = {
            name: {"original": plain(before.scores[name]), "normalized": plain(after.scores[name])}
            for name in before.scores
        }
        rows = self._experiment.rows.tolist()
        return {"rows": rows, **self._experiment.details(), "classifiers": classifiers}


def _lie_in_0_to_1(scores: np.ndarray) -> bool:
    return bool(scores.min() >= 0 and scores.max() <= 1)


METRIC = PerformanceDelta
