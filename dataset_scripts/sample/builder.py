from collections.abc import Iterator
from pathlib import Path
from typing import Any

from datasets import ClassLabel

from normeval_hf.sources.builder import CorpusBuilder, records


class Sample(CorpusBuilder):
    """Parallel sentences by structure; model-written and model-labelled, for demonstration."""

    languages = ("bn", "en")

    def files(self) -> dict[str, list[Any]]:
        return {"train": [Path(__file__).with_name("sentences.tsv")]}

    def columns(self) -> dict[str, Any]:
        return {
            "label": ClassLabel(names=["simple", "compound", "complex"]),
            "sentiment": ClassLabel(names=["negative", "neutral", "positive"]),
        }

    def rows(self, *paths: Path) -> Iterator[dict[str, Any]]:
        yield from records(paths[0], text=self.language, label="label", sentiment="sentiment")
