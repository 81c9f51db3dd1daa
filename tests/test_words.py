import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from conftest import words_in

from normeval_hf import Options
from normeval_hf.text import tokenized
from normeval_hf.text.lexicon import Lexicon
from normeval_hf.text.words import WORD, Tokenizer


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("আমরা বাংলাদেশের মানুষেরা", ["আমরা", "বাংলাদেশের", "মানুষেরা"]),
        ("ভালো। ভালো৷ ও", ["ভালো", "ভালো", "ও"]),
        ("I Don’t, 'quite' know-how", ["i", "don't", "quite", "know", "how"]),
        ("২.০ at 11:00, 1,000.", ["২.০", "at", "11:00", "1,000"]),
        ("see https://a.b/c?d www.x.org me@x.org @you ok", ["see", "ok"]),
        ("র\u200d্যাব ন\u09df", ["র্যাব", "ন\u09af\u09bc"]),
        ("hi👍🏽👨\u200d👩\u200d👧🇧🇩 # *", ["hi", "👍🏽", "👨👩👧", "🇧🇩"]),
        ("... !", []),
    ],
)
def test_words(text, words):
    assert words_in(text) == words


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
def test_batched_counts_equal_a_plain_count(tokenizer, monkeypatch):
    monkeypatch.setattr(tokenized, "BATCH_BYTES", 300)
    monkeypatch.setattr(tokenized, "_KEPT_WORDS", 200)
    draw = random.Random(0)
    pieces = [*"abA'’.,:@1২ কে\u09df\u200c\t\n\u00a0👍", " ", " ", "www.", "İ", "\u09c7\u09be"]
    texts = ["".join(draw.choices(pieces, k=draw.randrange(30))) for _ in range(500)]
    if tokenizer == "whitespace":
        rows = [text.split() for text in texts]
    else:
        fold = Tokenizer(Options()).fold
        rows = [[fold(word) for word in WORD.findall(text)] for text in texts]
    read = tokenized.TokenizedTexts(
        pa.chunked_array([texts[:77], texts[77:]]), Lexicon(Tokenizer(Options(tokenizer)))
    )
    counts = Counter(dict(zip(read.lexicon.words, read.counts, strict=True)))
    assert counts == Counter(word for row in rows for word in row)
    again = read.words_at(np.arange(500))
    assert [read.lexicon.spell(ids) for ids in np.split(again.ids, again.offsets[1:-1])] == rows
