from pathlib import Path

from normeval_hf.core.language_tags import language_code
from normeval_hf.corpus.named.builder import CorpusBuilder, Files, Rows, classes, records
from normeval_hf.corpus.named.download import Remote, github

_REPOSITORY = ("AbdullahRatulk/BiST", "14e03848ccc24158c941258150236926db274e49")
_SHA256 = "1c9e0799c4e2c44d96fa65a406e6dcf4b5615e65d9f4dcdb41f391add11129d1"


class Bist(CorpusBuilder):
    """Sentences by structure and tense (Al Shafi et al. 2026)."""

    languages = ("bn", "en")
    columns = {
        "label": classes("Simple", "Compound", "Complex", "Compound-complex"),
        "tense": classes("Past", "Present", "Future"),
    }

    def files(self) -> Files:
        return {"train": [Remote("BisT.csv", github(*_REPOSITORY, "BisT.csv"), _SHA256)]}

    def rows(self, *paths: Path) -> Rows:
        rows = records(
            paths[0], text="Sentence", label="Structure", tense="Tense", language="Language"
        )
        codes = {name: language_code(name) for name in {row["language"] for row in rows}}
        for row in rows:
            language = row.pop("language")
            if codes[language] == self.language:
                yield row
