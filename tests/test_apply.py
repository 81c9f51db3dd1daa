"""`apply` changes the text and nothing else, or refuses before it writes."""

import csv
import datetime
import decimal
import errno
import io
import json
import random
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from pyarrow import parquet
from test_files import read, save_book

from normeval_hf.core import writing
from normeval_hf.corpus.readers import delimited, json_rows, lines, workbook
from normeval_hf.corpus.readers import parquet as parquet_reader
from normeval_hf.shipping import files

# What `stopwords+snowball` makes of each piece, worked out by hand.
FORMS = {
    "cats": "cat", "running,": "run,", "the": "", "café": "café", "5€": "5€", "৳20": "৳20",
    '"dogs"': '"dog"', "jumped;": "jump;", "c\\d.": "c\\.", "nails|": "nail|", '5"': '5"',
}  # fmt: skip
OTHERS = ["007", "NA", "  lead", "trail ", '"Heroes"', "a,b;c", "cats running", "{'a': 1}", "", "é"]
SEEDS = range(6)


@pytest.fixture
def apply(command, tmp_path):
    def run(source, *more, steps="stopwords+snowball", suffix=None, status=0):
        target = tmp_path / f"out{suffix or source.suffix}"
        done = command("apply", steps, source, "--language", "en", "-o", target, *more)
        assert done[0] == status, done[2]
        assert target.exists() == (status == 0)
        assert not list(tmp_path.glob(".*.part"))
        return target, done[2]

    return run


@pytest.fixture(params=SEEDS)
def draw(request, monkeypatch):
    """Every second seed reads in blocks of a few rows."""
    if request.param % 2:
        for reader in (delimited, json_rows, lines, parquet_reader):
            monkeypatch.setattr(reader, "BLOCK_CHARACTERS", 90)
        monkeypatch.setattr(workbook, "_BLOCK_CELLS", 20)
        monkeypatch.setattr(files, "DECIDING_ROWS", 10)
    return random.Random(request.param)


def texts(draw, rows=40, more=()):
    """Each starts with a word that stays, and has what the normalizer must make of it."""
    forms = FORMS | dict(more)
    pairs = []
    for _ in range(rows):
        pieces = ["birds", *draw.choices(list(forms), k=draw.randrange(6))]
        stems = ["bird", *filter(None, map(forms.get, pieces[1:]))]
        pairs.append((" ".join(pieces), " ".join(stems)))
    return map(list, zip(*pairs, strict=True))


def test_csv_and_tsv_as_pandas_writes_them(apply, tmp_path, draw):
    before, after = texts(draw, more={"x\ncats": "x\ncat"})
    before[5] = after[5] = ""
    frame = pd.DataFrame({name: draw.choices([*OTHERS, "a\nb"], k=40) for name in "ab"})
    frame.insert(draw.randrange(3), "text", before)
    for separator, suffix in ((",", ".csv"), (";", ".csv"), ("\t", ".tsv"), ("\t", ".txt")):
        how = {"sep": separator, "encoding": draw.choice(["utf-8", "utf-8-sig", "utf-16"])}
        style = {
            "lineterminator": draw.choice(["\n", "\r\n"]),
            "quoting": draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        }
        frame.to_csv(tmp_path / f"a{suffix}", index=False, **how, **style)
        frame.assign(text=after).to_csv(tmp_path / "expected", index=False, **how, **style)
        target, _ = apply(tmp_path / f"a{suffix}")
        done = pd.read_csv(target, dtype=str, keep_default_na=False, **how)
        assert done.to_dict("list") == frame.assign(text=after).to_dict("list")
        assert target.read_bytes() == (tmp_path / "expected").read_bytes()


@pytest.mark.parametrize(
    ("name", "top", "row"),
    [
        ("a.txt", "", "{text}"),
        ("a.txt", "", "__label__cats __label__runs {text}"),
        ("a.txt", "", "{text} __label__cats"),
        ("a.tsv", "id\ttext\tnote\n", '"7\t{text}\t{other}'),
        ("a.dat", "", "running\t{text}\t1"),
    ],
)
def test_lines_and_unquoted_tables_differ_only_in_the_text(apply, tmp_path, draw, name, top, row):
    others, ends = draw.choices(OTHERS, k=40), [*draw.choices(["\n", "\r\n"], k=39), ""]

    def content(side):
        rows = zip(side, others, ends, strict=True)
        body = "".join(row.format(text=text, other=other) + end for text, other, end in rows)
        return (top + body).encode()

    before, after = texts(draw)
    (tmp_path / name).write_bytes(content(before))
    target, said = apply(tmp_path / name)
    assert target.read_bytes() == content(after)
    assert "40 of 40 cells" in said
    assert read(target)[0] == after


