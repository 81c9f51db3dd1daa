import importlib
import json
import pathlib
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import datasets
import published
import pytest
from conftest import Reply, python
from pooch import file_hash
from test_files import save_book

import normeval_hf
from normeval_hf import InputError, load_corpus
from normeval_hf.core import catalog
from normeval_hf.core.language_tags import language_code

BTSD = "Bangla Transformation of Sentence Dataset(BTSD)"


@pytest.fixture
def mirror(serve, monkeypatch, tmp_path):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    return lambda respond: monkeypatch.setenv("NORMEVAL_HF_MIRROR", serve(respond))


@pytest.fixture
def pinned(data):
    """The public files, by the path of their pinned source."""
    sources = json.loads((data / "sources.json").read_text())
    paths = {
        f"/{source['github']}/{source['commit']}/{source['path']}": data / name
        for name, source in sources.items()
    }
    return lambda request: paths[unquote(request.path)].read_bytes()


def test_the_sample_is_parallel_and_balanced():
    bangla = load_corpus("sample", "bn")
    english = load_corpus("sample", "English")
    assert len(set(bangla["text"][:])) == len(set(english["text"][:])) == 459
    assert bangla["label"][:] == english["label"][:]
    cells = Counter(zip(bangla["label"][:], bangla["sentiment"][:], strict=True))
    assert set(cells.values()) == {51}


@pytest.mark.filterwarnings("ignore:.*without a label")
@pytest.mark.parametrize(
    ("name", "language", "rows", "classes"),
    [
        ("bangla_sentiment", None, 9154, 3),
        ("bist", "bn", 15267, 4),
        ("sib200", "bn", 1004, 7),
        ("sib200", "deu_Latn", 1004, 7),
        ("banking77", None, 13083, 77),
        ("ud_english_ewt", None, 4078, None),
        ("ud_bengali_bru", None, 56, None),
        ("xquad", None, 240, None),
        ("cranfield", None, 1400, None),
        ("tydiqa_goldp", "bn", 113, None),
        ("tydiqa_goldp", "en", 440, None),
    ],
)
def test_downloads_from_the_pinned_source(mirror, pinned, name, language, rows, classes):
    mirror(pinned)
    corpus = load_corpus(name, language)
    if name == "tydiqa_goldp":  # its published size counts questions
        assert sum(map(len, corpus["queries"][:])) == rows
    else:
        assert len(corpus) == rows
    assert classes is None or corpus.features["label"].num_classes == classes


def test_unlabelled_rows_are_counted_and_kept(data):
    folder = data / "bangla_sentiment"
    with pytest.warns(UserWarning, match="8 rows") as caught:
        corpus = load_corpus("bangla_sentiment", data_dir=folder)
    assert Counter(corpus.features["label"].int2str(corpus["label"][:])) == {
        "Negative": 4139,
        "Positive": 2189,
        "Neutral": 2826,
    }
    assert len(load_corpus("bangla_sentiment", data_dir=folder, split="unlabelled")) == 8
    report = normeval_hf.compare("bangla_sentiment", "truncate:4", data_dir=folder, metrics="cr")
    assert report.summary.corpus.rows == 9154
    assert str(caught.pop(UserWarning).message) in report.notices
    assert "label" not in corpus.info.description
    report = normeval_hf.compare(corpus.shuffle(0).select(range(50)), "truncate:4", metrics="cr")
    assert report.to_dict()["corpus"]["language"] == "bn"


@pytest.mark.parametrize(
    "damage",
    [
        lambda body: None,
        lambda body: body[:-1] + b"!",
        lambda body: Reply(body[:100], headers={"Content-Length": len(body)}),
    ],
    ids=["404", "altered", "cut short"],
)
def test_a_failed_download_leaves_no_cache_and_names_the_file(mirror, pinned, tmp_path, damage):
    mirror(lambda request: damage(pinned(request)))
    with pytest.raises(InputError, match=r"xquad\.en\.json.*by hand from https://.*data_dir"):
        load_corpus("xquad")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
    mirror(pinned)
    assert len(load_corpus("xquad")) == 240
    mirror(lambda request: None)
    assert len(load_corpus("xquad")) == 240


def test_eight_processes_share_one_empty_cache(serve, pinned, tmp_path):
    settings = {"NORMEVAL_HF_MIRROR": serve(pinned), "HF_DATASETS_CACHE": str(tmp_path)}
    script = "import normeval_hf; print(len(normeval_hf.load_corpus('sib200', 'en')))"
    with ThreadPoolExecutor(8) as pool:
        printed = pool.map(lambda _: python("-c", script, **settings).stdout, range(8))
    assert set(printed) == {"1004\n"}


def test_changed_files_are_read_again_and_said_to_differ(data, tmp_path):
    shutil.copytree(data / "sib200/eng_Latn", tmp_path / "eng_Latn", copy_function=shutil.copyfile)
    assert len(load_corpus("sib200", "en", tmp_path)) == 1004
    with (tmp_path / "eng_Latn/dev.tsv").open("a") as file:
        file.write("0\tsports\tOne more.\n")
    with pytest.warns(UserWarning, match="differs from the published file"):
        assert len(load_corpus("sib200", "en", tmp_path)) == 1005


