"""Check the keyword_marker and stemmer_override files against an OpenSearch that you have started.

It writes two files into the server's config folder, from which alone the server reads them.
"""

import argparse
import json
from pathlib import Path
from urllib.request import Request, urlopen

import texts

import normeval_hf
from normeval_hf.text.words import WORD, Tokenizer

INVISIBLE = {"type": "pattern_replace", "pattern": r"\p{Cf}", "replacement": ""}


def analyzed(server, words, *filters):
    tokens = []
    for start in range(0, len(words), 2000):
        body = {
            "char_filter": [INVISIBLE],
            "tokenizer": "whitespace",
            "filter": ["lowercase", *filters],
            "text": " ".join(words[start : start + 2000]),
        }
        request = Request(
            f"{server}/_analyze", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        tokens += [one["token"] for one in json.load(urlopen(request))["tokens"]]
    return tokens


def mismatches(server, config, name, language):
    corpus, tool = texts.corpus(name, language), f"{texts.STEMMER[language]}+repair"
    report = normeval_hf.compare(corpus, tool, metrics="cr")
    step, tokenizer = report.normalizer(tool), Tokenizer(normeval_hf.Options())
    fold = tokenizer.fold
    step.save_keywords(config / "normeval-keywords.txt")
    report.save_table(tool, config / "normeval-rules.txt")
    words = sorted(
        {word for text in corpus["text"][:] for word in WORD.findall(text) if "," not in word}
    )
    # The engine's own stemmer must leave the kept words alone, and no others.
    stemmer = {"type": "stemmer", "language": {"en": "porter2", "bn": "bengali"}[language]}
    marker = {"type": "keyword_marker", "keywords_path": "normeval-keywords.txt"}
    plain, kept = analyzed(server, words, stemmer), set(step.kept)
    expected = [
        bare if fold(word) in kept else stem
        for word, bare, stem in zip(words, analyzed(server, words), plain, strict=True)
    ]
    marked = analyzed(server, words, marker, stemmer)
    yield (
        "keyword_marker",
        len(words),
        [w for w, a, b in zip(words, marked, expected, strict=True) if a != b],
    )
    rules = {"type": "stemmer_override", "rules_path": "normeval-rules.txt"}
    forms = zip(words, analyzed(server, words, rules), step.transform(words), strict=True)
    yield (
        "stemmer_override",
        len(words),
        [word for word, theirs, ours in forms if [theirs] != tokenizer.words(ours)],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="such as http://127.0.0.1:9200")
    parser.add_argument("config", type=Path, help="its config folder")
    arguments, failed = parser.parse_args(), False
    for corpus in (("banking77", "en"), ("bangla_sentiment", "bn")):
        for kind, words, wrong in mismatches(arguments.server, arguments.config, *corpus):
            print(f"{corpus[0]}, {kind}: {len(wrong)} of {words:,} spellings differ", *wrong[:5])
            failed |= bool(wrong)
    raise SystemExit(failed)
