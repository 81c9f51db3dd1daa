"""Tables of words and their forms: the first two columns, with or without a header."""

from pathlib import Path

from normeval_hf.core.errors import InputError
from normeval_hf.core.escaping import as_typed
from normeval_hf.corpus.headings import key
from normeval_hf.corpus.readers.decoding import open_text
from normeval_hf.corpus.readers.delimited import read_cells
from normeval_hf.corpus.readers.workbook import first_sheet

_WORD = ("word", "words", "token", "original", "inflected", "form")
_FORM = ("form", "lemma", "stem", "normalized", "root")


def read_word_table(path: Path) -> list[tuple[str, str]]:
    if path.suffix.lower() == ".xlsx":
        cells = [[*row, ""] for row in first_sheet(path)]
    else:
        with open_text(path) as file:
            cells = list(read_cells(file, path, _WORD))
    rows = [[as_typed(cell).strip() for cell in row] for row in cells if "".join(row).strip()]
    word, form = 0, 1
    for at, row in enumerate(rows[:5]):
        names = list(map(key, row))
        words, forms = ([names.index(n) for n in kind if n in names] for kind in (_WORD, _FORM))
        if words and (others := [column for column in forms if column != words[0]]):
            word, form, rows = words[0], others[0], rows[at + 1 :]
            break
    if not rows:
        raise InputError(f"{path} has no words.")
    for row in rows:
        if len(row) <= max(word, form):
            raise InputError(
                f"{path} needs a word and its form on each line, with a tab or a comma between "
                f"them, and has {row[0][:40]!r}."
            )
    return [(row[word], row[form]) for row in rows]
