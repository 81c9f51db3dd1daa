"""A model loads whole and as its authors meant it, or not at all."""

import json
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
import torch
import transformers
from conftest import Reply, python, score
from safetensors.torch import load_file, save_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

import normeval_hf
from normeval_hf import InputError
from normeval_hf.models import encoder
from normeval_hf.models.pretrained import Checkpoint

TEXTS = ["The river flooded the fields", "Prices rose"]
COMMIT = "c" * 40


def use(role, folder):
    if role == "normalizer":
        return normeval_hf.normalize(TEXTS, f"hf:{folder}")
    if role == "encoder":
        return score("irs", TEXTS, TEXTS[::-1], encoder=folder)["irs"]
    rows = [f"{text} {copy}" for copy in range(3) for text in TEXTS]
    options = {"classifiers": f"hf:{folder}", "folds": 2, "epochs": 1}
    return score("mpd", rows, rows, labels=[0, 1] * 3, **options)["mpd"]


def vectors(folder, texts):
    found = encoder.load_encoder(Checkpoint.find("encoder", str(folder)), "cpu", "fp32")
    return found.encode(texts)


def drop_weights(folder, part):
    weights = load_file(folder / "model.safetensors")
    kept = {name: weight for name, weight in weights.items() if part not in name}
    save_file(kept, folder / "model.safetensors")


def halve(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def delete(folder, pattern):
    for file in folder.glob(pattern):
        file.unlink()


DAMAGE = {
    "tokenizer files are missing": lambda folder: delete(folder, "tokenizer*"),
    "tokenizer files are missing or damaged": lambda folder: halve(folder / "tokenizer.json"),
    "damaged or half-downloaded": lambda folder: halve(folder / "model.safetensors"),
    "weights are missing": lambda folder: delete(folder, "model.safetensors"),
    "has no config.json": lambda folder: delete(folder, "config.json"),
    r"lacks \d+ of the weights .* such as .*layer\.0": lambda folder: drop_weights(
        folder, "layer.0."
    ),
}


@pytest.mark.parametrize("role", ["encoder", "classifier", "normalizer"])
@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_model_is_refused_in_every_role(tiny, tmp_path, role, cause):
    folder = shutil.copytree(tiny["t5" if role == "normalizer" else "electra"], tmp_path / "m")
    DAMAGE[cause](folder)
    with pytest.raises(InputError, match=f"{role} .* cannot be loaded: .*{cause}"):
        use(role, str(folder))


def test_an_encoder_only_t5_embeds_and_is_refused_as_a_normalizer(tiny, tmp_path):
    transformers.T5EncoderModel.from_pretrained(tiny["t5"]).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny["t5"]).save_pretrained(tmp_path)
    np.testing.assert_allclose(vectors(tmp_path, TEXTS), vectors(tiny["t5"], TEXTS), atol=1e-6)
    with pytest.raises(InputError, match=r"lacks .* such as decoder"):
        use("normalizer", str(tmp_path))


def with_tokenizer(model, folder, tokenizer_class):
    shutil.copytree(model, folder, ignore=shutil.ignore_patterns("tokenizer*"), dirs_exist_ok=True)
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": tokenizer_class}))


@pytest.mark.parametrize("role", ["encoder", "classifier", "normalizer"])
@pytest.mark.parametrize("kind", ["T5Tokenizer", "ByT5Tokenizer"])
def test_sentencepiece_only_and_slow_tokenizers_work(tiny, sample, tmp_path, role, kind):
    import sentencepiece

    with_tokenizer(tiny["t5"], tmp_path, kind)
    if kind == "T5Tokenizer":
        ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sample[0]),
            model_prefix=tmp_path / "spiece",
            vocab_size=300,
            minloglevel=2,
            **ids,
        )
    if role == "normalizer":  # an untrained model would write ids that these tokenizers lack
        settings = transformers.GenerationConfig.from_pretrained(tmp_path)
        settings.suppress_tokens = list(range(250, 1500))
        settings.save_pretrained(tmp_path)
        assert len(use(role, str(tmp_path))) == 2
    elif role == "classifier":
        assert use(role, str(tmp_path)) == 0
    else:
        ids = transformers.AutoTokenizer.from_pretrained(tmp_path)(TEXTS[0], return_tensors="pt")
        states = transformers.T5EncoderModel.from_pretrained(tmp_path)(ids.input_ids)[0]
        np.testing.assert_allclose(vectors(tmp_path, TEXTS[:1]), states.mean(1).detach(), atol=1e-5)


def sentence_model(tiny, folder, pooling, dense=False, **settings):
    layers = [modules.Transformer(tiny["electra"], max_seq_length=16), modules.Pooling(32, pooling)]
    if dense:
        layers.append(modules.Dense(32, 8))
    model = SentenceTransformer(modules=layers, **settings)
    model.save(str(folder))
    return model


