"""Question answering files in SQuAD's layout, as passages and the questions that they answer."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from normeval_hf.corpus.readers.decoding import open_text
from normeval_hf.corpus.readers.json_rows import parse_json


def read_passages(path: Path) -> Iterator[dict[str, Any]]:
    with open_text(path) as file:
        articles = parse_json(file.read(), str(path))["data"]
    questions: dict[str, list[str]] = defaultdict(list)  # a repeated passage would tie with itself
    for article in articles:
        for paragraph in article["paragraphs"]:
            questions[paragraph["context"]] += [entry["question"] for entry in paragraph["qas"]]
    return ({"text": text, "queries": queries} for text, queries in questions.items())
