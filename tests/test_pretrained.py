"""A pretrained model is run as its authors meant it, and the report says which one ran where."""

import json
import os
import re
import shutil
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
import torch
import transformers
from conftest import Reply, Trigrams, python, score
from sentence_transformers import SentenceTransformer

from normeval_hf import InputError, Options, Report, compare, normalize
from normeval_hf.core.errors import DeviceFailed
from normeval_hf.metrics.mpd.finetune import FineTuned
from normeval_hf.metrics.retrieval.prompts import prompts_of
from normeval_hf.models import devices, encoder
from normeval_hf.models.pretrained import Checkpoint

TEXTS = ["the river rose", "prices fell", "a house stands", "the school opens"] * 2
OLD, NEW = "a1" * 20, "b2" * 20


def classifier(tiny, folder, names, favourite=None, label2id=None):
    """With a `favourite`, it gives that class to every text."""
    torch.manual_seed(0)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        tiny["electra"], id2label=dict(enumerate(names))
    )
    model.config.label2id = label2id or {name: number for number, name in enumerate(names)}
    if favourite is not None:
        model.classifier.out_proj.bias.data[favourite] = 100
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(tiny["electra"]).save_pretrained(folder)
    return str(folder)


def setting(report, key):
    return re.search(rf"\|{key}:([^|]*)", report.signature)[1]


def search(passages, retriever):
    queries = [text[:25] for text in passages[:20]]
    given = {"queries": queries, "relevant": range(20), "metrics": "retrieval", "measure": "map"}
    return queries, compare(passages, "none", retriever=retriever, **given)


@pytest.mark.parametrize(
    ("settings", "before_query", "before_passage"),
    [
        ({"prompts": {"query": "river ", "passage": "school "}}, "river ", "school "),
        ({"prompts": {"corpus": "school "}}, "", "school "),
        ({"prompts": {"all": "house "}, "default_prompt_name": "all"}, "house ", "house "),
        ({"prompts": {"query": "river "}, "default_prompt_name": "query"}, "river ", ""),
    ],
)
def test_dense_search_writes_each_prompt(
    tiny, sample, tmp_path, settings, before_query, before_passage
):
    passages = sample[0][:80]
    model = SentenceTransformer(tiny["electra"], **settings)
    model.save(str(tmp_path))
    plain = SentenceTransformer(tiny["electra"])
    for retriever in (model, tmp_path):
        queries, report = search(passages, retriever)
        scores = plain.similarity(
            plain.encode([before_query + query for query in queries]),
            plain.encode([before_passage + passage for passage in passages]),
        ).numpy()
        ranks = (scores >= scores.diagonal()[:, None]).sum(axis=1)
        assert report.results["none"]["retrieval_original"] == pytest.approx(np.mean(1 / ranks))
        assert setting(report, "prompts") == f"{before_query!r},{before_passage!r}"


def test_e5_gets_the_prompts_of_its_card(tiny):
    model = SentenceTransformer(tiny["electra"])
    for name in ("intfloat/e5-small-v2", "intfloat/multilingual-e5-large"):
        assert prompts_of(model, name) == ("query: ", "passage: ")
    for name in ("intfloat/multilingual-e5-large-instruct", "lab/other"):
        assert prompts_of(model, name) is None


@pytest.mark.parametrize("as_rows", [False, True])
def test_an_encoder_object_may_return_bf16(sample, as_rows):
    class Halved:
        def encode(self, texts):  # small counts, which bf16 holds exactly
            vectors = torch.tensor(Trigrams().encode(texts), requires_grad=True).bfloat16()
            return list(vectors) if as_rows else vectors

    texts, stems = sample[0][:40], sample[1][:40]
    assert score("irs", texts, stems, encoder=Halved()) == score(
        "irs", texts, stems, encoder=Trigrams()
    )
    assert search(texts, Halved())[1].results == search(texts, Trigrams())[1].results


