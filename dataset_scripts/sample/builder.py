from pathlib import Path

from normeval_hf.corpus.named.builder import CorpusBuilder, Files, Rows, classes, records


class Sample(CorpusBuilder):
    """Parallel sentences by structure; model-written and model-labelled, for demonstration."""

    languages = ("bn", "en")
    columns = {
        "label": classes("simple", "compound", "complex"),
        "sentiment": classes("negative", "neutral", "positive"),
    }

    def files(self) -> Files:
        return {"train": [Path(__file__).with_name("sentences.tsv")]}

    def rows(self, *paths: Path) -> Rows:
        yield from records(paths[0], text=self.language, label="label", sentiment="sentiment")