@pytest.mark.parametrize(
    "how",
    [
        {"pooling": "cls"},
        {"pooling": "max", "dense": True},
        {"pooling": "mean", "prompts": {"q": "the "}, "default_prompt_name": "q"},
    ],
)
def test_a_sentence_model_by_name_gives_the_librarys_vectors(tiny, tmp_path, how):
    model = sentence_model(tiny, tmp_path, **how)
    np.testing.assert_allclose(vectors(tmp_path, TEXTS), model.encode(TEXTS), atol=1e-5)
    drop_weights(tmp_path, "layer.0.")
    with pytest.raises(InputError, match="lacks"):
        vectors(tmp_path, TEXTS)


@pytest.mark.parametrize("default", [False, True])
def test_chunks_fit_the_declared_window_and_lose_no_text(tiny, sample, tmp_path, default):
    from normeval_hf.models.embedder import MULTILINGUAL

    sentence_model(tiny, tmp_path, "cls")
    name = MULTILINGUAL if default else str(tmp_path)
    window = 128 if default else 16
    found = encoder.load_encoder(Checkpoint.find("encoder", name), "cpu", "fp32")
    lookup = next(layer for layer in found.model.modules() if isinstance(layer, torch.nn.Embedding))
    text = " ".join(sample[0][:25])
    batches = []
    with lookup.register_forward_pre_hook(lambda _, given: batches.append(given[0])):
        found.encode([text], batch_size=1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(Checkpoint.find("encoder", name).folder)
    assert window / 2 < max(ids.shape[1] for ids in batches) <= window
    assert sum(ids.shape[1] - 2 for ids in batches) == len(tokenizer.tokenize(text))


def test_a_model_is_fetched_whole_once_and_then_works_offline(tiny, serve, tmp_path):
    """The cache starts with only config.json, and the Hub has only pickled weights."""
    files = {path.name: path.read_bytes() for path in Path(tiny["electra"]).iterdir()}
    torch.save(load_file(Path(tiny["electra"], "model.safetensors")), tmp_path / "weights")
    files["pytorch_model.bin"] = (tmp_path / "weights").read_bytes()
    files |= {"tf_model.h5": b"other", "onnx/config.json": b"other"}
    del files["model.safetensors"]
    asked = []

    def respond(request):
        path = unquote(urlsplit(request.path).path)
        asked.append(path)
        if "/resolve/" in path:
            name = path.split("/", 5)[5]
            return Reply(files[name], headers={"X-Repo-Commit": COMMIT}) if name in files else None
        tree = [
            {"type": "file", "path": name, "size": len(content), "oid": name}
            for name, content in files.items()
        ]
        siblings = [{"rfilename": name} for name in files]
        about = {"id": "lab/tiny", "sha": COMMIT, "siblings": siblings}
        return json.dumps(tree if "/tree/" in path else about).encode()

    script = f"""
import huggingface_hub, normeval_hf, pathlib
from huggingface_hub import constants
from normeval_hf.models import encoder

def irs():
    encoder._load.cache_clear()
    try:
        return normeval_hf.load("irs", encoder="lab/tiny").compute(
            references={TEXTS}, predictions={TEXTS[::-1]}
        )["irs"]
    except normeval_hf.InputError as error:
        return error

folder = pathlib.Path(huggingface_hub.hf_hub_download("lab/tiny", "config.json")).parent
print(irs())
huggingface_hub.list_repo_files("lab/marker")
print(irs())
huggingface_hub.list_repo_files("lab/marker")  # no request comes between the two
constants.HF_HUB_OFFLINE = True
print(irs())
(folder / "tokenizer_config.json").unlink()
print(irs())
constants.HF_HUB_OFFLINE = False
print(irs())
"""
    settings = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")}
    *whole, broken, mended = python(
        "-c",
        script,
        HF_ENDPOINT=serve(respond),
        HF_HUB_DISABLE_XET="1",
        HF_HUB_ETAG_TIMEOUT="60",
        **settings,
    ).stdout.splitlines()
    expected = use("encoder", tiny["electra"])
    assert list(map(float, [*whole, mended])) == pytest.approx([expected] * 4)
    assert "half-downloaded, without tokenizer_config.json" in broken
    markers = [number for number, path in enumerate(asked) if "marker" in path]
    assert np.diff(markers).tolist() == [1]
    for unwanted in ("discussions", "h5", "onnx"):
        assert not [path for path in asked if unwanted in path]


@pytest.mark.parametrize(
    "arguments",
    [
        "compare sample --language en -n porter --metrics cr",
        "compare a.txt -n porter --metrics irs --encoder lab/tiny",
        "hub register",
    ],
)
def test_an_unwritable_cache_gets_the_remedy(tmp_path, serve, arguments):
    (tmp_path / "a.txt").write_text("cats nap")
    names = "HF_HOME HF_HUB_CACHE HF_DATASETS_CACHE HF_MODULES_CACHE"
    tree = [{"type": "file", "path": "config.json", "size": 2, "oid": "0"}]

    def respond(request):
        return json.dumps(tree if "/tree/" in request.path else {"id": "", "sha": COMMIT}).encode()

    hub = serve(respond)
    settings = dict.fromkeys(names.split(), str(tmp_path / "a.txt/cache")) | {"HF_ENDPOINT": hub}
    done = python("-m", "normeval_hf", *arguments.split(), cwd=tmp_path, status=2, **settings)
    assert "Set HF_HOME" in done.stderr
    assert done.stderr.count("\n") == 1