def test_zero_shot_ranks_by_entailment_whatever_label2id_says(tiny, sample, tmp_path):
    names = ["entailment", "neutral", "contradiction"]
    folder = classifier(tiny, tmp_path, names, label2id={f"LABEL_{at}": at for at in range(3)})
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model.classifier.dense.weight.data *= 50  # so that no two classes nearly tie
    model.classifier.out_proj.weight.data[2] = -model.classifier.out_proj.weight.data[0]
    model.save_pretrained(folder)

    def entailment(text, name):
        inputs = tokenizer(text, f"This example is {name}.", return_tensors="pt")
        return model(**inputs).logits[0, 0].item()

    texts, labels = sample[0][:8], ["river", "school"] * 4
    best = [max(labels[:2], key=lambda name: entailment(text, name)) for text in texts]
    how = {"model": f"zero-shot:{folder}", "details": True, "batch_size": 1}
    details = score("mpd", texts, texts, labels=labels, **how)["mpd_details"]
    hits = details["classifiers"]["model"]["original"]["accuracy"]
    assert hits == list(np.equal(best, labels))


def test_numbers_are_a_classifiers_class_numbers_and_the_report_says_so(tiny, tmp_path):
    model = classifier(tiny, tmp_path, ["sour", "glad"], favourite=1)
    how = {"metrics": "mpd", "model": model, "scoring": "accuracy"}
    report = compare(TEXTS, ["none", "porter"], labels=[1, 1, 1, 0] * 2, **how)
    assert report.results["none"]["mpd_original"] == 3 / 4
    assert sum("0 is 'sour', 1 is 'glad'" in notice for notice in report.notices) == 1
    by_name = compare(TEXTS, "none", labels=["glad", "sour"] * 4, **how)
    assert not any("class numbers" in notice for notice in by_name.notices)


@pytest.mark.parametrize("labels", [[0, 1] * 4, [1, 2, 3, 3] * 2])
def test_numbers_that_are_not_all_the_class_numbers_are_refused(tiny, tmp_path, labels):
    model = classifier(tiny, tmp_path, ["sour", "neutral", "glad"])
    with pytest.raises(InputError, match="only if they are exactly 0 to 2"):
        compare(TEXTS, "none", labels=labels, metrics="mpd", model=model)


def test_classes_that_are_named_by_numbers_match_by_name(tiny, tmp_path):
    model = classifier(tiny, tmp_path, ["1", "0"], favourite=0)
    result = score("mpd", TEXTS, TEXTS, labels=[1, 1, 1, 0] * 2, model=model, scoring="accuracy")
    assert result["mpd_original"] == 3 / 4


def test_a_tokenizer_that_loses_letters_gets_a_notice(tiny, tmp_path):
    model = classifier(tiny, tmp_path, ["a", "b"])
    tuned = FineTuned.of(model, Options())
    unread = ["the river ζω", "the house ψω"] * 4  # 2 letters of 10 are Greek, which it lacks
    for texts, expected in ((unread, 1), (TEXTS, 0)):
        report = compare(texts, "porter", labels=["a", "b"] * 4, metrics="mpd", model=model)
        for notices in (report.notices, tuned.notices(texts)):
            losses = [notice for notice in notices if "this corpus's letters" in notice]
            assert len(losses) == expected
            assert all(f"{model} loses 20%" in notice for notice in losses)


ROLES = ["encoder", "model", "zero-shot", "retriever", "subword_tokenizer", "classifier", "step"]


@pytest.fixture
def folder_for(tiny, tmp_path):
    def folder(role):
        if role == "step":
            return str(shutil.copytree(tiny["t5"], tmp_path / "with@sign"))
        return classifier(tiny, tmp_path / "with@sign", ["entailment", "other"])

    return folder


def arguments(role, name):
    """Of `compare`, with a model in one of its roles."""
    labels = {"labels": ["entailment", "other"] * 4, "metrics": "mpd"}
    queries = {"queries": TEXTS[:4], "relevant": range(4), "metrics": "retrieval"}
    given = {
        "encoder": {"encoder": name, "metrics": "irs"},
        "model": {"model": name, **labels},
        "zero-shot": {"model": f"zero-shot:{name}", **labels},
        "retriever": {"retriever": name, **queries},
        "subword_tokenizer": {"subword_tokenizer": name, "metrics": "subwords"},
        "classifier": {"classifiers": {"it": f"hf:{name}"}, "folds": 2, "epochs": 1, **labels},
        "step": {"normalizers": {"it": f"hf:{name}"}, "metrics": "cr"},
    }
    return {"normalizers": "porter", "cache": False} | given[role]


