"""Files as the field publishes them, and the report's account of how they were read."""

import csv
import json
import tracemalloc

import pandas as pd
import pytest
from test_files import delimited, read, save_book

from normeval_hf import InputError, Report, compare
from normeval_hf.corpus.opening import open_corpus
from normeval_hf.corpus.reading import Reading

TEXTS = ["The soup was cold.", "Kind staff, fair prices.", "No seats left.", "We loved the pie."]
LABELS = ["1", "0", "1", "0"]


def saved(folder, name, content):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def facts(source, **how):
    return compare(source, "porter", metrics="cr", **how).to_dict()["corpus"]


@pytest.mark.parametrize("sign", "€৳éŁ")
@pytest.mark.parametrize("rows", [1, 300])
def test_utf_8_with_one_sign_is_utf_8(tmp_path, sign, rows):
    texts = ["cats running"] * rows + [f"it cost 5{sign}"]
    assert read(saved(tmp_path, "a.txt", "\n".join(texts)))[0] == texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_says_the_encoding(tmp_path, encoding):
    path = saved(tmp_path, "a.csv", "\ufefftext\nবই café\n".encode(encoding))
    assert read(path)[0] == read(path, encoding="cp1252")[0] == ["বই café"]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16-le"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt", "folder/a.txt"])
def test_another_encoding_must_be_named(tmp_path, name, encoding):
    text = "Łukasz naps." if encoding == "cp1250" else "Luke naps."
    saved(tmp_path, name, f"{text}\n".encode(encoding))
    source = tmp_path / name.partition("/")[0]
    with pytest.raises(InputError, match="encoding="):
        read(source)
    assert read(source, encoding=encoding)[0] == [text]
    for wrong in ("cp-none", "base64", 5):
        with pytest.raises(InputError, match="Unknown encoding"):
            read(source, encoding=wrong)


def test_the_encoding_holds_for_the_test_set_and_ready_made_output(tmp_path):
    rows = "text,label\ncafés nap,a\ndogs nap,b\n".encode("cp1252")
    train, test = saved(tmp_path, "a.csv", rows), saved(tmp_path, "b.csv", rows)
    assert facts(train, encoding="cp1252", test_set=test)["test_rows_in_training"] == 2
    report = compare(train, {"same": f"file:{test}"}, metrics="anld", encoding="cp1252")
    assert report.results["same"]["anld"] == 0


@pytest.mark.parametrize("name", ["SMSCollection", "a.txt", "a.data", "a.csv"])
@pytest.mark.parametrize("row", ["{text}\t{label}", "{label}\t{text}", "r{n}\t{text}\t{label}"])
def test_tabs_make_a_table_whatever_the_suffix(tmp_path, name, row):
    rows = enumerate(zip(TEXTS, LABELS, strict=True))
    content = "".join(row.format(n=n, text=text, label=label) + "\r\n" for n, (text, label) in rows)
    assert read(saved(tmp_path, name, content)) == (TEXTS, LABELS)


@pytest.mark.parametrize(
    "texts",
    [
        ["\tIndented prose.", "\tMore of it.", "Not indented."],
        ["One\ttab in a text", "and none", "here"],
        ["Hello, class", "we begin now", "and end soon"],
    ],
)
def test_other_text_is_lines(tmp_path, texts):
    assert read(saved(tmp_path, "a.txt", "\n".join(texts))) == (texts, None)


@pytest.mark.parametrize("row", ["{};{}", "{1};{0}", '{{"text": "{}", "label": "{}"}}'])
def test_other_tables_named_as_text(tmp_path, row):
    assert read(
        saved(tmp_path, "a.txt", "\n".join(map(row.format, TEXTS, LABELS, strict=False)))
    ) == (
        TEXTS,
        LABELS,
    )


def test_a_columns_number_says_that_a_text_file_is_a_table(tmp_path):
    path = saved(tmp_path, "a.txt", "\n".join(map("{}; {}".format, TEXTS, LABELS, strict=False)))
    assert facts(path)["first_row"] == {"text": "The soup was cold.; 1"}
    assert read(path, text_column=1) == (TEXTS, LABELS)


def test_conll_with_spaces(tmp_path, command):
    path = saved(tmp_path, "a.txt", 'The DT O\ncats NNS B-PET\n" " O\n\n' * 9)
    with pytest.raises(InputError, match=r"1 \(“The”\), 2 \(“DT”\)"):
        read(path)
    how = [path, "--text-column", 1, "--language", "en", "-o", tmp_path / "b.txt"]
    status, _, error = command("apply", "stopwords", *how)
    assert (status, "must be one word" in error) == (2, True)
    assert command("apply", "snowball", *how)[0] == 0
    assert (tmp_path / "b.txt").read_text() == 'the DT O\ncat NNS B-PET\n" " O\n\n' * 9


