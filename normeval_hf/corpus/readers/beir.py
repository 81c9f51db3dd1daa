"""BEIR folders: corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.headings import find_column
from normeval_hf.corpus.readers.decoding import open_text
from normeval_hf.corpus.readers.files import read_table
from normeval_hf.corpus.readers.json_lines import read_records

_COLUMNS = ("query-id", "corpus-id", "score")


def read_beir(folder: Path, split: str | None) -> tuple[list[str], list[str], list[list[int]]]:
    """The passages, the judged queries, and each one's relevant passages (any score above 0)."""
    splits = sorted(path.stem for path in (folder / "qrels").glob("*.tsv"))
    split = split or (splits[0] if len(splits) == 1 else "test")
    if split not in splits:
        raise InputError(
            f"{folder} has no qrels/{split}.tsv. Its splits: {', '.join(splits) or 'none'}."
        )
    passages, queries = _texts(folder / "corpus.jsonl"), _texts(folder / "queries.jsonl")
    row_of = {name: row for row, name in enumerate(passages)}
    relevant = defaultdict(list)
    path = folder / "qrels" / f"{split}.tsv"
    for number, (query, passage, grade) in _judgements(path):
        if grade > 0:
            if query not in queries or passage not in row_of:
                missing = f"query {query!r}" if query not in queries else f"passage {passage!r}"
                raise InputError(f"{path}, row {number}: there is no {missing}.")
            relevant[query].append(row_of[passage])
    return list(passages.values()), [queries[query] for query in relevant], list(relevant.values())


def _judgements(path: Path) -> Iterator[tuple[int, tuple[str, str, float]]]:
    table = read_table(path, wanted=_COLUMNS).table
    headless = table.column_names == ["1", "2", "3"]
    names = table.column_names if headless else [find_column(table, name) for name in _COLUMNS]
    for number, cells in enumerate(
        zip(*(table[name].to_pylist() for name in names), strict=True), 1
    ):
        if any(cells):
            try:
                yield number, (cells[0].strip(), cells[1].strip(), float(cells[2]))
            except ValueError:
                raise InputError(
                    f"{path}, row {number}: the score {cells[2]!r} is not a number."
                ) from None


def _texts(path: Path) -> dict[str, str]:
    texts = {}
    with open_text(path) as file:
        records = read_records(file, path)
    for number, record in enumerate(records, 1):
        if "_id" not in record or "text" not in record or str(record["_id"]) in texts:
            raise InputError(f"{path}: entry {number} needs a text and an _id of its own.")
        texts[str(record["_id"])] = f"{record.get('title') or ''} {record['text'] or ''}".strip()
    return texts
