import re
from collections import defaultdict
from pathlib import Path

import datasets

from normeval_hf.corpus.named.builder import TEXT, CorpusBuilder, Files, Rows
from normeval_hf.corpus.named.download import Remote, github

_REPOSITORY = ("olivernn/cranfield", "8f40ee931b7e11af05b9e3c7a364a15e0ebccc4e")
_SHA256 = {
    "cran.all.1400": "0feb1a64cd60d0d294b6a8c0864b9476dda2158d9964e7285c6b609d32d1ea7a",
    "cran.qry": "99578ceb88941ef89c14faf7c63c23776a376d8fba319b990f01d0c601d8b03f",
    "cranqrel": "92e54b58dac0b980152178f350d892fae66c8a239b8a11715b835fb8d2f6bc0e",
}


class Cranfield(CorpusBuilder):
    """Aeronautics abstracts with graded queries, for search (Cleverdon 1967)."""

    languages = ("en",)
    columns = {"queries": datasets.List(TEXT), "grades": datasets.List(datasets.Value("int32"))}

    def files(self) -> Files:
        return {
            "test": [
                Remote(name, github(*_REPOSITORY, f"data/cran/{name}"), digest)
                for name, digest in _SHA256.items()
            ]
        }

    def rows(self, *paths: Path) -> Rows:
        abstracts_file, queries_file, judgments_file = paths
        abstracts = _texts(abstracts_file)
        queries = _texts(queries_file)
        gains: dict[int, dict[str, int]] = defaultdict(dict)
        for line in judgments_file.read_text("utf-8").splitlines():
            query, abstract, grade = map(int, line.split())  # queries count by their place
            if grade > 0:
                gains[abstract][queries[query - 1]] = 5 - grade  # Cleverdon's best grade is 1
        for number, text in enumerate(abstracts, 1):
            by_query = gains[number]
            yield {"text": text, "queries": list(by_query), "grades": list(by_query.values())}


def _texts(path: Path) -> list[str]:
    entries = re.split(r"(?m)^\.I ", path.read_text("utf-8"))[1:]
    return [" ".join(entry.partition("\n.W")[2].split()) for entry in entries]
