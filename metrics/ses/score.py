from normeval_hf.scoring.metric import Column, Metric, Score
from normeval_hf.scoring.pair import Pair


def ses(cr: float, irs: float) -> float:
    """SES = IRS × CR."""
    return irs * cr


class StemmingEffectiveness(Metric):
    title, order, columns = "Stemming Effectiveness Score", 30, (Column("ses", "SES", better=1),)
    uses = ("cr", "irs")
    glossary = {
        "SES": (
            "Stemming effectiveness score: IRS × CR. Higher is better, but "
            "crude cutting often wins."
        )
    }

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        return Score({"ses": ses(**used), "ses_cr": used["cr"], "ses_irs": used["irs"]})


METRIC = StemmingEffectiveness
