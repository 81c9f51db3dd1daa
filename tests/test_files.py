import csv
import io
import json
import random

import openpyxl
import pandas as pd
import pytest

import normeval_hf
from normeval_hf import InputError
from normeval_hf.corpus.opening import open_corpus
from normeval_hf.corpus.readers import workbook
from normeval_hf.corpus.reading import Reading

ROWS = [
    ("The café was closed, sadly", "bad"),
    ('"Superb" is the word; truly', "good"),
    ("NA", "bad"),
    ("null", "good"),
    ("007", "bad"),
    ("Two lines\nin one cell", "good"),
]


def read(path, **reading):
    corpus = open_corpus(path, Reading(**reading), None)
    labels = (
        [corpus.labels.names[code] if code >= 0 else None for code in corpus.labels.codes]
        if corpus.labels
        else None
    )
    return corpus.texts.to_pylist(), labels


def delimited(rows, separator=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


def save_book(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


EXPECTED = tuple(map(list, zip(*ROWS, strict=True)))
TOPS = {
    "plain": [("text", "label")],
    "case and spaces": [(" TEXT ", "Label ")],
    "title": [("Reviews of March",), (), ("text", "label")],
    "padded title": [("Reviews", ""), ("Exported", "2026"), ("", ""), ("Review", "Sentiment")],
}


@pytest.mark.parametrize("top", TOPS.values(), ids=TOPS)
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")],
)
def test_delimited_files_as_people_save_them(tmp_path, top, separator, encoding, end):
    (tmp_path / "a.csv").write_bytes(
        delimited([*top, *ROWS, (), ("", "")], separator, end).encode(encoding)
    )
    stated = encoding if encoding == "cp1252" else None
    assert read(tmp_path / "a.csv", encoding=stated) == EXPECTED


def test_other_formats(tmp_path):
    frame = pd.DataFrame(ROWS, columns=["text", "label"])
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    frame.to_json(tmp_path / "a.json", orient="records")
    frame.to_csv(tmp_path / "indexed.tsv", sep="\t")
    frame.to_csv(tmp_path / "unicode.txt", sep="\t", index=False, encoding="utf-16")
    frame.to_csv(tmp_path / "headless.csv", index=False, header=False)
    save_book(
        tmp_path / "a.xlsx", Notes=[("Read me first",)], Data=[*TOPS["title"], *ROWS], Empty=[]
    )
    for path in tmp_path.iterdir():
        assert read(path, label_column="2" if path.stem == "headless" else None) == EXPECTED, (
            path.name
        )
    assert read(frame) == EXPECTED


@pytest.mark.parametrize(
    "texts",
    [
        ['"Open and never closed', "b c", "d e"],
        ['"Opens here', "b c", 'closes here"'],
        ['"Hi" she said', '5" nail', "d"],
    ],
)
def test_stray_quotes_in_tsv(tmp_path, texts):
    (tmp_path / "a.tsv").write_text("text\tlabel\n" + "".join(f"{text}\tx\n" for text in texts))
    assert read(tmp_path / "a.tsv")[0] == texts


def test_one_column_with_unquoted_commas(tmp_path):
    (tmp_path / "a.csv").write_text('text\nwell, well\nyes, it is\n"no, never"\n')
    assert read(tmp_path / "a.csv")[0] == ["well, well", "yes, it is", "no, never"]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["Good", "good ", " GOOD", "Good", "bad"], ["Good"] * 4 + ["bad"]),
        (["1", "1.0", "2", "NA", "", "01"], ["1", "1", "2", None, None, "01"]),
    ],
)
def test_spellings_of_a_label(tmp_path, cells, labels):
    (tmp_path / "a.csv").write_text(
        delimited([("text", "label"), *(("some words", cell) for cell in cells)])
    )
    assert read(tmp_path / "a.csv")[1] == labels


def test_rows_without_text_or_label_are_counted(tmp_path, sample, report_of):
    rows = [("text", "label"), *zip(sample[0][:60], sample[2], strict=False)]
    (tmp_path / "clean.csv").write_text(delimited(rows))
    (tmp_path / "gappy.csv").write_text(
        delimited([*rows[:9], (), (" ", 1), ("Zebras graze", ""), *rows[9:]])
    )
    clean, gappy = (
        report_of(tmp_path / name, "-n", "porter", "--metrics", "cr,mpd", "--repeats", 1)
        for name in ("clean.csv", "gappy.csv")
    )
    assert gappy["results"]["porter"]["mpd"] == clean["results"]["porter"]["mpd"]
    assert gappy["corpus"]["vocabulary"] == clean["corpus"]["vocabulary"] + 2
    assert (gappy["corpus"]["rows_without_text"], gappy["corpus"]["rows_without_label"]) == (2, 1)
    assert gappy["corpus"]["columns"] == {"text": "text", "label": "label"}
    assert gappy["notices"][:2] == [
        "2 rows without text: left out.",
        "1 row without a label: left out of MPD only.",
    ]