@pytest.mark.parametrize("role", ROLES)
def test_a_model_can_be_given_as_the_signature_prints_it(folder_for, role, tmp_path):
    folder = folder_for(role)
    report = compare(TEXTS, **arguments(role, folder))
    before_revision = "it=" if role == "step" else f"{re.escape(folder)}@"
    revision = re.search(rf"{before_revision}(\w{{8}})", report.signature)[1]
    again = compare(TEXTS, **arguments(role, f"{folder}@{revision}"))
    assert (again.signature, again.results) == (report.signature, report.results)
    with pytest.raises(InputError, match=f"have the revision {revision}, not 00000000"):
        compare(TEXTS, **arguments(role, f"{folder}@00000000"))


def test_folders_with_the_same_sizes_and_times_share_no_cache(tiny, tmp_path):
    outputs = []
    for token in (50, 60):
        folder = shutil.copytree(tiny["t5"], tmp_path / str(token))
        settings = transformers.GenerationConfig.from_pretrained(folder)
        settings.forced_bos_token_id = token
        settings.save_pretrained(folder)
        for file in folder.iterdir():
            os.utime(file, (0, 0))
        outputs.append(normalize(["river"], f"hf:{folder}", cache=tmp_path / "cache"))
        assert outputs[-1] == normalize(["river"], f"hf:{folder}", cache=False)
    assert outputs[0] != outputs[1]


def test_a_folders_revision_follows_its_weights_and_survives_a_copy(tiny, tmp_path):
    def revision(folder):
        return Checkpoint.find("encoder", str(folder)).revision

    copy = shutil.copytree(tiny["electra"], tmp_path / "copy", copy_function=shutil.copy)
    (copy / "README.md").write_text("A card.")
    assert revision(copy) == revision(tiny["electra"])
    weights = copy / "model.safetensors"
    times = weights.stat().st_atime_ns, weights.stat().st_mtime_ns
    weights.write_bytes(weights.read_bytes()[:-4] + b"1234")
    os.utime(weights, ns=times)
    assert revision(copy) != revision(tiny["electra"])


def hub(files_by_commit, gated=False):
    """The replies of a Hub with one model. It takes a commit only in full."""
    commits = {"main": NEW, "v1": OLD, OLD: OLD, NEW: NEW}

    def respond(request):
        path = unquote(urlsplit(request.path).path)
        if "lab/tiny" not in path:
            return Reply(b"{}", 401, {"X-Error-Code": "RepoNotFound"})
        found = re.search(r"/(resolve|tree|revision|commits)/([^/]+)/?(.*)", path)
        action, revision, name = found.groups() if found else ("revision", "main", "")
        if revision not in commits:
            return Reply(b"{}", 404, {"X-Error-Code": "RevisionNotFound"})
        commit = commits[revision]
        files = files_by_commit[commit]
        if action == "resolve" and gated:
            return Reply(b"{}", 401, {"X-Error-Code": "GatedRepo"})
        if action == "resolve":
            return Reply(files[name], headers={"X-Repo-Commit": commit})
        details = {"authors": [], "date": "2025-01-01T00:00:00.000Z", "title": "", "message": ""}
        answers = {
            "revision": {"id": "lab/tiny", "sha": commit},
            "commits": [{"id": sha, **details} for sha in (NEW, OLD)],
            "tree": [
                {"type": "file", "path": name, "size": len(content), "oid": name}
                for name, content in files.items()
            ],
        }
        return json.dumps(answers[action]).encode()

    return respond


def found_on(address, home, names, **environment):
    """For each name, its revision and files, or its error."""
    script = f"""
from normeval_hf import InputError
from normeval_hf.models.pretrained import Checkpoint
for name in {names}:
    try:
        found = Checkpoint.find("encoder", name)
        print(found.name, found.revision, *sorted(file.name for file in found.folder.iterdir()))
    except InputError as error:
        print(error)
"""
    settings = {"HF_HOME": str(home), "HF_HUB_CACHE": str(home / "hub"), "HF_HUB_DISABLE_XET": "1"}
    return python("-c", script, HF_ENDPOINT=address, **settings, **environment).stdout.splitlines()


