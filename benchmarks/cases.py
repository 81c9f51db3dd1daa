"""What `speed.py` times. A contender does its imports and loading, and returns the work to time."""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import texts

import normeval_hf

DISTILBERT = "distilbert/distilbert-base-uncased"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SAME_FOLDS = {"protocol": "paper", "metrics": ["mpd"], "cache": False}


@dataclass(frozen=True)
class Case:
    title: str
    data: object  # () -> dict, made once and handed to each process
    ours: object
    theirs: object
    tolerance: float | None = 1e-9  # None where the definitions differ


def pairs(language, rows, drop=False):
    original = list(texts.long_rows(language, rows))
    return {"original": original, "normalized": texts.stemmed(original, language, drop)}


def sentences(name, language, rows):
    original = texts.corpus(name, language).shuffle(0)["text"][:rows]
    return {"original": original, "normalized": texts.stemmed(original, language)}


def classified(name, language, tools):
    original, labels = texts.labelled(name, language)
    run = partial(normeval_hf.normalize, original, language=language, tokenizer="whitespace")
    return {"original": original, "labels": labels, "sides": {tool: run(tool) for tool in tools}}


def peer(data, *methods, **settings):
    from normeval import NormalizationEvaluator

    def work():
        evaluator = NormalizationEvaluator(data["original"], data["normalized"], **settings)
        values = {name: getattr(evaluator, f"calculate_{name}")() for name in methods}
        return {name: value for name, value in values.items() if name != "anld"}  # it misaligns

    return work


def peer_irs(data, model):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(model)
    encoder.encode(["warm"])
    return peer(data, "irs", embedding_model=encoder)


def one_encode_call(data, model):
    from sentence_transformers import SentenceTransformer

    encoder, rows = SentenceTransformer(model), len(data["original"])
    encoder.encode(["warm"])

    def work():
        vectors = encoder.encode(data["original"] + data["normalized"], normalize_embeddings=True)
        return {"irs": float((vectors[:rows] * vectors[rows:]).sum(axis=1).mean())}

    return work


def peer_mpd(data, classifiers):
    from normeval import NormalizationEvaluator

    from normeval_hf.metrics.mpd.classifiers import named_classifiers
    from normeval_hf.metrics.mpd.estimators import built

    chosen = named_classifiers(normeval_hf.Options.of(classifiers=classifiers))
    named = {name: built(one) for name, one in chosen.items()}

    def work():
        values = {}
        for tool, normalized in data["sides"].items():
            evaluator = NormalizationEvaluator(
                data["original"], normalized, data["labels"], list(named.values())
            )
            results = evaluator.calculate_traditional_dsp(n_splits=10).values()
            values |= {
                f"{tool} {name}": one["DSP (Delta)"]
                for name, one in zip(named, results, strict=True)
            }
        return values

    return work


def our_mpd(data, classifiers):
    import normeval_hf.metrics.mpd.experiment

    compare = normeval_hf.compare

    def work():
        report = compare(
            data["original"],
            data["sides"],
            labels=data["labels"],
            classifiers=classifiers,
            **SAME_FOLDS,
        )
        return {
            f"{tool} {name}": result[f"mpd_{name}"]
            for tool, result in report.results.items()
            for name in classifiers
        }

    return work


def through_compare(data, tokenizer):
    def work(original=data["original"], normalized=data["normalized"]):
        report = normeval_hf.compare(
            original, {"it": normalized}, tokenizer=tokenizer, metrics="cr,anld,divergence"
        )
        return {
            "cr": report.results["it"]["cr"],
            "kl_divergence": report.results["it"]["divergence_kl"],
        }

    work(["warm words"], ["warm word"])
    return work


def through_module(data, name, feed="lists", **options):
    module = normeval_hf.load(name, **options)
    module.compute(predictions=["warm word", "up"], references=["warm words", "up"])
    original, normalized = data["original"], data["normalized"]
    if feed == "columns":
        from datasets import Dataset

        table = Dataset.from_dict(data)
        original, normalized = table["original"], table["normalized"]

    def work():
        if feed != "batches":
            return module.compute(predictions=normalized, references=original)
        for at in range(0, len(original), 64):
            module.add_batch(
                predictions=normalized[at : at + 64], references=original[at : at + 64]
            )
        return module.compute()

    return work


def _files(data):
    folder = Path(tempfile.mkdtemp())
    for side, rows in data.items():
        (folder / f"{side}.txt").write_text(
            "\n".join(" ".join(row.split()) for row in rows), "utf-8"
        )
    return folder


