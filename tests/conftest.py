import functools
import http.server
import json
import os
import subprocess
import sys
import tempfile
import threading
import warnings
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest

# Before any Hugging Face import: only the model cache is shared with the developer's own.
_SCRATCH = tempfile.TemporaryDirectory(prefix="normeval-hf-tests-")
for _name in (
    "NORMEVAL_HF_CACHE",
    "HF_MODULES_CACHE",
    "HF_METRICS_CACHE",
    "HF_DATASETS_CACHE",
    "GRADIO_TEMP_DIR",
):
    os.environ[_name] = f"{_SCRATCH.name}/{_name}"
os.environ.update(
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    GRADIO_ANALYTICS_ENABLED="False",
    NORMEVAL_HF_MIRROR="http://127.0.0.1:9",  # no test downloads a corpus from outside
)
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"

import normeval_hf  # noqa: E402
from normeval_hf.text.words import Tokenizer  # noqa: E402

words_in = Tokenizer(normeval_hf.Options()).words
ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("NORMEVAL_HF_DATA", ROOT.parent / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("the public corpora are not in ../shared/data (or NORMEVAL_HF_DATA)")
    return DATA


@pytest.fixture(scope="session")
def real(data):
    @functools.cache
    def load(name, language=None):
        with warnings.catch_warnings(action="ignore"):
            return normeval_hf.load_corpus(name, language, data / name)

    return load


@pytest.fixture(scope="session")
def sample():
    """The English sample: texts, their Snowball stems, and labels."""
    corpus = normeval_hf.load_corpus("sample", "en")
    texts = corpus["text"][:]
    return texts, normeval_hf.normalize(texts, "snowball", language="en"), corpus["label"][:]


def score(name, references, predictions, **given):
    return normeval_hf.load(name).compute(predictions=predictions, references=references, **given)


def need(tool):
    """Optional tools may be absent from a laptop, never from CI."""
    from normeval_hf.normalizers.building import TOOLS

    if not TOOLS[tool].installed():
        absent(f"{tool} is not installed: {TOOLS[tool].install}")


def absent(reason):
    (pytest.fail if os.environ.get("NORMEVAL_HF_ALL_TOOLS") else pytest.skip)(reason)


class Trigrams:
    """An encoder of character trigram counts, which records what it is asked."""

    def __init__(self):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        vectors = np.zeros((len(texts), 256))
        for row, text in enumerate(texts):
            for at in range(len(text)):
                vectors[row, zlib.crc32(f" {text} "[at : at + 3].encode()) % 256] += 1
        return vectors


@pytest.fixture
def trigrams():
    return Trigrams()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Folders of an untrained ELECTRA and T5 that know the words of the sample."""
    import tokenizers
    import transformers

    texts = [t for code in ("bn", "en") for t in normeval_hf.load_corpus("sample", code)["text"][:]]
    core = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="[UNK]"))
    core.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    core.decoder = tokenizers.decoders.Metaspace()
    special = {
        "pad_token": "[PAD]",
        "eos_token": "[SEP]",
        "unk_token": "[UNK]",
        "cls_token": "[CLS]",
    }
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=1500, special_tokens=list(special.values()), show_progress=False
    )
    core.train_from_iterator(texts, trainer)
    core.post_processor = tokenizers.processors.TemplateProcessing(
        "[CLS] $A [SEP]", special_tokens=[("[CLS]", 3), ("[SEP]", 1)]
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, model_max_length=64, **special
    )
    transformers.set_seed(0)
    size = {"vocab_size": 1500, "pad_token_id": 0}
    electra = transformers.ElectraConfig(
        embedding_size=16,
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
        **size,
    )
    t5 = transformers.T5Config(
        d_model=32,
        d_kv=8,
        d_ff=32,
        num_layers=1,
        num_heads=2,
        decoder_start_token_id=0,
        eos_token_id=1,
        **size,
    )
    folders = {}
    for name, model in (
        ("electra", transformers.ElectraModel(electra)),
        ("t5", transformers.T5ForConditionalGeneration(t5)),
    ):
        folders[name] = str(tmp_path_factory.mktemp("models") / name)
        model.save_pretrained(folders[name])
        tokenizer.save_pretrained(folders[name])
    return folders


@pytest.fixture(scope="module")
def space():
    from normeval_hf.spaces_app import page, serving

    blocks = page.build()
    serving.launch(blocks, prevent_thread_lock=True, quiet=True)
    yield blocks
    blocks.close()


@pytest.fixture
def command(capsys):
    """Run the command in this process: its status, output and errors."""
    from normeval_hf.cli import main

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def report_of(command):
    def run(*arguments):
        status, out, err = command("compare", *arguments, "--format", "json")
        assert status == 0, err
        return json.loads(out)

    return run


def python(*arguments, cwd=None, status=0, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == status, done.stderr[-3000:]
    return done


@dataclass
class Reply:
    body: bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


@pytest.fixture
def serve():
    """A loopback server. `respond(request)` gives bytes, a `Reply`, or None for 404."""
    servers = []

    def start(respond):
        class Handler(http.server.BaseHTTPRequestHandler):
            def answer(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                found = respond(self)
                reply = found if isinstance(found, Reply) else Reply(found or b"")
                self.send_response(404 if found is None else reply.status)
                headers = {"Content-Length": len(reply.body), "ETag": f'"{zlib.crc32(reply.body)}"'}
                for name, value in (headers | reply.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else reply.body)

            do_GET = do_HEAD = do_POST = answer

            def log_message(self, *_):
                pass

        servers.append(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.02], daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
