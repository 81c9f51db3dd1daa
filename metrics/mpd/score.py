"""MPD = score on normalized text − score on original text, on the same folds."""

from typing import TYPE_CHECKING, Any

import numpy as np

from normeval_hf.baseline import Baseline
from normeval_hf.metric import Column, Metric, Score, Setup
from normeval_hf.pair import Pair

if TYPE_CHECKING:
    from normeval_hf.experiment import Experiment

_MEASURES = {"f1_macro": "macro-F1", "f1_weighted": "weighted F1", "accuracy": "accuracy"}


def score(pair: Pair) -> Score:
    from normeval_hf.models.significance import Effect, corrected_t, wilcoxon

    experiment, scoring = pair.baseline.once(_experiment), pair.options.scoring
    before, after = experiment.original, experiment.scores(pair.normalized)
    test = wilcoxon if pair.options.test == "wilcoxon" else corrected_t
    parts = {
        name: Effect(_MEASURES[scoring], before[name][scoring], after[name][scoring], test)
        for name in before
    }
    effect = Effect(
        _MEASURES[scoring],
        np.mean([part.original for part in parts.values()], axis=0),
        np.mean([part.normalized for part in parts.values()], axis=0),
        test,
        parts,
    )

    def details() -> dict[str, Any]:
        return {
            "rows": experiment.rows.tolist(),
            "folds": experiment.folds.of_row.tolist(),
            "classifiers": {
                name: {
                    side: {
                        measure: folds.ravel().tolist() for measure, folds in scores[name].items()
                    }
                    for side, scores in (("original", before), ("normalized", after))
                }
                for name in parts
            },
        }

    return Score(effect.values("mpd"), details, effect=effect)


def _experiment(baseline: Baseline) -> "Experiment":
    from normeval_hf.experiment import Experiment

    return Experiment(baseline)


def prepare(baseline: Baseline) -> Setup:
    experiment = baseline.once(_experiment)
    return Setup(experiment.settings(), experiment.notices())


METRIC = Metric(
    "Model Performance Delta",
    70,
    "Classification",
    (Column("mpd", "MPD", "+.3f"),),
    score,
    needs="labels",
    prepare=prepare,
)