def test_a_hub_revision_is_fetched_and_then_found_offline(serve, tmp_path):
    address = serve(hub({OLD: {"vocab.txt": b"old"}, NEW: {"config.json": b"{}"}}))
    old, new = f"lab/tiny {OLD[:8]} vocab.txt", f"lab/tiny {NEW[:8]} config.json"
    names = [f"lab/tiny@{revision}" for revision in (OLD[:8], NEW[:8], "v1", OLD)] + ["lab/tiny"]
    *found, absent = found_on(address, tmp_path, [*names, "lab/tiny@c3c3c3c3"])
    assert found == [old, new, old, old, new]
    assert "no revision 'c3c3c3c3'" in absent
    assert found_on(address, tmp_path, names, HF_HUB_OFFLINE="1") == found


def test_a_gated_or_private_model_says_to_log_in(serve, tmp_path):
    address = serve(hub({NEW: {"config.json": b"{}"}}, gated=True))
    first, second, private = found_on(address, tmp_path, ["lab/tiny", "lab/tiny", "lab/secret"])
    assert first == second
    assert re.search("it is gated.*huggingface.co/lab/tiny.*hf auth login", first)
    assert re.search("private.*hf auth login", private)


def test_shards_of_any_name_are_fetched(serve, tmp_path):
    shards = ["layers-1.safetensors", "model.safetensors-00001-of-00001.safetensors"]
    index = json.dumps({"weight_map": dict(zip("ab", shards, strict=True))}).encode()
    others = ["consolidated.safetensors", "pytorch_model.bin"]
    files = {name: name.encode() for name in shards + others}
    address = serve(hub({NEW: files | {"model.safetensors.index.json": index}}))
    whole = [f"lab/tiny {NEW[:8]} {' '.join(shards)} model.safetensors.index.json"]
    assert found_on(address, tmp_path, ["lab/tiny"]) == whole
    next(tmp_path.rglob(shards[0])).unlink()
    (offline,) = found_on(address, tmp_path, ["lab/tiny"], HF_HUB_OFFLINE="1")
    assert f"half-downloaded, without {shards[0]}" in offline
    assert found_on(address, tmp_path, ["lab/tiny"]) == whole


@pytest.fixture
def choose(monkeypatch):
    """Makes torch choose a device. No model that was loaded for another choice is reused."""

    def device(name):
        monkeypatch.setattr(devices, "_automatic_device", lambda: torch.device(name))

    encoder._load.cache_clear()
    yield device
    encoder._load.cache_clear()


@pytest.mark.parametrize("role", [role for role in ROLES if role != "subword_tokenizer"])
def test_a_gpu_that_cannot_run_names_the_remedy(folder_for, choose, role):
    how = arguments(role, folder_for(role))
    choose("cuda:99")
    with pytest.raises(DeviceFailed, match=r"The GPU \(cuda:99\) failed: .* device='cpu'"):
        compare(TEXTS, **how)
    assert compare(TEXTS, **how, device="cpu").results


@pytest.mark.parametrize("role", ["encoder", "model", "retriever", "step", "classifier"])
def test_a_gpu_that_fails_in_the_middle_names_the_flag(
    folder_for, choose, monkeypatch, role, tmp_path
):
    """torch's meta device takes a model, and fails when it is asked for a result."""
    from normeval_hf.cli.wording import as_flag
    from normeval_hf.core.messages import worded

    how = arguments(role, folder_for(role))
    choose("meta")
    monkeypatch.setattr(devices, "_try_out", lambda device: None)
    with pytest.raises(InputError) as failure:
        compare(TEXTS, **how)
    assert worded(failure.value.message, as_flag).endswith("give --device cpu.")


@pytest.mark.parametrize("role", ["encoder", "model", "retriever", "classifier"])
def test_the_signature_names_the_device(folder_for, choose, role):
    choose("cpu")
    report = compare(TEXTS, **arguments(role, folder_for(role)))
    assert (",fp32,cpu)" if role == "classifier" else "|device:cpu|") in report.signature
    assert Report.from_dict(report.to_dict()).summary.methods == report.summary.methods


def test_the_remembered_device_is_that_of_this_machine(tmp_path):
    script = f"""
import sys
from normeval_hf import Options
from normeval_hf.models.devices import device_name
print(device_name(Options.of(cache={str(tmp_path)!r})), "torch" in sys.modules)
"""
    first, again, other = (
        python("-c", script, CUDA_VISIBLE_DEVICES=cards).stdout.split() for cards in ("", "", "-1")
    )
    assert (first[1], again, other[1]) == ("True", [first[0], "False"], "True")
