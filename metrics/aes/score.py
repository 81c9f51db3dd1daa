from normeval_hf.core.records import Weighting
from normeval_hf.scoring.metric import Column, Metric, Score
from normeval_hf.scoring.pair import Pair


def aes(cr: float, irs: float, beta: float = 1) -> float:
    """AES = (1 + β²) · IRS · VRG ÷ (β² · IRS + VRG)."""
    irs = min(max(irs, 0), 1)
    divisor = beta**2 * irs + vrg(cr)
    return (1 + beta**2) * irs * vrg(cr) / divisor if divisor else 0.0


def vrg(cr: float) -> float:
    """VRG = max(0, 1 − 1/CR), the share of the vocabulary that was saved."""
    return 1 - 1 / cr if cr > 1 else 0.0


class AlgorithmEffectiveness(Metric):
    title = "Algorithm Effectiveness Score"
    described = "harmonic mean of IRS and the share of the vocabulary saved (AES)"
    order = 35
    columns = (Column("aes", "AES", better=1),)
    uses = ("cr", "irs")
    takes = ("beta",)
    glossary = {
        "AES": "Algorithm effectiveness score: the harmonic mean of IRS and the share of the "
        "vocabulary saved. Higher is better."
    }

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        beta = self.options.beta
        numbers = {"aes": aes(used["cr"], used["irs"], beta), "aes_vrg": vrg(used["cr"])}
        return Score(numbers, record=Weighting(beta))


METRIC = AlgorithmEffectiveness
