"""Jensen–Shannon divergence, in bits, between the word frequencies of the two sides."""

from math import fsum, log

import numpy as np

from normeval_hf.metric import Column, Metric, Score
from normeval_hf.pair import Pair

_SMOOTHING = 1e-12  # added to every count, as in the published KL values


def score(pair: Pair) -> Score:
    after = pair.normalized.counts()  # first, so that its words are in the lexicon
    before = pair.original.counts()
    either = (before > 0) | (after > 0)
    before, after = before[either], after[either]
    bits = 1.0  # emptied text shares nothing with the original
    if after.any():
        p, q = _shares(before), _shares(after)
        bits = (_kl(p, (p + q) / 2) + _kl(q, (p + q) / 2)) / 2 / log(2)
    kl = _kl(_shares(before + _SMOOTHING), _shares(after + _SMOOTHING))
    return Score({"divergence": bits, "divergence_kl": kl})


def _shares(counts: np.ndarray) -> np.ndarray:
    return counts / fsum(counts)


def _kl(p: np.ndarray, q: np.ndarray) -> float:
    return fsum(p[p > 0] * np.log(p[p > 0] / q[p > 0]))


METRIC = Metric("Distribution shift", 50, "Text", (Column("divergence", "JSD"),), score)
