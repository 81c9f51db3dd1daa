"""A normalizer follows its files and its parameters, and a saved one stays what it is."""

import pickle

import datasets
import pytest

from normeval_hf import InputError, Normalizer, Report, compare, normalize
from normeval_hf.cli import main

TURKISH = "Işıklar IŞIKLAR kitaplar"
# Porter merges the one word that tells the classes apart.
TEXTS = [f"{word} row{row}" for word in ("universe", "university") for row in range(30)]
LABELS = ["space"] * 30 + ["school"] * 30


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def turkish(tmp_path):
    (tmp_path / "keep.txt").write_text("ışıklar", "utf-8")
    Normalizer("snowball+keep:keep.txt", language="tr").save("tr.json")
    return "tr.json"


@pytest.fixture
def labelled_file(tmp_path):
    rows = [f"{text},{label}" for text, label in zip(TEXTS, LABELS, strict=True)]
    (tmp_path / "rows.csv").write_text("\n".join(["text,label", *rows]))
    return ["compare", "rows.csv", "--language", "en", "--metrics", "mpd", "--repeats", "1"]


@pytest.mark.parametrize("is_fitted", [False, True])
def test_dataset_map_sees_an_edited_list(tmp_path, is_fitted):
    datasets.Dataset.from_dict({"text": ["red cats"]}).save_to_disk("rows")
    outputs = []
    for word in ("red", "cats"):
        (tmp_path / "list.txt").write_text(word)
        step = Normalizer("stopwords:list.txt")
        if is_fitted:
            step.fit(["text"])
        mapped = datasets.load_from_disk("rows").map(
            lambda batch, step: {"text": step.transform(batch["text"])},
            batched=True,
            fn_kwargs={"step": step},
        )
        outputs += mapped["text"]
    assert outputs == ["cats", "red"]


def test_changed_parameters_take_effect_after_first_use():
    step = Normalizer(["porter"]).fit(["Cats"])
    assert step.transform(["Cats IŞIK"]) == ["cat işik"]
    step.steps.append("truncate:2")
    assert step.transform(["Cats"]) == ["ca"]
    step.steps = "lower"
    assert step.transform(["Cats"]) == ["cats"]
    step.language = "tr"
    assert step.transform(["IŞIK"]) == ["ışık"]


def test_a_users_function_is_asked_again_on_each_call():
    forms = {"cats": "cat"}
    step = Normalizer(lambda word: forms.get(word, word))
    assert step.transform(["cats"]) == ["cat"]
    forms["cats"] = "feline"
    assert step.transform(["cats"]) == ["feline"]


def test_a_saved_normalizer_keeps_its_language_wherever_it_is_named(turkish):
    expected = ["Işıklar IŞIKLAR kitap"]
    assert Normalizer.load(turkish).transform([TURKISH]) == expected
    assert Normalizer(turkish).transform([TURKISH]) == expected
    assert normalize([TURKISH], turkish, language="en") == expected
    assert normalize([TURKISH], f"nfc+{turkish}") == expected
    assert pickle.loads(pickle.dumps(Normalizer(turkish))).transform([TURKISH]) == expected

    Normalizer(turkish).save("again.json")
    assert Normalizer.load("again.json").transform([TURKISH]) == expected
    with pytest.raises(InputError, match="another language or tokenizer"):
        Normalizer("nfc", turkish).save("mixed.json")

    for given in (turkish, Normalizer.load(turkish)):
        compare([TURKISH], {"it": given}, language="de", metrics="cr").save("report.json")
        assert Report.load("report.json").normalizer("it").transform([TURKISH]) == expected


def test_a_saved_normalizer_keeps_its_tokenizer():
    Normalizer("truncate:3", tokenizer="whitespace").save("tokens.json")
    assert normalize(["well-fed cats"], "tokens.json") == ["wel cat"]
    report = compare(["well-fed cats"], "tokens.json", metrics="cr")
    assert report.results["tokens.json"]["cr"] == 3 / 2


def test_the_gate_judges_a_saved_normalizer_with_the_words_that_it_has(labelled_file):
    Normalizer("porter+repair", language="en").fit(["a", "b"], [0, 1]).save("shipped.json")
    assert main([*labelled_file, "-n", "shipped.json", "--fail-on", "harmful"]) == 3
    assert main([*labelled_file, "-n", "porter+repair", "--fail-on", "harmful"]) == 0
    assert Normalizer.load("shipped.json").fit(TEXTS, LABELS).kept == []


def test_learned_words_get_a_notice_and_are_not_learned_again_from_a_saved_report():
    Normalizer("porter+repair").fit(TEXTS, LABELS).save("shipped.json")
    tools = ["shipped.json", "porter+repair"]
    report = compare(TEXTS, tools, labels=LABELS, metrics="mpd", repeats=1)
    assert sum("learned earlier" in notice for notice in report.notices) == 1
    report.save("report.json")
    for opened in (report, Report.load("report.json")):
        kept = [opened.normalizer(name).fit(["a", "b"], [0, 1]).kept for name in tools]
        assert kept == [["universe", "university"], []]


def test_the_gate_judges_a_named_control_but_not_an_added_one(labelled_file, capsys):
    named = ["-n", "lower+keep-original", "-n", "nfc+truncate:4", "--fail-on", "harmful"]
    assert main([*labelled_file, *named]) == 3
    assert "nfc+truncate:4 is harmful" in capsys.readouterr().err
    main([*labelled_file, "--fail-on", "harmful"])
    failed = capsys.readouterr().err
    assert "porter is harmful" in failed
    assert "truncate:4 is" not in failed


def test_the_gate_does_not_pass_a_retriever_that_never_ran(labelled_file, capsys):
    search = ["--metrics", "mpd,retrieval", "--retriever", "bm25"]
    assert main([*labelled_file, *search, "-n", "lower", "--fail-on", "harmful"]) == 2
    assert "no search ran" in capsys.readouterr().err