@pytest.mark.parametrize("suffix", [".jsonl", ".json"])
def test_json_differs_only_in_the_text(apply, tmp_path, draw, suffix):
    values = ["12345678901234567.89", "1.10", "NaN", "1e400", '{"text": "cats"}', '"cats"', "[ ]"]
    others, escapes = draw.choices(values, k=40), draw.choices([True, False], k=40)

    def content(side):
        rows = [
            f'{{"k":1, "other" :{other},"text":  {json.dumps(text, ensure_ascii=escape)},"k":2 }}'
            for text, other, escape in zip(side, others, escapes, strict=True)
        ]
        rows[3:3] = ['{"text": null}', "{}", '{"text": true}']
        return "\r\n\n".join(rows) if suffix == ".jsonl" else "[\n " + ",\n ".join(rows) + "]"

    before, after = texts(draw, more={"x\ncats": "x\ncat"})
    (tmp_path / f"a{suffix}").write_bytes(content(before).encode())
    target, _ = apply(tmp_path / f"a{suffix}", "--text-column", "text")
    assert target.read_bytes() == content(after).encode()


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_a_list_keeps_its_length(apply, tmp_path, draw, suffix):
    forms = FORMS | {"the cats ran": "cat ran", "": "", None: None}
    cells = [["cats", *draw.choices(list(forms), k=draw.randrange(6))] for _ in range(30)]
    cells[4:6] = [], None
    table = pa.table({"tokens": cells, "tags": [cell and [0] * len(cell) for cell in cells]})
    source = tmp_path / f"a{suffix}"
    if suffix == ".parquet":
        parquet.write_table(table, source)
        done = parquet.read_table(apply(source)[0]).to_pylist()
    else:
        source.write_text("\n".join(map(json.dumps, table.to_pylist())))
        done = list(map(json.loads, apply(source)[0].read_text("utf-8").split("\n")))
    assert [row["tokens"] for row in done] == [cell and [forms[w] for w in cell] for cell in cells]
    assert [row["tags"] for row in done] == table["tags"].to_pylist()
    assert read(source)[0][0].split() == " ".join(filter(None, cells[0])).split()


def test_parquet_keeps_its_other_columns_and_its_footer(apply, tmp_path, draw):
    before, after = texts(draw)
    before[7] = after[7] = None
    kind = draw.choice([pa.string(), pa.large_string(), pa.dictionary(pa.int8(), pa.string())])
    others = {
        "when": pa.array(range(40), pa.timestamp("ns", "Asia/Dhaka")),
        "price": pa.array([decimal.Decimal("1.10")] * 40),
        "size": pd.Categorical(draw.choices("sm", k=40), ["s", "m", "l"], ordered=True),
        "nested": [{"a": [row, None], "b": b"\xff"} for row in range(40)],
        "large": pa.array([2**64 - 1] * 40, pa.uint64()),
    }
    table = pa.table({"text": pa.array(before).cast(kind), **others})
    table = table.append_column("large", pa.array(range(40)))
    codec = draw.choice(["zstd", "gzip", "none", "lz4"])
    with parquet.ParquetWriter(tmp_path / "a.parquet", table.schema, compression=codec) as writer:
        writer.write_table(table, row_group_size=15)
        writer.add_key_value_metadata({"license": "CC0"})
    old, new = (
        parquet.ParquetFile(path)
        for path in (tmp_path / "a.parquet", apply(tmp_path / "a.parquet")[0])
    )
    assert new.read()["text"].to_pylist() == after
    assert new.read().remove_column(0).equals(old.read().remove_column(0))
    assert (new.schema, new.schema_arrow) == (old.schema, old.schema_arrow)
    assert new.metadata.metadata == old.metadata.metadata
    codecs = [file.metadata.row_group(0).column(3).compression for file in (old, new)]
    assert codecs[0] == codecs[1]