def test_the_sentiment_workbook_needs_no_column_names(data):
    corpus = open_corpus(data / "bangla_sentiment/Sentiment dataset.xlsx", Reading(), None)
    assert (corpus.columns, len(corpus.texts), corpus.labels.names) == (
        {"text": "Tense", "label": "Label"},
        9162,
        ("0", "1", "2"),
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.csv",
            "left,right\none two,three four\nfive six,seven eight\n",
            "text_column. The columns are: 'left', 'right'",
        ),
        ("a.csv", "text,label\nfine,x\nwell, well,x\n", "row 3 has 3 cells"),
        ("a.csv", 'text,label\nfine,x\n"open,x\nmore,y\n', "line 3 has a stray quote"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.csv", "", "no rows"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2"),
        ("a.xlsx", "not a zip", "as an .xlsx workbook"),
        ("a.parquet", "not parquet", "as Parquet"),
        ("a.conllu", "just words", "sentence 1"),
        ("a.xls", "", "Save a.xls as"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / name)


def test_sheets(tmp_path, monkeypatch):
    path = save_book(tmp_path / "a.xlsx", March=[("text",), ("one",)], April=[("text",), ("two",)])
    with pytest.raises(InputError, match=r"'March', 'April'.*with sheet"):
        read(path)
    assert read(path, sheet="april")[0] == ["two"]
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        read(path, sheet="april")


def test_parallel_files_stay_aligned_through_empty_lines(tmp_path, report_of):
    (tmp_path / "a.txt").write_bytes("the cats\r\n\r\nthe\r\nred\u2028dogs\r\n".encode())
    (tmp_path / "b.txt").write_text("cat\n\n\nred dog\n\n\n")
    report = report_of(tmp_path / "a.txt", "-n", f"file:{tmp_path}/b.txt", "--metrics", "anld")
    assert next(iter(report["results"].values()))["anld"] == (1 + 1 / 4 + 0 + 1 / 4) / 4


@pytest.mark.parametrize("copies", [1, 12])
@pytest.mark.parametrize("padding", [[], ["one more line"]])
def test_a_slipped_file_says_from_which_row(sample, copies, padding):
    texts, stems = sample[0] * copies, sample[1] * copies
    with pytest.raises(InputError, match="out of step from row 201 on"):
        normeval_hf.compare(texts, {"theirs": stems[:200] + stems[201:] + padding}, metrics="cr")


@pytest.mark.parametrize(
    "suffix", [".csv", ".tsv", ".txt", ".jsonl", ".json", ".conllu", ".xlsx", ".parquet"]
)
def test_damaged_files_give_a_corpus_or_an_input_error(tmp_path, suffix):
    path, frame = tmp_path / f"a{suffix}", pd.DataFrame(ROWS, columns=["text", "label"])
    if suffix in (".xlsx", ".parquet"):
        frame.to_excel(path) if suffix == ".xlsx" else frame.to_parquet(path)
    else:
        text = {
            ".jsonl": frame.to_json(orient="records", lines=True),
            ".json": json.dumps(frame.to_dict("records")),
            ".conllu": "# c\n1\tcats\tcat\t_\n2\tnap\tnap\t_\n\n1\tno\t_\t_\n",
        }.get(suffix, frame.to_csv(sep="," if suffix == ".csv" else "\t", index=False))
        path.write_text(text, "utf-8")
    draw, whole, outcomes = random.Random(0), path.read_bytes(), set()
    for trial in range(150):
        content = bytearray(whole)
        for _ in range(trial % 5):
            at = draw.randrange(len(content) + 1)
            content[at : at + draw.choice([0, 1, 1, 9, 200])] = draw.choice(
                [b"", b'"', b",", b"\t", b"\n", b"\r", b"\0", b"\xff", b"[", b"1", b"\\ud800"]
            )
        path.write_bytes(content)
        try:
            outcomes.add(len(read(path)[0]) > 0)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_rows_in_another_order_are_refused(sample):
    with pytest.raises(InputError, match="another order"):
        normeval_hf.compare(sample[0], {"theirs": sorted(sample[1])}, metrics="cr")
    frame = pd.DataFrame({"text": sample[0], "label": sample[2]})
    with pytest.raises(InputError, match="different orders"):
        normeval_hf.compare(frame.sample(frac=1, random_state=0), ["porter"], labels=frame["label"])


def test_labels_are_unified_however_they_arrive():
    texts, labels = ["a cat"] * 4, ["Pet", "pet ", "PET", "wild"]
    frame = pd.DataFrame({"text": texts, "label": pd.Categorical(labels)})
    for report in (
        normeval_hf.compare(frame, "porter", metrics="cr"),
        normeval_hf.compare(texts, "porter", labels=labels, metrics="cr"),
    ):
        assert report.to_dict()["corpus"]["classes"] == 2


def test_an_unusable_column_costs_only_its_own_metric():
    columns = {
        "text": ["cats"] * 30,
        "lemmas": [["cat"]] * 30,
        "rating": ["a", "b", "a;b"] * 10,
    }
    report = normeval_hf.compare(columns, "porter", metrics="cr,mpd")
    assert report.results["porter"]["cr"] == 1
    assert "several labels" in report.notices[0]


def test_a_table_under_another_suffix(tmp_path):
    (tmp_path / "a.dat").write_text(delimited([("text", "label"), *ROWS]), "utf-8")
    assert read(tmp_path / "a.dat") == EXPECTED
