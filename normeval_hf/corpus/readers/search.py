"""Search folders as BEIR, MIRACL and MS MARCO have them: passages, queries and judgments."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from normeval_hf.core.errors import InputError, counted
from normeval_hf.core.messages import Remedy
from normeval_hf.corpus.columns import as_texts
from normeval_hf.corpus.corpus import Corpus, Judgments
from normeval_hf.corpus.headings import first_called, key, listed, titled_texts
from normeval_hf.corpus.labels import label_name
from normeval_hf.corpus.readers.decoding import is_packed, suffix_of
from normeval_hf.corpus.readers.delimited import Delimited
from normeval_hf.corpus.readers.files import applicable, open_table
from normeval_hf.corpus.readers.judgments import PASSAGE_IDS, QUERY_IDS, read_judgments
from normeval_hf.corpus.readers.table_file import TableFile
from normeval_hf.corpus.reading import Format, Hints

_IDS = ("id", *PASSAGE_IDS, *QUERY_IDS[:-2])
_TEXTS = ("text", "contents", "content", "body", "passage", "query", "question")


@dataclass(frozen=True)
class SearchFolder:
    path: Path
    passages: list[Path]  # the shards of one corpus
    queries: list[Path]  # of any split, as are the judgments
    judgments: list[Path]

    @classmethod
    def find(cls, folder: Path) -> SearchFolder | None:
        passages = _files(folder, r"(corpus|collection)\.[a-z]+(\.gz)?", ".*corpus.*|collection")
        queries = _files(folder, r"(queries|topics?)[-_.].*", "queries|topics")
        judgments = _files(folder, r".*qrels.*", "qrels")
        if not passages or not queries:
            return None
        if not judgments and suffix_of(queries[0]) != ".jsonl":
            return None
        if passages[0].parent == folder:  # the same corpus, packed or in another format
            passages = passages[:1]
        return cls(folder, passages, queries, judgments)

    @property
    def files(self) -> list[Path]:
        return [*self.passages, *self.queries, *self.judgments]

    def read(self, split: str | None, hints: Hints) -> Corpus:
        judgments_file = _of_split(self.judgments, split)
        if judgments_file is None:
            known = ", ".join(path.name for path in self.judgments) or "none"
            raise InputError(
                f"{self.path} has no qrels/{split or 'test'}.tsv. Its judgments: {known}.",
                Remedy("To use one of those, name its split with {option}.", "split"),
            )
        passages = _texts_by_id(self.passages, hints)
        queries = _texts_by_id([self._queries_file(split)], hints)
        grades: dict[str, dict[str, float]] = defaultdict(dict)
        for query, passage, grade in read_judgments(judgments_file, hints):
            grades[query][passage] = grade

        row_of = {passage: row for row, passage in enumerate(passages)}
        asked: dict[str, Judgments] = {}
        left_out: dict[str, int] = defaultdict(int)
        for query, by_passage in grades.items():
            relevant = {passage: grade for passage, grade in by_passage.items() if grade > 0}
            if query not in queries:
                left_out["that is judged but not among the queries"] += 1
            elif not queries[query]:
                left_out["with no text"] += 1
            elif not relevant:
                left_out["with no passage judged above 0"] += 1
            else:
                # Numeric ids also coincide by chance, so the text must be the query's too.
                is_passage = queries[query] in passages.get(query, "")
                asked[query] = Judgments(
                    {row_of[name]: grade for name, grade in relevant.items() if name in row_of},
                    tuple(grade for name, grade in relevant.items() if name not in row_of),
                    row_of[query] if is_passage else None,
                )
        if not any(judged.grades for judged in asked.values()):
            raise InputError(f"{judgments_file} judges no passage of the corpus for a query.")
        return Corpus(
            as_texts(list(passages.values()), "passages"),
            queries=as_texts([queries[query] for query in asked], "queries"),
            relevant=list(asked.values()),
            name=self.path.resolve().name,
            format=Format(f"a search folder, judged by {judgments_file.name}"),
            notices=_notices(list(asked.values()), left_out),
        )

    def _queries_file(self, split: str | None) -> Path:
        for_all = [path for path in self.queries if _stem(path) in ("queries", "topics")]
        if for_all or len(self.queries) == 1:
            return (for_all or self.queries)[0]
        if path := _of_split(self.queries, split):
            return path
        known = ", ".join(path.name for path in self.queries)
        raise InputError(
            f"{self.path} has several files of queries: {known}.",
            Remedy("Choose with {option}.", "split"),
        )


def is_passages_or_queries(path: Path) -> bool:
    path = path.absolute()
    for entry in (path, path.parent):  # it stands in the search folder, or in a subfolder
        if re.search("corpus|collection|queries|topic", entry.name):
            folder = SearchFolder.find(entry.parent)
            if folder and path in (*folder.passages, *folder.queries):
                return True
    return False


def open_texts(path: Path, hints: Hints) -> TableFile:
    """Passages or queries. With no header, a row is an id and a text."""
    hints = applicable(replace(hints, names=(*_IDS, *_TEXTS), is_table=True), path)
    file = open_table(path, hints)
    if isinstance(file, Delimited) and set(map(key, file.column_names)).isdisjoint(_TEXTS):
        file = open_table(path, replace(hints, header=False))
        if isinstance(file, Delimited) and len(file.column_names) == 2:
            file.names_by_role = {"id": ("1",), "text": ("2",)}
            return file
    file.names_by_role = {"id": _IDS, "title": ("title",), "text": _TEXTS}
    return file


def _files(folder: Path, file_name: str, subfolder_name: str) -> list[Path]:
    """Those with such a name, and then those in such a subfolder."""
    entries = sorted(folder.glob("[!.]*"))
    files = [path for path in entries if re.fullmatch(file_name, path.name) and path.is_file()]
    for entry in entries:
        if re.fullmatch(subfolder_name, entry.name):
            files += [path for path in sorted(entry.glob("[!.]*")) if path.is_file()]
    return files


def _stem(path: Path) -> str:
    return (path.with_suffix("") if is_packed(path) else path).stem


def _of_split(files: list[Path], split: str | None) -> Path | None:
    named = [path for path in files if (split or "test") in re.split("[-_.]", path.name)]
    if len(named) == 1:
        return named[0]
    return files[0] if len(files) == 1 and not split else None


def _texts_by_id(paths: list[Path], hints: Hints) -> dict[str, str]:
    texts: dict[str, str] = {}
    for path in paths:
        sheet = open_texts(path, hints).read()
        columns = {
            role: column
            for role, names in sheet.names_by_role.items()
            if (column := first_called(sheet.table, names))
        }
        if not columns.keys() >= {"id", "text"}:
            raise InputError(
                f"{path} needs the columns _id and text, and may have title. Its columns are: "
                f"{listed(sheet.table)}. Name them in a header, or as keys."
            )
        ids = map(label_name, sheet.table[columns["id"]].to_pylist())
        rows = zip(ids, titled_texts(sheet.table, columns).to_pylist(), strict=True)
        for number, (name, text) in enumerate(rows, 1):
            if name is None and not text.strip():
                continue
            if name is None or name.strip() in texts:
                raise InputError(f"{path}: entry {number} needs an id of its own.")
            texts[name.strip()] = text.strip()
    return texts


def _notices(asked: list[Judgments], left_out: dict[str, int]) -> tuple[str, ...]:
    notices = [f"{counted(count, 'query')} {why}: left out." for why, count in left_out.items()]
    if absent := sum(len(judged.absent) for judged in asked):
        notices.append(f"{counted(absent, 'judged passage')} not in the corpus: never found.")
    if passages := sum(judged.itself is not None for judged in asked):
        notices.append(f"{counted(passages, 'passage')} that is a query: never its own hit.")
    return tuple(notices)
