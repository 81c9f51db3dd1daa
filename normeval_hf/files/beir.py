"""BEIR folders: corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."""

from collections import defaultdict
from pathlib import Path

from normeval_hf.errors import InputError
from normeval_hf.files.delimited import read_cells
from normeval_hf.files.json_lines import read_records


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
    for number, cells in enumerate(read_cells(path), 1):
        if not any(cells):
            continue
        try:
            query, passage, grade = cells[0].strip(), cells[-2].strip(), float(cells[-1])
        except (ValueError, IndexError):
            if number == 1:
                continue  # the header
            raise InputError(
                f"{path}, line {number}: expected query-id, corpus-id and score."
            ) from None
        if grade > 0:
            if query not in queries or passage not in row_of:
                missing = f"query {query!r}" if query not in queries else f"passage {passage!r}"
                raise InputError(f"{path}, line {number}: there is no {missing}.")
            relevant[query].append(row_of[passage])
    return list(passages.values()), [queries[query] for query in relevant], list(relevant.values())


def _texts(path: Path) -> dict[str, str]:
    texts = {}
    for number, record in enumerate(read_records(path), 1):
        if "_id" not in record or "text" not in record or str(record["_id"]) in texts:
            raise InputError(f"{path}: entry {number} needs a text and an _id of its own.")
        texts[str(record["_id"])] = f"{record.get('title') or ''} {record['text'] or ''}".strip()
    return texts
