"""SQLite's full-text search (FTS5) as the retriever.

normeval-hf compare cranfield -n snowball --retriever python:examples/search_sqlite.py:search
"""

import sqlite3
from contextlib import closing

# Without M*, SQLite cuts Bangla and Hindi words at their vowel signs.
TOKENIZER = "unicode61 categories 'L* N* Co M*'"
DEPTH = 100


def search(passages: list[str], queries: list[str]) -> list[list[int]]:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f'CREATE VIRTUAL TABLE passages USING fts5(text, tokenize="{TOKENIZER}")')
        database.executemany("INSERT INTO passages(rowid, text) VALUES (?, ?)", enumerate(passages))
        return [ranking(database, query) for query in queries]


def ranking(database: sqlite3.Connection, query: str) -> list[int]:
    # In quotes, a word is never read as an operator.
    words = [f'"{word}"' for word in query.replace('"', " ").split()]
    if not words:
        return []
    hits = database.execute(
        "SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ?",
        (" OR ".join(words), DEPTH),
    )
    return [number for (number,) in hits]
