"""Lines of text that seem to end in labels, which `apply` must not stem."""

import re
from collections import Counter

from normeval_hf.core.errors import InputError
from normeval_hf.core.messages import Remedy

# After a tab; after a mark with no space beside it, unlike in prose; or a tag in capitals.
_LAST_CELLS = (
    re.compile(r"\S *\t+([^\W\d][^\t]{0,40})$"),
    re.compile(r"\S[,;|]([^\W\d][^,;|]{0,40})$"),
    re.compile(r"^\S+(?: \S+){0,9} ([A-Z][A-Z_-]*)$"),
)
_LEAST_LINES = 10
_LEAST_SHARE = 0.1  # a file may be only partly labelled
_USES_OF_A_LABEL = 5  # on average


def refuse_labelled_lines(lines: list[str]) -> None:
    """They are too irregular to be read as a table, so the user is asked."""
    filled = list(filter(None, map(str.strip, lines)))
    for last_cell in _LAST_CELLS:
        labels = Counter(found[1] for line in filled if (found := last_cell.search(line)))
        are_many = labels.total() >= max(_LEAST_LINES, _LEAST_SHARE * len(filled))
        if are_many and 1 < len(labels) <= labels.total() / _USES_OF_A_LABEL:
            raise InputError(
                f"Many lines seem to end in a label, such as {next(iter(labels))!r}, which would "
                "be normalized too. If this is a table, save it as .csv or .tsv.",
                Remedy("If each whole line is text, give {option}.", "text_column", "text"),
            )
