from normeval_hf.scoring.metric import Column, Metric, Score
from normeval_hf.scoring.pair import Pair


def cr(before: int, after: int) -> float:
    """CR = distinct words before ÷ distinct words after."""
    return before / after if after else 0.0


class CompressionRatio(Metric):
    title, order, columns = "Compression Ratio", 10, (Column("cr", "CR"),)
    glossary = {
        "CR": (
            "Compression ratio: distinct words before ÷ after. Higher merges more, for good or ill."
        )
    }

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        before, after = pair.original.vocabulary, pair.normalized.vocabulary
        sizes = {"cr_vocabulary_original": before, "cr_vocabulary_normalized": after}
        return Score({"cr": cr(before, after), **sizes})


METRIC = CompressionRatio
