from pathlib import Path

from normeval_hf.corpus.named.builder import CorpusBuilder, Files, Rows, classes, records
from normeval_hf.corpus.named.download import Remote, github

_REPOSITORY = ("coder7475/sentiment_analysis_bangla", "57862b545a88370bc1a7a12ff93560139dd956a3")
_SHA256 = "eb391cd77c038edad681a429d2f2d99bf8f4d8b30c696296c2bbd0cf10047c48"
_CLASSES = {"0": "Negative", "1": "Positive", "2": "Neutral"}


class BanglaSentiment(CorpusBuilder):
    """Comments by sentiment (Biswas et al. 2025); the paper's second corpus."""

    languages = ("bn",)
    columns = {"label": classes(*_CLASSES.values())}

    def files(self) -> Files:
        url = github(*_REPOSITORY, "data-source/sentiment_dataset.xlsx")
        return {"train": [Remote("Sentiment dataset.xlsx", url, _SHA256)]}

    def rows(self, *paths: Path) -> Rows:
        for row in records(paths[0], text="Tense", label="Label"):  # "Tense" holds the text
            label = _CLASSES[row["label"]] if row["label"] else None
            yield {"text": row["text"], "label": label}