def test_the_row_names_that_r_writes(tmp_path):
    rows = [f'"{n}"\t"{text}"\t"{n % 2}"' for n, text in enumerate(TEXTS, 1)]
    assert read(saved(tmp_path, "a.tsv", "\n".join(['"text"\t"label"', *rows]))) == (TEXTS, LABELS)


def test_labels_from_formulas_that_were_never_computed(tmp_path):
    rows = [("text", "stars", "label"), *((text, 5, "=1+1") for text in TEXTS)]
    report = compare(save_book(tmp_path / "a.xlsx", Data=rows), "porter", metrics="cr")
    assert report.summary.corpus.columns["label"] == "label"
    assert any("does not compute formulas" in notice for notice in report.notices)


def test_a_slipped_row_of_a_table_without_a_header_is_named(tmp_path):
    rows = [f"some text\t{row % 2}" for row in range(9)]
    with pytest.raises(InputError, match="row 10 has 3 cells"):
        read(saved(tmp_path, "a.txt", "\n".join([*rows, "a\ttab\t1"])))
    short = compare(saved(tmp_path, "a.txt", "\n".join([*rows, "cut"])), "porter", metrics="cr")
    assert any("fewer than 2 cells, first in row 10" in notice for notice in short.notices)


@pytest.mark.parametrize("row", ["__label__{1} {0}", "{0} __label__{1}", "__label__{1}\t{0}"])
def test_fasttext_lines(tmp_path, row):
    content = "\n".join(map(row.format, TEXTS, LABELS, strict=False))
    assert read(saved(tmp_path, "a.train", content)) == (TEXTS, LABELS)
    assert facts(tmp_path / "a.train", test_set=tmp_path / "a.train")["classes"] == 2
    with pytest.raises(InputError, match="line 5 has a label inside its text"):
        read(saved(tmp_path, "a.train", f"{content}\nsome __label__1 text"))


def test_words_and_their_lemmas_need_no_header(tmp_path):
    path = saved(tmp_path, "a.txt", "cats\tcat\nnap\tnap\n\nwent\tgo\nnaps\tnap\n")
    corpus = open_corpus(path, Reading(), None)
    assert corpus.texts.to_pylist() == ["cats nap", "went naps"]
    assert corpus.lemmas.to_pylist() == ["cat nap", "go nap"]
    for others in ("cats\tNOUN\nnap\tVERB\ndogs\tNOUN\n", "cat\tcats\nnap\tnaps\nnap\tnapped\n"):
        with pytest.raises(InputError, match="Which column is the text"):
            read(saved(tmp_path, "a.txt", others))


@pytest.mark.parametrize("header", [[], [("kind", "headline", "story")]])
def test_a_columns_number_never_moves_the_header(tmp_path, header):
    rows = [(kind, "Some short headline", text) for kind, text in zip("3123", TEXTS, strict=True)]
    path = saved(tmp_path, "a.csv", delimited(header + rows))
    assert read(path, text_column="3", label_column=1) == (TEXTS, list("3123"))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_header_by_its_row(tmp_path, report_of, suffix):
    top = [("Our queries", "March"), ("Sent by", "post"), ("Query", "Sort")]
    rows, path = [*top, *zip(TEXTS, "abcd", strict=True)], tmp_path / f"a{suffix}"
    save_book(path, Data=rows) if suffix == ".xlsx" else path.write_text(delimited(rows))
    assert read(path, header=3)[0] == TEXTS
    corpus = report_of("--header", 3, path, "-n", "porter", "--metrics", "cr")["corpus"]
    assert (corpus["rows"], corpus["format"]["header"]) == (4, 3)
    assert report_of("--header", path, "-n", "porter", "--metrics", "cr")["corpus"]["rows"] == 6
    for wrong, cause in ((0, "counted from 1"), ("yes", "counted from 1"), (99, "is empty")):
        with pytest.raises(InputError, match=cause):
            read(path, header=wrong)


@pytest.mark.parametrize(
    "top",
    [
        [("Our queries", "March"), (), ("Query", "Sort")],
        [("Query", "Sort"), ()],
        [("# exported in March",), ("Query", "Sort")],
    ],
)
def test_a_title_as_wide_as_the_table(tmp_path, top):
    path = saved(tmp_path, "a.csv", delimited([*top, *zip(TEXTS, "abab", strict=True)]))
    assert list(filter(None, read(path)[0])) == TEXTS


