from normeval_hf.scoring.metric import Column, Metric, Score
from normeval_hf.scoring.pair import Pair


def cr(before: int, after: int) -> float:
    """CR = distinct words before ÷ distinct words after."""
    return before / after if after else 0.0


class CompressionRatio(Metric):
    title = "Compression Ratio"
    described = "compression ratio (CR)"
    source = "kafi2025"
    order = 10
    columns = (Column("cr", "CR"),)
    roles = {"compression": columns[0]}
    glossary = {
        "CR": "Compression ratio: distinct words before ÷ after. Higher merges more words, which "
        "can help or harm."
    }

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        before, after = pair.original.vocabulary, pair.normalized.vocabulary
        sizes = {"cr_vocabulary_original": before, "cr_vocabulary_normalized": after}
        return Score({"cr": cr(before, after), **sizes})


METRIC = CompressionRatio