def test_int96_times_stay_or_are_refused(apply, tmp_path):
    far = pa.array([datetime.datetime(9999, 12, 31)], pa.timestamp("us"))
    fine = pa.array([1_600_000_000_123_456_789], pa.timestamp("ns"))

    def saved(**columns):
        table = pa.table({"text": ["cats"], **columns})
        path = tmp_path / "a.parquet"
        parquet.write_table(table, path, use_deprecated_int96_timestamps=True, store_schema=False)
        return path

    assert "nanoseconds" in apply(saved(far=far, fine=fine), status=2)[1]
    for times in (far, fine):
        target, _ = apply(saved(when=times))
        done = parquet.read_table(target, coerce_int96_timestamp_unit=times.type.unit)
        assert done["when"].chunk(0) == times


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_parts(path, **changes):
    """Each keyword is a part's file name, and a function that changes its content."""
    old = parts(path)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in old.items():
            archive.writestr(name, changes.get(name.split("/")[-1][:-4], bytes)(content))
    return path


def test_a_workbook_differs_only_in_the_text(apply, tmp_path, draw):
    before, after = texts(draw)
    before[2:4] = after[2:4] = True, datetime.datetime(2026, 1, 2)
    rows = [
        (draw.choice(OTHERS), text, 1234567890123456789, f"=C{row}/7")
        for row, text in enumerate(before, 4)
    ]
    top = [("March",), (), ("note", "text", "n", "share")]
    source = save_book(tmp_path / "a.xlsx", Sums=[("=1+1",)], Data=top + rows)
    with_parts(
        source, sheet2=lambda xml: xml.replace(b"</f><v></v>", b"</f><v>0.30000000000000004</v>")
    )
    target, said = apply(source)
    old, new = (pd.read_excel(path, "Data", header=2, dtype=object) for path in (source, target))
    assert new["text"].tolist() == after
    assert new["share"].tolist() == [0.30000000000000004] * 40
    pd.testing.assert_frame_equal(new.drop(columns="text"), old.drop(columns="text"))
    differing = [name for name, content in parts(source).items() if parts(target)[name] != content]
    assert set(differing) <= {"xl/worksheets/sheet2.xml", "xl/sharedStrings.xml"}
    assert "38 of 38 cells" in said


def test_shared_strings_stay_for_other_cells_and_leave_no_old_text(apply, tmp_path):
    source = tmp_path / "a.xlsx"
    rows = {"text": ["cats running", "hidden zebras"], "note": ["cats running", "x"]}
    pd.DataFrame(rows).to_excel(source, index=False, engine="xlsxwriter")
    target, _ = apply(source)
    assert pd.read_excel(target).to_dict("list") == rows | {"text": ["cat run", "hidden zebra"]}
    assert b"zebras" in parts(source)["xl/sharedStrings.xml"]
    assert b"zebras" not in b"".join(parts(target).values())


def test_a_rich_text_keeps_its_fonts(apply, tmp_path):
    bold, italic = InlineFont(b=True), InlineFont(i=True)
    text = CellRichText(TextBlock(italic, "the "), "cats ", TextBlock(bold, "running"), " quickly")
    target, _ = apply(save_book(tmp_path / "a.xlsx", Data=[("text",), (text,)]))
    done = openpyxl.load_workbook(target, rich_text=True)["Data"]["A2"].value
    assert done == CellRichText("cat ", TextBlock(bold, "run"), " quick")


def test_a_formula_in_the_text_is_refused_with_a_way_out(apply, tmp_path):
    source = save_book(tmp_path / "a.xlsx", Data=[("text", "n"), ('="cats"', -1), ("dogs", "'x")])

    def with_result(xml):
        return xml.replace(b'<c r="A2">', b'<c r="A2" t="str">').replace(b"<v></v>", b"<v>cats</v>")

    _, said = apply(with_parts(source, sheet1=with_result), status=2)
    assert "A2 would lose its formula" in said
    assert "out.csv" in said
    target, _ = apply(source, suffix=".csv")
    assert pd.read_csv(target).to_dict("list") == {"text": ["cat", "dog"], "n": ["-1", "'x"]}


