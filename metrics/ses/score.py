"""SES = IRS × CR."""

from normeval_hf.metric import Column, Metric, Score
from normeval_hf.pair import Pair


def score(pair: Pair) -> Score:
    cr, irs = pair.score("cr").values["cr"], pair.score("irs").values["irs"]
    return Score({"ses": irs * cr, "ses_cr": cr, "ses_irs": irs})


METRIC = Metric(
    "Stemming Effectiveness Score", 30, "Text", (Column("ses", "SES"),), score, uses=("cr", "irs")
)