def test_a_repeated_header_and_a_first_row_without_a_label(tmp_path):
    rows = [("text", "label"), *zip(TEXTS, LABELS, strict=True)]
    assert facts(saved(tmp_path, "a.csv", delimited(rows * 2)))["classes"] == 2
    path = saved(tmp_path, "a.csv", delimited([("Nobody came.", ""), *rows[1:]]))
    assert read(path) == (["Nobody came.", *TEXTS], [None, *LABELS])


def test_a_text_of_several_lines_with_commas_is_no_stray_quote(tmp_path):
    texts = [*TEXTS, "It cost 1,000\nand broke", "Hello, world\nbye"]
    path = saved(
        tmp_path, "a.csv", delimited([("text", "label"), *zip(texts, "101010", strict=True)])
    )
    assert read(path)[0] == texts


def test_every_format_of_a_report_shows_the_reading(tmp_path, command):
    path = saved(tmp_path, "a.csv", "text;label\n\n<b>cats</b>\x1b nap;pets\ndogs;wild\n")
    report = compare(path, "porter", metrics="cr")
    corpus = Report.from_dict(report.to_dict()).to_dict()["corpus"]
    assert corpus["format"] == {"name": "CSV", "encoding": "UTF-8", "separator": ";", "header": 1}
    assert corpus["first_row"] == {"text": "<b>cats</b>\x1b nap", "label": "pets"}
    for format in ("table", "html", "markdown", "csv", "latex"):
        _, *shown = command("compare", path, "-n", "porter", "--metrics", "cr", "--format", format)
        text = " ".join(" ".join(shown).split())
        assert "Read as CSV (UTF-8, semicolons, header in row 1)" in text
        assert "label “pets”" in text
        assert ("<b>cats" if format in ("html", "markdown") else "\x1b") not in text


def test_failures_are_named_beside_csv_output(tmp_path, command):
    path, how = saved(tmp_path, "a.txt", "cats"), ["--metrics", "cr", "--format", "csv"]
    status, out, error = command("compare", path, "-n", "porter", "-n", "python:builtins.len", *how)
    assert (status, len(out.splitlines())) == (1, 2)
    assert "python:builtins.len failed" in error
    status, _, error = command("compare", path, tmp_path / "gone.txt", "-n", "porter", *how)
    assert (status, "gone.txt failed" in error) == (1, True)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["Home & Garden", "Home & Kitchen", "Garden", "Kitchen"], 4),
        (["A/B", "A/C", "B/C", "Toys, Games"], 4),
        ([["a"], ["b"], ["a"], []], 2),
        (["1", "1,2", "2", "1,3"], None),
    ],
)
def test_several_labels_are_not_counted_as_classes(labels, classes):
    report = compare({"text": TEXTS, "label": labels}, "porter", metrics="cr")
    assert report.summary.corpus.classes == classes
    assert any("several labels" in notice for notice in report.notices) == (classes is None)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (lambda n: {"text": "cats", f"k{n}": 1}, "over the limit of 2,000 columns"),
        (lambda n: {"text": "cats", f"k{n % 1900}": 1}, "leave out over 99%"),
        (lambda n: {"text": "cats", "meta": {f"k{n}": 1}}, None),
    ],
)
def test_new_keys_take_no_square_of_memory(tmp_path, row, cause):
    path = saved(tmp_path, "a.jsonl", "\n".join(json.dumps(row(n)) for n in range(12_000)))
    tracemalloc.start()
    try:
        if cause:
            with pytest.raises(InputError, match=cause):
                read(path)
        else:
            assert open_corpus(path, Reading(), None).table.nbytes < 5e6
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


PASSAGES = {"1": "cats chase mice", "2": "dogs bury bones", "3": "birds build nests"}
QUERIES = {"7": "cat", "8": "buried", "9": "nests"}
JUDGED = [("7", "1", 1), ("8", "2", 2), ("9", "3", 1), ("9", "1", 0)]


def search_file(folder, name, columns, rows):
    path, frame = saved(folder, name, ""), pd.DataFrame(list(rows), columns=columns)
    if name.endswith(".parquet"):
        frame.to_parquet(path)
    elif ".jsonl" in name:
        frame.to_json(path, orient="records", lines=True)
    else:
        frame.to_csv(path, sep="\t", index=False, header=columns is not None)


