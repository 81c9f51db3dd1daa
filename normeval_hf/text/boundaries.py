"""Refusing text whose words the tokenizer cannot find."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError, row_at
from normeval_hf.core.messages import Remedy
from normeval_hf.text.tokenized import TokenizedTexts

# Scripts written without spaces, and a mean "word" length that segmented text stays well below.
_UNSPACED = {
    "Chinese or Japanese": (r"[\p{Han}\p{Hiragana}\p{Katakana}]", 3.5),
    "Thai, Lao, Khmer or Burmese": (r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]", 9),
}
_SHARE = 0.2  # a few quoted phrases do no harm


def check_words(side: TokenizedTexts, rows: np.ndarray | None = None) -> None:
    """`rows` has each text's row in its file, where that is not its index."""
    counts = side.counts
    if not counts.any():
        raise InputError("The original texts have no words: every row is empty or punctuation.")
    if not side.lexicon.tokenizer.in_place:
        return
    words = pa.array(side.lexicon.words)
    letters = counts * side.lexicon.each(len)
    for name, (script, longest_mean) in _UNSPACED.items():
        in_script = pc.match_substring_regex(words, script).to_numpy(zero_copy_only=False)
        script_letters = letters[in_script].sum()
        is_common = script_letters > _SHARE * letters.sum()
        words_too_long = script_letters > longest_mean * counts[in_script].sum()
        if is_common and words_too_long:
            first = int(np.argmax(pc.match_substring_regex(side.texts, script).to_numpy()))
            row = first if rows is None else int(rows[first])
            raise InputError(
                f"The text is {name} with no word boundaries, as in {row_at(row)}. Put spaces "
                "between the words.",
                Remedy("In Python, {option} can also be a function that finds words.", "tokenizer"),
            )
