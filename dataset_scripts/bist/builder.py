from collections.abc import Iterator
from pathlib import Path
from typing import Any

from datasets import ClassLabel

from normeval_hf.files.download import Remote, github
from normeval_hf.languages import language_code
from normeval_hf.sources.builder import CorpusBuilder, records

_REPOSITORY = ("AbdullahRatulk/BiST", "14e03848ccc24158c941258150236926db274e49")
_SHA256 = "1c9e0799c4e2c44d96fa65a406e6dcf4b5615e65d9f4dcdb41f391add11129d1"


class Bist(CorpusBuilder):
    """Sentences by structure and tense (Al Shafi et al. 2026)."""

    languages = ("bn", "en")

    def files(self) -> dict[str, list[Any]]:
        return {"train": [Remote("BisT.csv", github(*_REPOSITORY, "BisT.csv"), _SHA256)]}

    def columns(self) -> dict[str, Any]:
        return {
            "label": ClassLabel(names=["Simple", "Compound", "Complex", "Compound-complex"]),
            "tense": ClassLabel(names=["Past", "Present", "Future"]),
        }

    def rows(self, *paths: Path) -> Iterator[dict[str, Any]]:
        rows = records(paths[0], text="Sentence", label="Structure", tense="Tense", name="Language")
        codes = {name: language_code(name) for name in {row["name"] for row in rows}}
        return (row for row in rows if codes[row.pop("name")] == self.language)
