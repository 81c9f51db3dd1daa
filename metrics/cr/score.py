"""CR = distinct words before ÷ distinct words after."""

import numpy as np

from normeval_hf.metric import Column, Metric, Score
from normeval_hf.pair import Pair


def score(pair: Pair) -> Score:
    before = int(np.count_nonzero(pair.original.counts()))
    after = int(np.count_nonzero(pair.normalized.counts()))
    return Score(
        {
            "cr": before / after if after else 0.0,
            "cr_vocabulary_original": before,
            "cr_vocabulary_normalized": after,
        }
    )


METRIC = Metric("Compression Ratio", 10, "Text", (Column("cr", "CR"),), score)