def _process(folder, *arguments):
    def work():
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
        return {}

    return work


def through_command(data):
    arguments = "-m normeval_hf compare original.txt -n file:normalized.txt --metrics cr,anld"
    return _process(_files(data), *arguments.split())


def peer_script(data):
    script = (
        "from normeval import NormalizationEvaluator as E;"
        "read = lambda name: open(name, encoding='utf-8').read().split('\\n');"
        "e = E(read('original.txt'), read('normalized.txt'));"
        "print(e.calculate_cr(), e.calculate_anld())"
    )
    return _process(_files(data), "-c", script)


def through_space(data):
    from gradio_client import Client, handle_file

    from normeval_hf.spaces_app import app

    page = app.demo
    app.serving.launch(page, prevent_thread_lock=True, quiet=True)
    client, upload = (
        Client(page.local_url, verbose=False),
        handle_file(_files(data) / "original.txt"),
    )

    def work():
        client.predict(
            "sample",
            upload,
            "en",
            ["snowball"],
            ["cr", "anld", "divergence"],
            None,
            None,
            None,
            [],
            api_name="/compare",
        )
        return {}

    return work


def cases():
    three = lambda data: peer(data, "cr", "anld", "kl_divergence")  # noqa: E731
    for language in ("en", "bn"):
        large, small = partial(pairs, language, 200_000), partial(pairs, language, 2_000)
        title = "compare, CR + ANLD + divergence"
        for tokenizer, tolerance in (("whitespace", 1e-9), ("words", None)):
            ours = partial(through_compare, tokenizer=tokenizer)
            yield Case(f"{title}, 200,000 {language}, {tokenizer}", large, ours, three, tolerance)
        yield Case(f"{title}, 2,000 {language}, words", small, ours, three, None)
        for name in ("cr", "anld"):
            theirs = partial(lambda data, name: peer(data, name), name=name)
            for feed in ("lists", "columns", "batches"):
                ours = partial(through_module, name=name, feed=feed, tokenizer="whitespace")
                yield Case(f"{name} module, {feed}, 200,000 {language}", large, ours, theirs)
        ours, dropped = partial(ours, feed="lists"), partial(large, drop=True)
        yield Case(f"anld module, lists, 2,000 {language}", small, ours, theirs)
        yield Case(f"anld module, words dropped, 200,000 {language}", dropped, ours, theirs)
        for rows, data in ((2_000, small), (200_000, large)):
            title = f"command, CR + ANLD, whole process, {rows:,} {language}"
            yield Case(title, data, through_command, peer_script)
    upload = partial(pairs, "en", 50_000)
    yield Case("Space, CR + ANLD + divergence, 50,000 en", upload, through_space, three)

    for name, language, model in (
        ("banking77", "en", DISTILBERT),
        ("bangla_sentiment", "bn", MINILM),
    ):
        data, theirs = partial(sentences, name, language, 1000), partial(peer_irs, model=model)
        ours, title = (
            partial(through_module, name="irs", language=language),
            f"irs module, 1,000 {language}",
        )
        yield Case(title, data, ours, theirs, 1e-4)
        once = partial(one_encode_call, model=model)
        yield Case(f"{title}, against one sentence-transformers call", data, ours, once, 1e-4)
        if _has_bf16():
            yield Case(f"{title}, bf16", data, partial(ours, precision="bf16"), theirs, 5e-3)

    linear, papers = ["lr", "nb", "linear_svm"], ["lr", "nb", "svm", "rf"]
    four = ["bangla-light", "truncate:3", "truncate:4", "truncate:5"]
    for name, language, tools, classifiers in (
        ("bangla_sentiment", "bn", four[:1], linear),
        ("sib200", "en", ["snowball"], linear),
        ("bangla_sentiment", "bn", four[:1], papers),
        ("sib200", "bn", four, papers),
    ):
        yield Case(
            f"MPD, {' '.join(classifiers)}, {name} {language}, normalizers: {len(tools)}",
            partial(classified, name, language, tools),
            partial(our_mpd, classifiers=classifiers),
            partial(peer_mpd, classifiers=classifiers),
            1e-3,  # an iterative solver stops a little elsewhere on one BLAS thread
        )


def _has_bf16():
    info = Path("/proc/cpuinfo")
    return info.exists() and "_bf16" in info.read_text()