def test_a_sheet_without_a_header_gets_none_as_csv(apply, tmp_path):
    source = save_book(tmp_path / "a.xlsx", Data=[("Cats ran.", 1), ("Dogs ran.", 0)])
    assert apply(source, suffix=".csv")[0].read_text("utf-8-sig") == "cat ran.,1\ndog ran.,0\n"


def test_a_treebank_is_written_only_as_csv(apply, tmp_path):
    (tmp_path / "a.conllu").write_text("1\tcats\tcats\t_\n2\tran\trun\t_\n")
    assert "out.csv" in apply(tmp_path / "a.conllu", status=2)[1]
    target, _ = apply(tmp_path / "a.conllu", suffix=".csv")
    assert pd.read_csv(target).to_dict("list") == {
        "text": ["cat ran"],
        "lemmas": ["cats run"],
        "upos": ["_ _"],
    }


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "text\ncats\nthe\ndogs\n", ["cat", "", "dog"]),
        ("a.csv", 'text,n\nthe "cats ran,1\ndogs,2\n', ['"cat ran', "dog"]),
        ("a.tsv", 'text\tn\nthe "cats ran\t1\ndogs\t2\n', [' "cat ran', "dog"]),
        ("a.csv", 'n,text\r\n1,"cats\r\ndogs"\r\n2,the\r\n', ["cat\r\ndog", ""]),
    ],
)
def test_an_erased_word_merges_and_loses_no_row(apply, tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content.encode())
    separator = "\t" if name == "a.tsv" else ","
    done = pd.read_csv(apply(tmp_path / name)[0], sep=separator, keep_default_na=False)
    assert done["text"].tolist() == expected


def test_the_encoding_stays(apply, tmp_path):
    source = tmp_path / "a.csv"
    source.write_bytes("text,name\r\ncats,Łukasz\r\n".encode("cp1250"))
    assert "--encoding" in apply(source, status=2)[1]
    (tmp_path / "t.tsv").write_text("cats\tবিড়াল\n", "utf-8")
    _, said = apply(source, "--encoding", "cp1250", steps=f"table:{tmp_path}/t.tsv", status=2)
    assert "cp1250 cannot hold" in said
    target, _ = apply(source, "--encoding", "cp1250")
    assert target.read_bytes() == "text,name\r\ncat,Łukasz\r\n".encode("cp1250")


def test_titles_and_queries_are_normalized_as_compare_scores_them(apply, tmp_path):
    (tmp_path / "queries.jsonl").write_text('{"_id": "q", "text": "cats"}')
    (tmp_path / "corpus.jsonl").write_text('{"_id": "dogs", "title": "cats", "text": "birds"}')
    assert read(tmp_path / "corpus.jsonl")[0] == ["cats birds"]
    done = json.loads(apply(tmp_path / "corpus.jsonl")[0].read_text())
    assert done == {"_id": "dogs", "title": "cat", "text": "bird"}
    (tmp_path / "corpus.jsonl").rename(tmp_path / "moved.jsonl")
    assert json.loads(apply(tmp_path / "moved.jsonl")[0].read_text()) == done
    (tmp_path / "a.jsonl").write_text('{"title": "cats", "text": "birds", "queries": ["dogs"]}')
    done = json.loads(apply(tmp_path / "a.jsonl")[0].read_text())
    assert done == {"title": "cats", "text": "bird", "queries": ["dog"]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "ছেলেরা মাঠে খেলছে\n", "Bengali script"),
        ("a.txt", "cats\n" + "x" * 100_001, "limit of 100,000 characters"),
        ("a.txt", "\n今天的天气非常好我们去公园\n", "row 2"),
        ("a.txt", "?!\n", "no words"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.csv", "text" + ",x" * 2000 + "\ncats\n", "2,000 columns"),
        ("a.csv", "text,label\ncats,a\nwell, well,b\n", "row 3 has 3 cells"),
        ("a.jsonl", '{"text": [{"content": "cats"}]}\n' * 2, "objects or mixed values"),
        ("a.jsonl", '{"text": "cats"}\n{"text": ["dogs"]}', "objects or mixed values"),
        ("a.jsonl", '{"text": [1, 2]}\n' * 2, "not text"),
        ("a.jsonl", '{"text": "cats", "o": "\\ud83d"}', "lone surrogate"),
        ("a.json", '[["cats", "a"]]', "neither an object nor a string"),
        ("a.json", '{"text": ["cats", "dogs"]}', "one object"),
        ("a.json", '{\n "version": "one two",\n "data": []\n}', "one object"),
        ("a.arff", "@data\n", "not read"),
    ],
    ids=lambda value: value[:12].encode().hex() if "\n" in value else None,
)
def test_apply_refuses_what_compare_refuses(apply, command, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content, "utf-8")
    _, said = apply(tmp_path / name, status=2)
    assert cause in said
    assert command("compare", tmp_path / name, "--language", "en", "--metrics", "cr")[2] == said


