from math import fsum, log

import numpy as np
from numpy.typing import ArrayLike

from normeval_hf.scoring.metric import Column, Metric, Score
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.tokenized import padded

_SMOOTHING = 1e-12  # added to every count, as in the published KL values


def jsd(before: ArrayLike, after: ArrayLike) -> float:
    """JSD = ½ KL(P ‖ M) + ½ KL(Q ‖ M) in bits, of each word's counts; M = (P + Q) ÷ 2."""
    if not np.any(after):
        return 1.0  # emptied text shares nothing with the original
    middle = (_shares(before) + _shares(after)) / 2
    return (kl(before, middle) + kl(after, middle)) / 2 / log(2)


def kl(before: ArrayLike, after: ArrayLike) -> float:
    p, q = _shares(before), _shares(after)
    return fsum(p[p > 0] * np.log(p[p > 0] / q[p > 0]))


def _shares(counts: ArrayLike) -> np.ndarray:
    return np.divide(counts, fsum(np.asarray(counts, float).tolist()))


class DistributionShift(Metric):
    title = "Distribution shift"
    described = "Jensen–Shannon divergence of word frequencies (JSD)"
    order = 50
    columns = (Column("divergence", "JSD", better=-1),)
    glossary = {
        "JSD": "Jensen–Shannon divergence: how far word frequencies move, from 0 to 1. Lower is "
        "closer to the original."
    }

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        after = pair.normalized.counts
        before = padded(pair.original.counts, len(after))
        occurs = before + after > 0
        before, after = before[occurs], after[occurs]
        smoothed = kl(before + _SMOOTHING, after + _SMOOTHING)
        return Score({"divergence": jsd(before, after), "divergence_kl": smoothed})


METRIC = DistributionShift
