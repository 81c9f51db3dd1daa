from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from normeval_hf.core.significance import Effect
from normeval_hf.scoring.metric import Column, Score, Task
from normeval_hf.scoring.pair import Pair

_MEASURES = {"f1_macro": "macro-F1", "f1_weighted": "weighted F1", "accuracy": "accuracy"}


def mpd(original: ArrayLike, normalized: ArrayLike) -> float:
    """MPD = mean over classifiers and folds of (score on normalized − score on original text)."""
    return float(np.subtract(normalized, original).mean())


class PerformanceDelta(Task):
    title, order, table = "Model Performance Delta", 70, "Classification"
    columns, needs, precedence = (Column("mpd", "MPD", "+.3f"),), "labels", 1

    def set_up(self) -> None:
        from .experiment import Experiment  # scikit-learn takes a second to import

        self._experiment = Experiment(self.original)
        self.settings, self.notices = self._experiment.settings(), self._experiment.notices()

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        experiment, scoring = self._experiment, self.options.scoring
        sides = {"original": experiment.before, "normalized": experiment.after(pair.normalized)}
        before, after = ([one[scoring] for one in side.values()] for side in sides.values())
        measure, test = _MEASURES[scoring], experiment.splits.test
        parts = {
            name: Effect(measure, old, new, test)
            for name, old, new in zip(experiment.classifiers, before, after, strict=True)
        }
        effect = Effect(measure, np.mean(before, axis=0), np.mean(after, axis=0), test, parts)

        def details() -> dict[str, Any]:
            classifiers = {
                name: {
                    side: {key: folds.ravel().tolist() for key, folds in scores[name].items()}
                    for side, scores in sides.items()
                }
                for name in parts
            }
            folds = experiment.splits.tested_in.tolist()
            return {"rows": experiment.rows.tolist(), "folds": folds, "classifiers": classifiers}

        return Score(effect.values("mpd"), details, effect=effect)


METRIC = PerformanceDelta
