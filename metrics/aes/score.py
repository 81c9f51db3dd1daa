"""AES = (1 + β²) · IRS · VRG ÷ (β² · IRS + VRG), where VRG = max(0, 1 − 1/CR)."""

from normeval_hf.metric import Column, Metric, Score, Setup
from normeval_hf.pair import Pair


def effectiveness(cr: float, irs: float, beta: float = 1) -> dict[str, float]:
    gain = 1 - 1 / cr if cr > 1 else 0.0
    irs = min(max(irs, 0), 1)
    divisor = beta**2 * irs + gain
    return {"aes": (1 + beta**2) * irs * gain / divisor if divisor else 0.0, "aes_vrg": gain}


def score(pair: Pair) -> Score:
    cr, irs = pair.score("cr").values["cr"], pair.score("irs").values["irs"]
    return Score(effectiveness(cr, irs, pair.options.beta))


METRIC = Metric(
    "Algorithm Effectiveness Score",
    35,
    "Text",
    (Column("aes", "AES"),),
    score,
    uses=("cr", "irs"),
    prepare=lambda baseline: Setup({"beta": f"{baseline.options.beta:g}"}),
)
