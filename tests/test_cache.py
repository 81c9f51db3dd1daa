import os
import pickle
import shutil
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from conftest import need, python
from diskcache.core import MODE_PICKLE, MODE_RAW

from normeval_hf import compare
from normeval_hf.core import cache
from normeval_hf.core.cache import Cache
from normeval_hf.metrics.mpd import estimators


@pytest.fixture
def fits(monkeypatch):
    """Counts the splits that are really fitted."""
    seen = []
    real = estimators.predictions

    def counted(*task):
        seen.append(1)
        return real(*task)

    monkeypatch.setattr(estimators, "predictions", counted)
    return seen


@pytest.fixture
def run(sample, tmp_path):
    def results(tool="porter", rows=120, **options):
        defaults = {
            "metrics": "mpd",
            "folds": 3,
            "repeats": 1,
            "workers": 1,
            "representation": "tfidf",  # so that no n-grams are tried
            "cache": tmp_path / "c",
        }
        texts = sample[0][:rows]
        labels = options.pop("labels", sample[2][:rows])
        return compare(texts, {"it": tool}, labels=labels, **defaults | options).results["it"]

    return results


def test_a_rerun_fits_nothing_and_a_change_only_what_it_touches(run, fits, sample):
    first = run()
    assert len(fits) == 6
    assert run() == first
    assert len(fits) == 6
    run("truncate:3")
    assert len(fits) == 9
    for changed in (
        {"seed": 1},
        {"classifiers": "nb"},
        {"labels": sample[2][1:121]},
        {"rows": 119},
    ):
        before = len(fits)
        assert run(**changed) == run(**changed, cache=False) != first
        assert len(fits) == before + 12


def test_an_edited_stemmer_or_model_is_never_served_a_stale_result(run, tiny, tmp_path):
    import torch
    import transformers

    folder = shutil.copytree(tiny["electra"], tmp_path / "model")
    seen = []
    for length, spread in ((2, 0), (3, 0), (3, 1)):
        (tmp_path / "length.txt").write_text(str(length))  # which no fingerprint of code can see
        if spread:
            model = transformers.AutoModel.from_pretrained(folder)
            torch.nn.init.normal_(model.embeddings.word_embeddings.weight)
            model.save_pretrained(folder)

        def stem(word):
            return word[: int((tmp_path / "length.txt").read_text())]

        seen.append(run(stem, metrics="irs,mpd", encoder=folder))
        assert seen[-1] == pytest.approx(run(stem, metrics="irs,mpd", encoder=folder, cache=False))
    assert len({result["irs"] for result in seen}) == 3


def test_a_rerun_loads_no_model_tool_or_classifier(tmp_path, sample, tiny):
    need("spacy")
    rows = "".join(
        f"{text}\t{label}\n" for text, label in zip(sample[0][:60], sample[2], strict=False)
    )
    (tmp_path / "a.tsv").write_text(f"text\tlabel\n{rows}")
    script = f"""
import sys, normeval_hf
print(normeval_hf.compare("a.tsv", "spacy", encoder={tiny["electra"]!r}, cache="c", repeats=1))
print(sorted({{"torch", "spacy", "sklearn"}} & sys.modules.keys()), file=sys.stderr)"""
    first = python("-c", script, cwd=tmp_path)
    again = python("-c", script, cwd=tmp_path)
    assert again.stdout == first.stdout
    assert first.stderr.splitlines()[-1] == "['sklearn', 'spacy', 'torch']"
    assert again.stderr == "[]\n"


def test_a_killed_run_resumes(run, fits):
    def kill(step):
        if len(fits) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(progress=kill)
    assert run() == run(cache=False)
    assert len(fits) == 6 + 6


class MakesFolderWhenUnpickled:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


def overwrite_values(file, mode, value):
    with sqlite3.connect(file) as database:
        database.execute("UPDATE Cache SET mode = ?, value = ?", (mode, value))


@pytest.mark.parametrize("damage", ["values", "pickles", "garbage", "unwritable"])
def test_damage_only_makes_a_run_slower(run, tmp_path, damage):
    expected = run()
    file = tmp_path / "c" / "cache.db"
    if damage == "garbage":
        file.write_bytes(b"x" * 5000)
    elif damage == "unwritable":
        shutil.rmtree(file.parent)
        file.parent.write_text("a file in the folder's place")
    elif damage == "pickles":
        trap = MakesFolderWhenUnpickled(str(tmp_path / "ran"))
        overwrite_values(file, MODE_PICKLE, pickle.dumps(trap))
    else:
        overwrite_values(file, MODE_RAW, bytes(328))
    assert run() == run() == expected
    assert not (tmp_path / "ran").exists()


def fill(folder, start):
    store = Cache(folder, "test")
    keys = [str(number) for number in range(start, start + 200)]
    return all(
        store.through([key], lambda new: [new[0].encode() * 9]) == [key.encode() * 9]
        for key in keys
    )


def test_several_processes_share_it(tmp_path):
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        assert all(pool.map(fill, [tmp_path] * 3, [0, 50, 100]))
    assert len(Cache(tmp_path, "test").read(list(map(str, range(300))))) > 290


def test_it_is_bounded_and_can_be_cleared(tmp_path, monkeypatch, command):
    monkeypatch.setattr(cache, "MAX_BYTES", 1_000_000)
    monkeypatch.setenv("NORMEVAL_HF_CACHE", str(tmp_path))
    (tmp_path / "mine.txt").write_text("stays")
    for number in range(200):
        Cache(True).write({str(number): os.urandom(20_000)})
    assert 500_000 < cache.size(tmp_path) < 1_500_000
    assert list(Cache(True).read(["0", "199"])) == ["199"]
    assert command("cache", "clear")[0] == 0
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