@pytest.mark.filterwarnings("ignore:.*differs from the published")
def test_btsd_on_a_workbook_of_its_shape(tmp_path, mirror, monkeypatch):
    rows = [("আমি যাব", "Simple"), ("সে এল আর গেল", "Compound "), ("যদি আসো, যাব", "complex")]
    book = save_book(tmp_path / f"{BTSD}.xlsx", Sheet1=[("Raw Sentence", "Labelling"), *rows])
    save_book(
        tmp_path / f"{BTSD}_english translation.xlsx",
        Sheet1=[("Text",), ("I will go",), ("He came and left",), ("If you come, I go",)],
    )
    assert load_corpus("btsd", "en", tmp_path)[1] == {"text": "He came and left", "label": 1}

    listing = [
        {"filename": book.name, "content_details": {"download_url": "https://files.invalid/book"}}
    ]
    answers = {
        "files?folder_id=root&version=2": [],
        "folders/2": [{"id": "sub"}],
        "files?folder_id=sub&version=2": listing,
    }

    def mendeley(request):
        if request.path == "/book":
            return book.read_bytes()
        return json.dumps(answers[request.path.partition("4k964xyz65/")[2]]).encode()

    mirror(mendeley)
    with pytest.raises(InputError, match=r"SHA256 hash .* does not match"):
        load_corpus("btsd", "bn")
    monkeypatch.setattr(catalog.corpus_file("btsd"), "_SHA256", file_hash(book))
    assert load_corpus("btsd", "bn")["label"][:] == [0, 1, 2]
    with pytest.raises(InputError, match="no public source"):
        load_corpus("btsd", "en")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("sampel", "en"), "Did you mean 'sample'"),
        (("sample",), "needs a language"),
        (("banking77", "bn"), "has no language"),
        (("bist", "bn", "nowhere"), r"no file BisT\.csv"),
        (("sample", "bn", None, "test"), "Unknown split"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(InputError, match=cause):
        load_corpus(*arguments)


def test_a_builder_works_on_its_own():
    script = importlib.import_module("normeval_hf.dataset_scripts.sample.builder")
    builder = script.Sample(config_name="bn")
    builder.download_and_prepare()
    assert len(builder.as_dataset("train")) == 459


def test_the_sample_is_still_public_after_another_corpus_was_loaded(tmp_path):
    paragraph = {"context": "Cats nap.", "qas": [{"question": "Who naps?"}]}
    (tmp_path / "xquad.en.json").write_text(json.dumps({"data": [{"paragraphs": [paragraph]}]}))
    script = """
from normeval_hf.corpus.named.loading import builder_class
builder_class("xquad")(data_dir=".")
assert builder_class("sample").is_public("en")
"""
    python("-c", script, cwd=tmp_path)  # a new process, in which the sample was never loaded


def test_saved_dataset_folders_and_hub_ids(tmp_path, report_of, monkeypatch):
    splits = load_corpus("sample", "en").train_test_split(100, seed=0)
    splits.save_to_disk(tmp_path)
    arguments = ["--split", "test", "-n", "snowball", "--metrics", "cr"]
    saved = report_of(tmp_path, *arguments)
    assert saved["corpus"].items() >= {"rows": 100, "language": "en", "classes": 3}.items()
    monkeypatch.setattr(
        datasets,
        "load_dataset",
        lambda name, config, split: {("someone/reviews", "en"): splits}[name, config][split],
    )

    class Backslashed(type(pathlib.Path())):
        def __str__(self):
            return super().__str__().replace("someone/", "someone\\")

    monkeypatch.setattr("normeval_hf.corpus.opening.Path", Backslashed)  # as on Windows
    assert report_of("someone/reviews", "--config", "en", *arguments)["results"] == saved["results"]


def test_every_sib200_language_resolves_to_one_of_its_folders():
    builder = catalog.corpus_file("sib200")
    folders = (catalog.folder("dataset_scripts") / "sib200/languages.txt").read_text().split()
    assert [builder.folder_of(name) for name in folders] == folders
    assert {builder.folder_of(language_code(name)) for name in folders} <= set(folders)
    tags = "ku om ay ps qu ko no fa zh zh-TW ar sr Bangla bn-BD"
    assert " ".join(map(builder.folder_of, tags.split())) == (
        "kmr_Latn gaz_Latn ayr_Latn pbt_Arab quy_Latn kor_Hang nob_Latn pes_Arab zho_Hans "
        "zho_Hant arb_Arab srp_Cyrl ben_Beng ben_Beng"
    )
    for tag, cause in (("la", "has no language 'la'"), ("bn-Latn", "only as ben_Beng")):
        with pytest.raises(InputError, match=cause):
            load_corpus("sib200", tag)


def test_the_published_values_need_no_folder_of_corpora(mirror, pinned, tmp_path, monkeypatch):
    mirror(pinned)
    monkeypatch.setattr(published.texts, "DATA", tmp_path)
    assert len(list(published.cleaned_flores())) == 2009
    assert len(published.texts.corpus("bangla_sentiment", "bn")) == 9154