def test_a_late_key_cannot_change_the_text_unseen(apply, tmp_path, monkeypatch):
    monkeypatch.setattr(json_rows, "BLOCK_CHARACTERS", 1000)
    rows = [{"sentence": "cats"}] * 1200 + [{"text": "dogs"}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "same keys" in apply(tmp_path / "a.jsonl", status=2)[1]


def test_an_error_in_a_list_names_its_row(apply, tmp_path):
    (tmp_path / "f.py").write_text("def f(text): return None if text == 'end' else text")
    (tmp_path / "a.jsonl").write_text('{"text": ["a", "b", "c"]}\n{"text": ["end"]}')
    assert "row 2 " in apply(tmp_path / "a.jsonl", steps=f"python:{tmp_path}/f.py:f", status=2)[1]


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".jsonl", ".parquet", ".xlsx"])
def test_a_full_disk_is_a_failed_write(apply, tmp_path, monkeypatch, suffix):
    frame, source = pd.DataFrame({"text": ["cats"]}), tmp_path / f"a{suffix}"
    if suffix == ".jsonl":
        frame.to_json(source, orient="records", lines=True)
    else:
        {".parquet": frame.to_parquet, ".xlsx": frame.to_excel}.get(suffix, frame.to_csv)(source)

    class Full(io.BytesIO):
        def write(self, content):
            if content:
                raise OSError(errno.ENOSPC, "No space left on device")

    real = writing.Path.open
    monkeypatch.setattr(
        writing.Path,
        "open",
        lambda path, mode="r", **how: Full() if mode == "xb" else real(path, mode, **how),
    )
    _, said = apply(source, status=2)
    assert "Cannot write" in said
    assert "No space" in said


def applied_text(command, tmp_path, content, *options):
    source, target = tmp_path / "in.txt", tmp_path / "out.txt"
    source.write_text(content)
    status, _, err = command("apply", "porter", source, "-o", target, "--language=en", *options)
    return target.read_text() if status == 0 else err


@pytest.mark.parametrize(
    "lines",
    [
        [f"cats ran {n};Very {mood}" for n in range(9) for mood in ("Positive", "Negative")],
        [f"cats ran {n},{labels}" for n in range(9) for labels in ("Toxic", "Toxic,Insulting")],
        [f"cats ran {n}{label}" for n in range(9) for label in ("", "", "", "\tYes", "\tNo")],
        [f"cats{n} cat{n} {tag}" for n in range(9) for tag in ("NOUN", "VERB")],
    ],
)
def test_labels_at_the_ends_of_plain_lines_are_never_stemmed_unasked(command, tmp_path, lines):
    assert "seem to end in a label" in applied_text(command, tmp_path, "\n".join(lines))
    whole = applied_text(command, tmp_path, "\n".join(lines), "--text-column=text")
    assert whole.startswith("cat")


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ('[\n {\n  "text": "cats",\n  "Label": "Positive"\n }\n]', []),
        ("-DOCSTART- -X- O\n\ncats NNS B-LOC\nran VBD O\n", ["--text-column=1"]),
        ("# sent_id = 1\n" + "cats NNS B-NP B-LOC\nran VBD B-VP O\n\n" * 20, ["--text-column=1"]),
    ],
)
def test_json_and_conll_in_a_text_file_keep_all_but_their_words(
    command, tmp_path, content, options
):
    assert applied_text(command, tmp_path, content, *options) == content.replace("cats", "cat")
