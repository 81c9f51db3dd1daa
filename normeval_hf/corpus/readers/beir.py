"""BEIR folders: corpus.jsonl, queries.jsonl, and judgments in BEIR's or TREC's format."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from normeval_hf.core.errors import InputError, counted
from normeval_hf.corpus.columns import as_texts
from normeval_hf.corpus.corpus import Corpus, Judgments
from normeval_hf.corpus.headings import key
from normeval_hf.corpus.readers.decoding import open_text
from normeval_hf.corpus.readers.json_lines import read_records

_HEADINGS = ("queryid", "corpusid", "score")


def is_beir(folder: Path) -> bool:
    return all(any(folder.glob(f"{name}.jsonl*")) for name in ("corpus", "queries"))


def read_beir(folder: Path, split: str | None) -> Corpus:
    passages, queries = _texts(folder, "corpus"), _texts(folder, "queries")
    row_of = {name: row for row, name in enumerate(passages)}
    grades: dict[str, dict[str, float]] = defaultdict(dict)
    path = _qrels(folder, split)
    for query, passage, grade in _judgments(path):
        if grade > 0:
            grades[query][passage] = grade
    asked = [query for query in grades if query in queries]
    judgments = [
        Judgments(
            {row_of[name]: grade for name, grade in grades[query].items() if name in row_of},
            tuple(grade for name, grade in grades[query].items() if name not in row_of),
            # Numeric ids also coincide by chance, so the text must be the query's too.
            row_of[query] if queries[query] in passages.get(query, "\0") else None,
        )
        for query in asked
    ]
    if not any(one.grades for one in judgments):
        raise InputError(f"{path} judges no passage of corpus.jsonl for a query of queries.jsonl.")
    facts = {
        "judged passage": (
            sum(len(one.absent) for one in judgments),
            "not in the corpus: never found",
        ),
        "judged query id": (len(grades) - len(asked), "not in queries.jsonl: left out"),
        "passage": (
            sum(one.itself is not None for one in judgments),
            "that is a query: never its own hit",
        ),
    }
    return Corpus(
        as_texts(list(passages.values()), "corpus.jsonl"),
        queries=as_texts([queries[query] for query in asked], "queries.jsonl"),
        relevant=judgments,
        name=folder.resolve().name,
        notices=tuple(f"{counted(n, noun)} {what}." for noun, (n, what) in facts.items() if n),
    )


def _qrels(folder: Path, split: str | None) -> Path:
    files = [
        path for path in (*folder.glob("*qrels*"), *folder.glob("qrels/[!.]*")) if path.is_file()
    ]
    named = [path for path in files if (split or "test") in re.split("[-_.]", path.name)]
    if len(named) == 1 or (len(files) == 1 and not split):
        return (named or files)[0]
    known = ", ".join(sorted(path.name for path in files)) or "none"
    raise InputError(f"{folder} has no qrels/{split or 'test'}.tsv. Its judgments: {known}.")


def _judgments(path: Path) -> Iterator[tuple[str, str, float]]:
    """Query, passage and grade, between tabs; TREC's four fields have an unused second one."""
    order = [0, -2, -1]
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            separator = next((sign for sign in "\t,;" if line.count(sign) >= 2), None)
            cells = [
                cell.strip().strip('"')
                for cell in line.rstrip(f"\n{separator or ''}").split(separator)
            ]
            names = list(map(key, cells))
            if set(_HEADINGS) <= set(names):
                order = list(map(names.index, _HEADINGS))
            elif any(cells):
                try:
                    query, passage, grade = (cells[at] for at in order)
                    if len(cells) < 3 or not math.isfinite(float(grade)):
                        raise ValueError
                except (IndexError, ValueError):
                    if number == 1 and len(cells) > 2:  # a header with other names
                        continue
                    raise InputError(
                        f"{path}, line {number}: expected a query id, a passage id and a number."
                    ) from None
                yield query, passage, float(grade)


def _texts(folder: Path, name: str) -> dict[str, str]:
    path, texts = min(folder.glob(f"{name}.jsonl*")), {}
    with open_text(path) as file:
        records = read_records(file, path)
    for number, record in enumerate(records, 1):
        if "_id" not in record or "text" not in record or str(record["_id"]) in texts:
            raise InputError(f"{path}: entry {number} needs a text and an _id of its own.")
        texts[str(record["_id"])] = f"{record.get('title') or ''} {record['text'] or ''}".strip()
    return texts
