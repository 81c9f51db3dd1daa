from normeval_hf.scoring.metric import Column, Metric, Score
from normeval_hf.scoring.pair import Pair


def ses(cr: float, irs: float) -> float:
    """SES = IRS × CR."""
    return irs * cr


class StemmingEffectiveness(Metric):
    title = "Stemming Effectiveness Score"
    described = "stemming effectiveness score (SES)"
    source = "kafi2025"
    order = 30
    columns = (Column("ses", "SES", better=1),)
    roles = {"effectiveness": columns[0], "compression": Column("ses_cr", "CR")}
    uses = ("cr", "irs")
    glossary = {
        "SES": "Stemming effectiveness score: IRS × CR. Higher is better, but crude cutting often "
        "wins."
    }

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        return Score({"ses": ses(**used), "ses_cr": used["cr"], "ses_irs": used["irs"]})


METRIC = StemmingEffectiveness
