import json
from collections.abc import Iterator
from pathlib import Path

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.named.builder import CorpusBuilder, Files, Rows, classes
from normeval_hf.corpus.named.download import Remote, get
from normeval_hf.corpus.readers.workbook import first_sheet

_BANGLA = "Bangla Transformation of Sentence Dataset(BTSD).xlsx"
_ENGLISH = "Bangla Transformation of Sentence Dataset(BTSD)_english translation.xlsx"
_SHA256 = "3c563fec17174d4a41efd6a53a3db75ed7cc545523966b7c90b78c5d6a943b3e"
_PAGE = "https://data.mendeley.com/datasets/4k964xyz65/2"
_API = "https://data.mendeley.com/public-api/datasets/4k964xyz65"
_CLASSES = ["Simple", "Compound", "Complex"]


def _address() -> str:
    """Mendeley serves a file under an address that only its listing gives."""

    def folders() -> Iterator[str]:
        yield "root"
        yield from (folder["id"] for folder in json.loads(get(f"{_API}/folders/2")))

    for folder in folders():
        for file in json.loads(get(f"{_API}/files?folder_id={folder}&version=2")):
            if file["filename"] == _BANGLA:
                return str(file["content_details"]["download_url"])
    raise InputError("Mendeley Data does not list it")


def _label(row: list[str]) -> str | None:
    """The class is the cell's first word, in any case."""
    words = row[1].title().split() if len(row) > 1 else []
    return words[0] if words else None


class Btsd(CorpusBuilder):
    """Sentences by structure (Das, Islam and Khushbu 2023); the paper's first corpus."""

    languages = ("bn", "en")
    columns = {"label": classes(*_CLASSES)}

    def files(self) -> Files:
        bangla = Remote(_BANGLA, _PAGE, _SHA256, locate=_address)
        if self.language == "en":  # its labels come from the Bangla file
            return {"train": [Remote(_ENGLISH, url=None), bangla]}
        return {"train": [bangla]}

    def rows(self, *paths: Path) -> Rows:
        texts = first_sheet(paths[0])
        labelled = first_sheet(paths[-1])
        if _label(labelled[0]) not in _CLASSES:  # a header
            labelled = labelled[1:]
        if len(texts) == len(labelled) + 1:
            texts = texts[1:]
        if len(texts) != len(labelled):
            raise InputError(f"it has {len(texts)} rows, and the Bangla file {len(labelled)}")
        for text, row in zip(texts, labelled, strict=True):
            yield {"text": text[0], "label": _label(row)}
