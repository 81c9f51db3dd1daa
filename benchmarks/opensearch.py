"""Against an OpenSearch that you have started: check our word files, and score its Bangla stemmer.

It writes two files into the server's config folder, from which alone the server reads them.
"""

import argparse
import json
import os
import runpy
from pathlib import Path
from urllib.request import Request, urlopen

import texts
from suspicious import texts_and_lemmas

import normeval_hf
from normeval_hf.text.words import WORD, Tokenizer

ENGINE_STEMMER = {"en": "porter2", "bn": "bengali"}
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
        tokens += [entry["token"] for entry in json.load(urlopen(request))["tokens"]]
    return tokens


def wrongly_marked(server, words, normalizer, language):
    """The engine's own stemmer must leave the kept words alone, and no others."""
    stemmer = {"type": "stemmer", "language": ENGINE_STEMMER[language]}
    marker = {"type": "keyword_marker", "keywords_path": "normeval-keywords.txt"}
    fold = Tokenizer(normeval_hf.Options()).fold
    kept = set(normalizer.kept)
    unstemmed = analyzed(server, words)
    stemmed = analyzed(server, words, stemmer)
    marked = analyzed(server, words, marker, stemmer)
    wrong = []
    for word, bare, stem, token in zip(words, unstemmed, stemmed, marked, strict=True):
        expected = bare if fold(word) in kept else stem
        if token != expected:
            wrong.append(word)
    return wrong


def wrongly_overridden(server, words, normalizer):
    """With the rules alone, the engine must give our forms."""
    rules = {"type": "stemmer_override", "rules_path": "normeval-rules.txt"}
    tokenizer = Tokenizer(normeval_hf.Options())
    forms = zip(words, analyzed(server, words, rules), normalizer.transform(words), strict=True)
    return [word for word, theirs, ours in forms if [theirs] != tokenizer.words(ours)]


def agrees(server, config, name, language):
    corpus = texts.corpus(name, language)
    tool = f"{texts.STEMMER[language]}+repair"
    report = normeval_hf.compare(corpus, tool, metrics="cr")
    normalizer = report.normalizer(tool)
    normalizer.save_keywords(config / "normeval-keywords.txt")
    report.save_table(tool, config / "normeval-rules.txt")
    words = sorted(
        {word for text in corpus["text"][:] for word in WORD.findall(text) if "," not in word}
    )
    mismatches = {
        "keyword_marker": wrongly_marked(server, words, normalizer, language),
        "stemmer_override": wrongly_overridden(server, words, normalizer),
    }
    for kind, wrong in mismatches.items():
        print(f"{name}, {kind}: {len(wrong)} of {len(words):,} spellings differ", *wrong[:5])
    return not any(mismatches.values())


def lucene_bengali(server):
    """The whole analyzer, with its stop words, and its stemmer alone."""

    def analyze(text, **how):
        body = json.dumps({"text": text, **how}).encode()
        request = Request(f"{server}/_analyze", body, {"Content-Type": "application/json"})
        return " ".join(entry["token"] for entry in json.load(urlopen(request))["tokens"])

    stemmer = {"type": "stemmer", "language": "bengali"}
    filters = [
        "lowercase",
        "decimal_digit",
        "indic_normalization",
        "bengali_normalization",
        stemmer,
    ]
    return {
        "Lucene's `bengali` analyzer": lambda document: analyze(document, analyzer="bengali"),
        "the same without stop words": lambda document: analyze(
            document, tokenizer="standard", filter=filters
        ),
    }


def score_bangla(server):
    os.environ["OPENSEARCH_URL"] = server
    example = Path(__file__).parents[1] / "examples" / "search_opensearch.py"
    search = runpy.run_path(str(example))["search"]
    tools = lucene_bengali(server) | {
        name: name for name in ("bangla-light", "stopwords+bangla-light")
    }
    rows, lemmas = texts_and_lemmas("bangla_lemmas", "bn")

    def scores(corpus, metric, **options):
        return normeval_hf.compare(corpus, tools, language="bn", metrics=metric, **options).results

    searched = scores(texts.corpus("tydiqa_goldp", "bn"), "retrieval", retriever=search)
    classified = scores(texts.corpus("sib200", "bn"), "mpd", representation="tfidf")
    gold = scores(rows, "paice", lemmas=lemmas)
    first = next(iter(tools))
    print("| normalizer | tydiqa_goldp, nDCG@10 | sib200, macro-F1 | bangla_lemmas, pairwise F1 |")
    print("|:--|--:|--:|--:|")
    unchanged = searched[first]["retrieval_original"], classified[first]["mpd_original"], 0
    print("| unchanged text |", *(f"{score:.3f} |" for score in unchanged))
    for name in tools:
        row = searched[name]["retrieval_normalized"], classified[name]["mpd_normalized"]
        print(f"| {name} |", *(f"{score:.3f} |" for score in (*row, gold[name]["paice_f1"])))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="such as http://127.0.0.1:9200")
    parser.add_argument("config", type=Path, help="its config folder")
    arguments = parser.parse_args()
    english = agrees(arguments.server, arguments.config, "banking77", "en")
    bangla = agrees(arguments.server, arguments.config, "bangla_sentiment", "bn")
    score_bangla(arguments.server)
    raise SystemExit(not (english and bangla))
