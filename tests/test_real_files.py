"""No row is lost or invented, and no label is made up."""

import gzip
import json
import subprocess
import sys

import datasets
import pytest
from conftest import score
from test_files import delimited, read

from normeval_hf import InputError, compare, normalize


def test_every_file_of_a_folder_is_read(tmp_path):
    for name in ("a.txt", "stress_test.txt", "train_times.txt", "dev-notes.txt"):
        (tmp_path / name).write_text(f"About {name}\n")
    (tmp_path / "README.md").write_text("Not data")
    assert len(read(tmp_path)[0]) == 4


def test_subfolders_give_labels(tmp_path):
    for name in ("train/spam/1", "train/spam/2", "train/ham/1", "test/ham/2"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.txt").write_text(f"{name}\nsecond line")
    assert read(tmp_path)[1] == ["ham", "ham", "spam", "spam"]
    assert read(tmp_path, split="train")[0][0] == "train/ham/1\nsecond line"


@pytest.mark.parametrize("gap", [1, 3, 140])
def test_two_stray_quotes_merge_no_rows(tmp_path, gap):
    rows = [f"review number {at},{'good' if at % 2 else 'bad'}" for at in range(200)]
    rows[30], rows[30 + gap] = '"' + rows[30], rows[30 + gap].replace(",", '",')
    (tmp_path / "a.csv").write_text("\n".join(["text,label", *rows]))
    with pytest.raises(InputError, match="stray quote in row 32"):
        read(tmp_path / "a.csv")


def test_headers(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("walking\nwalks\nwalk\n")
    assert read(path)[0] == ["walking", "walks", "walk"]
    assert read(path, header=True)[0] == ["walks", "walk"]
    path.write_text("text\nwalks\n")
    assert read(path, header=False)[0] == ["text", "walks"]
    rows = [(f"এই বইটি আমার {at} বার পড়া।", "ভালো" if at % 2 else "মন্দ") for at in range(20)]
    path.write_text(delimited([("পাঠকের লেখা পুরো মন্তব্য", "মনোভাব"), *rows]), "utf-8")
    assert read(path) == tuple(map(list, zip(*rows, strict=True)))


@pytest.mark.parametrize(
    "slip",
    [
        lambda rows: rows[:100] + rows[107:] + rows[:7],
        lambda rows: rows[:100] + rows[160:] + ["x"] * 60,
        lambda rows: rows[:150] + rows[300:450] + rows[150:300] + rows[450:],
    ],
)
def test_any_slip_or_swapped_shard_is_refused(sample, slip):
    with pytest.raises(InputError, match=r"out of step from row 1[05]1 on"):
        compare(sample[0], {"theirs": slip(sample[1])}, metrics="cr")


def test_blank_output_rows(sample):
    texts, stems, _ = sample
    with pytest.raises(InputError, match="blank for 9 rows with text, from row 451"):
        compare({"text": texts, "out": stems[:450] + [None] * 9}, "column:out", metrics="cr")
    report = compare(texts, {"it": [*stems[:9], "", *stems[10:]]}, metrics="cr")
    assert "it leaves 1 row blank, which counts as erased text." in report.notices


def test_a_row_without_text_is_out_of_every_metric():
    assert score("cr", ["cats cat", " "], ["cat cat", "stray words"])["cr"] == 2


def test_gz_and_standard_input(tmp_path):
    content = b"text,label\ncats nap,a\na cat,b\n"
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(content))
    assert read(tmp_path / "a.csv.gz") == (["cats nap", "a cat"], ["a", "b"])
    arguments = [
        "-m",
        "normeval_hf",
        "compare",
        "-",
        "-n",
        "porter",
        "--metrics",
        "cr",
        "--format",
        "json",
    ]
    done = subprocess.run([sys.executable, *arguments], input=content, capture_output=True)
    assert json.loads(done.stdout)["results"]["porter"]["cr"] == 4 / 3


def test_the_label_column():
    def used(given=None, **columns):
        table = {"text": ["some words"] * 20} | {k: v * 10 for k, v in columns.items()}
        report = compare(table, "porter", metrics="cr", label_column=given)
        guessed = any("Guessed" in notice for notice in report.notices)
        return report.to_dict()["corpus"]["columns"].get("label"), guessed

    assert used(split=["train", "test"]) == used(part=["train", "dev"]) == (None, False)
    assert used(fold=[0, 1], class_label=["a", "b"]) == ("class_label", True)
    assert used(label=["a", "b"]) == ("label", False)
    assert used(False, label=["a", "b"]) == used("none", label=["a", "b"]) == (None, False)


def test_minus_one_of_a_class_label_is_no_label():
    features = datasets.Features({"label": datasets.ClassLabel(names=["a", "b"])})
    labels = datasets.Dataset.from_dict({"label": [0, 1, -1]}, features)["label"]
    facts = compare(["x y"] * 3, "porter", labels=labels, metrics="cr").to_dict()["corpus"]
    assert (facts["classes"], facts["rows_without_label"]) == (2, 1)


def test_labels_in_the_module(sample):
    texts, stems = sample[0][:60], sample[1][:60]

    def mpd(labels, **more):
        return score("mpd", texts, stems, labels=labels, folds=3, repeats=1, **more)["mpd_original"]

    with pytest.raises(InputError, match="several labels, such as 'art; law'"):
        mpd(["art", "law", "art; law"] * 20)
    with pytest.warns(UserWarning, match="Read as one label"):
        assert mpd(["Art", "law", "art ", "law"] * 15) == mpd(["Art", "law"] * 30)
    texts[0] = texts[59]
    with pytest.warns(UserWarning, match="only the given groups"):
        assert 0 <= mpd([0, 1] * 30, groups=[row // 20 for row in range(60)]) <= 1


@pytest.mark.filterwarnings("ignore:.*took the first")
@pytest.mark.parametrize(
    ("content", "order"),
    [
        ("# our rules\nswam, swum => swim\nfeet => foot  # irregular\n", ""),
        ("swim\tswam\nfoot\tfeet\n", ":form,word"),
        ("swam\tVERB\tswim\nfeet\tNOUN\tfoot\n", ""),
        ("swam\tswim\nfeet\tfoot\nfeet\tfeat\n", ""),
        ("swam,swim\nword,form\nfeet,foot\n", ""),
    ],
)
def test_word_tables_as_users_have_them(tmp_path, content, order):
    (tmp_path / "t.txt").write_text(content)
    assert normalize(["feet swam"], f"table:{tmp_path}/t.txt{order}") == ["foot swim"]


def test_a_doubtful_word_table_asks_or_counts(tmp_path):
    (tmp_path / "t.tsv").write_text("swim\tswam\nfoot\tfeet\n")
    with pytest.raises(InputError, match="lemma first"):
        normalize(["feet"], f"table:{tmp_path}/t.tsv")
    (tmp_path / "t.tsv").write_text("word\tlemma\nfeet\tfoot\nfeet\tfeat\nof\t\nan\t\n")
    notices = " ".join(compare(["feet of clay"], f"table:{tmp_path}/t.tsv", metrics="cr").notices)
    assert "1 word with several forms" in notices
    assert "2 words with a blank form" in notices


def test_gold_lemmas_a_token_on_each_line(tmp_path):
    (tmp_path / "a.tsv").write_text("word\tlemma\ncats\tcat\nnap\tnap\n\ncat\tcat\nnaps\tnap\n")
    report = compare(tmp_path / "a.tsv", ["column:lemma", "truncate:2"], metrics="paice")
    assert report.to_dict()["corpus"]["rows"] == 2
    assert [one["paice_accuracy"] for one in report.results.values()] == [1, 0, 2 / 4]  # none


def test_beir_with_absent_passages_queries_as_passages_and_trec_qrels(tmp_path):
    def lines(**texts):
        return "\n".join(json.dumps({"_id": name, "text": text}) for name, text in texts.items())

    (tmp_path / "corpus.jsonl").write_text(lines(q1="red cats", a="red cats nap here", b="dogs"))
    (tmp_path / "queries.jsonl").write_text(lines(q1="red cats", q2="dogs"))
    (tmp_path / "qrels.txt").write_text("q1 0 a 1\nq2 0 b 1\nq2 0 gone 1\n")
    result = compare(tmp_path, "porter", metrics="retrieval").results["porter"]
    assert result["retrieval_recall_original"] == (1 + 1 / 2) / 2