@pytest.mark.parametrize(
    ("passages", "queries", "judgments"),
    [
        (
            ("corpus.jsonl", ["id", "text"]),
            ("queries.jsonl", ["id", "text"]),
            ("qrels/test.jsonl", ["query-id", "corpus-id", "score"]),
        ),
        (
            ("miracl-corpus-v1-bn/docs-0.jsonl.gz", ["docid", "text"]),
            ("topics/topics.v1-bn-test.tsv", None),
            ("qrels/qrels.v1-bn-test.tsv", None),
        ),
        (("collection.tsv", None), ("queries.tsv", ["qid", "query"]), ("qrels.tsv", None)),
        (
            ("corpus/part-0.parquet", ["_id", "contents"]),
            ("queries/part-0.parquet", ["_id", "text"]),
            ("qrels/test-0.parquet", ["qid", "docid", "relevance"]),
        ),
    ],
)
def test_search_folders(tmp_path, passages, queries, judgments):
    search_file(tmp_path, *passages, PASSAGES.items())
    search_file(tmp_path, *queries, QUERIES.items())
    search_file(tmp_path, *judgments, JUDGED)
    corpus = open_corpus(tmp_path, Reading(), None)
    assert corpus.texts.to_pylist() == list(PASSAGES.values())
    assert corpus.queries.to_pylist() == list(QUERIES.values())
    assert [judged.grades for judged in corpus.relevant] == [{0: 1}, {1: 2}, {2: 1}]


def test_queries_that_cannot_be_scored_are_counted(tmp_path):
    search_file(tmp_path, "corpus.jsonl", ["_id", "text"], PASSAGES.items())
    queries = QUERIES | {"empty": "", "unanswered": "fish"}
    search_file(tmp_path, "queries.jsonl", ["_id", "text"], queries.items())
    judged = [*JUDGED, ("empty", "1", 1), ("unanswered", "1", 0), ("gone", "1", 1)]
    lines = [
        "# round 1",
        "# 7 0 2 1",
        *(f"{query} Q0 {doc} {grade}" for query, doc, grade in judged),
    ]
    saved(tmp_path, "qrels.txt", "\n".join(lines))
    corpus = open_corpus(tmp_path, Reading(), None)
    assert len(corpus.queries) == 3
    assert corpus.notices == (
        "1 query with no text: left out.",
        "1 query with no passage judged above 0: left out.",
        "1 query that is judged but not among the queries: left out.",
    )


def test_vader_goemotions_and_bangla_lemmas_as_published(data):
    def columns(name, quoting=csv.QUOTE_NONE):
        how = {"header": None, "dtype": str, "keep_default_na": False, "quoting": quoting}
        return [cells.tolist() for _, cells in pd.read_csv(data / name, sep="\t", **how).items()]

    _, ratings, reviews = columns("vader/amazon.txt")
    assert read(data / "vader/amazon.txt") == (reviews, ratings)
    comments, emotions, _ = columns("goemotions/dev.tsv", csv.QUOTE_MINIMAL)
    assert read(data / "goemotions/dev.tsv") == (comments, emotions)
    words, lemmas = columns("bangla_lemmas/train.txt")
    corpus = open_corpus(data / "bangla_lemmas/train.txt", Reading(), None)
    assert " ".join(corpus.texts.to_pylist()) == " ".join(words)
    assert " ".join(corpus.lemmas.to_pylist()) == " ".join(lemmas)


@pytest.mark.parametrize("mark", ";,|")
def test_a_label_at_the_end_of_each_line_is_not_normalized(tmp_path, command, mark):
    lines = [
        f"the cats ran {row} miles{mark}{('positive', 'negative')[row % 2]}" for row in range(8)
    ]
    path = saved(tmp_path, "a.txt", "\n".join(lines))
    command("apply", "porter", path, "-o", tmp_path / "b.txt")
    expected = [line.replace("cats", "cat").replace("miles", "mile") for line in lines]
    assert (tmp_path / "b.txt").read_text().splitlines() == expected


def test_a_bar_that_ends_bangla_sentences_is_text(tmp_path):
    path = saved(tmp_path, "a.txt", "আমি ভাত খাই| তুমি যাও|\nসে বই পড়ে| আমি লিখি|\n")
    assert compare(path, "none", metrics="cr").summary.corpus.format.name == "lines of text"


@pytest.mark.parametrize(
    "option",
    [("--folds", 1), ("--max-rows", 0), ("--header", 0), ("--baseline", "zz"), ("--beta", 0)],
)
def test_the_command_names_a_bad_option_as_it_was_given(tmp_path, command, option):
    path = saved(tmp_path, "a.csv", "text\ncats\n")
    status, _, error = command("compare", path, "-n", "porter", "--metrics", "cr", *option)
    assert status == 2
    assert f"{option[0]} " in error


@pytest.mark.parametrize("lines", [1, 2])
def test_a_document_with_a_column_name_between_commas_is_text(tmp_path, lines):
    line = 'the phone can show all kinds of pictures, text, "and" sound\n'
    corpus = compare(saved(tmp_path, "a.txt", line * lines), "none", metrics="cr").summary.corpus
    assert (corpus.format.name, corpus.rows) == ("lines of text", lines)
