"""What `speed.py` times. A contender does its imports and loading, and returns the work to time."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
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
    data: Callable  # gives a dict, which is made once and handed to each process
    ours: Callable  # each contender takes that dict
    theirs: Callable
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


def peer(data, methods, **settings):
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
    return peer(data, ["irs"], embedding_model=encoder)


def one_encode_call(data, model):
    from sentence_transformers import SentenceTransformer

    rows = len(data["original"])
    encoder = SentenceTransformer(model)
    encoder.encode(["warm"])

    def work():
        vectors = encoder.encode(data["original"] + data["normalized"], normalize_embeddings=True)
        return {"irs": float((vectors[:rows] * vectors[rows:]).sum(axis=1).mean())}

    return work


def peer_mpd(data, classifiers):
    from normeval import NormalizationEvaluator

    from normeval_hf.metrics.mpd.classifiers import named_classifiers
    from normeval_hf.metrics.mpd.estimators import built

    chosen = named_classifiers(normeval_hf.Options.of(classifiers=classifiers), "classes")
    named = {name: built(classifier) for name, classifier in chosen.items()}

    def work():
        values = {}
        for tool, normalized in data["sides"].items():
            evaluator = NormalizationEvaluator(
                data["original"], normalized, data["labels"], list(named.values())
            )
            results = evaluator.calculate_traditional_dsp(n_splits=10).values()
            for name, result in zip(named, results, strict=True):
                values[f"{tool} {name}"] = result["DSP (Delta)"]
        return values

    return work


def our_mpd(data, classifiers):
    # Both lines import, which must happen before the clock starts.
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
    # The first call loads the model. These texts are in the right script, and are not timed later.
    module.compute(
        predictions=[f"{text} 1" for text in data["normalized"][:2]],
        references=[f"{text} 1" for text in data["original"][:2]],
    )
    if feed == "columns":
        from datasets import Dataset

        data = Dataset.from_dict(data)
    original = data["original"]
    normalized = data["normalized"]

    def work():
        if feed != "batches":
            return module.compute(predictions=normalized, references=original)
        for start in range(0, len(original), 64):
            batch = slice(start, start + 64)
            module.add_batch(predictions=normalized[batch], references=original[batch])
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
    client = Client(page.local_url, verbose=False)
    upload = handle_file(_files(data) / "original.txt")

    def work():
        client.predict(
            upload=upload,
            language="en",
            normalizers=["snowball"],
            metrics=["cr", "anld", "divergence"],
            api_name="/compare",
        )
        return {}

    return work


def peer_word_metrics(data):
    return peer(data, ["cr", "anld", "kl_divergence"])


def compare_cases(language):
    large = partial(pairs, language, 200_000)
    small = partial(pairs, language, 2_000)
    on_whitespace = partial(through_compare, tokenizer="whitespace")
    on_words = partial(through_compare, tokenizer="words")
    title = "compare, CR + ANLD + divergence"
    theirs = peer_word_metrics
    yield Case(f"{title}, 200,000 {language}, whitespace", large, on_whitespace, theirs)
    yield Case(f"{title}, 200,000 {language}, words", large, on_words, theirs, tolerance=None)
    yield Case(f"{title}, 2,000 {language}, words", small, on_words, theirs, tolerance=None)


def module_cases(name, language):
    large = partial(pairs, language, 200_000)
    ours = partial(through_module, name=name, tokenizer="whitespace")
    theirs = partial(peer, methods=[name])
    for feed in ("lists", "columns", "batches"):
        title = f"{name} module, {feed}, 200,000 {language}"
        yield Case(title, large, partial(ours, feed=feed), theirs)
    if name == "anld":
        small = partial(pairs, language, 2_000)
        dropped = partial(large, drop=True)
        yield Case(f"anld module, lists, 2,000 {language}", small, ours, theirs)
        yield Case(f"anld module, words dropped, 200,000 {language}", dropped, ours, theirs)


def command_cases(language):
    for rows in (2_000, 200_000):
        title = f"command, CR + ANLD, whole process, {rows:,} {language}"
        yield Case(title, partial(pairs, language, rows), through_command, peer_script)


def irs_cases(corpus, language, model):
    title = f"irs module, 1,000 {language}"
    data = partial(sentences, corpus, language, 1000)
    ours = partial(through_module, name="irs", language=language)
    theirs = partial(peer_irs, model=model)
    yield Case(title, data, ours, theirs, tolerance=1e-4)
    once = partial(one_encode_call, model=model)
    yield Case(f"{title}, against one sentence-transformers call", data, ours, once, tolerance=1e-4)
    if _has_bf16():
        yield Case(f"{title}, bf16", data, partial(ours, precision="bf16"), theirs, tolerance=5e-3)


def mpd_case(corpus, language, tools, classifiers):
    return Case(
        f"MPD, {' '.join(classifiers)}, {corpus} {language}, normalizers: {len(tools)}",
        partial(classified, corpus, language, tools),
        partial(our_mpd, classifiers=classifiers),
        partial(peer_mpd, classifiers=classifiers),
        tolerance=1e-3,  # an iterative solver stops a little elsewhere on one BLAS thread
    )


def cases():
    for language in ("en", "bn"):
        yield from compare_cases(language)
        yield from module_cases("cr", language)
        yield from module_cases("anld", language)
        yield from command_cases(language)
    upload = partial(pairs, "en", 50_000)
    yield Case("Space, CR + ANLD + divergence, 50,000 en", upload, through_space, peer_word_metrics)

    yield from irs_cases("banking77", "en", DISTILBERT)
    yield from irs_cases("bangla_sentiment", "bn", MINILM)

    linear = ["lr", "nb", "linear_svm"]
    of_the_paper = ["lr", "nb", "svm", "rf"]
    four_tools = ["bangla-light", "truncate:3", "truncate:4", "truncate:5"]
    yield mpd_case("bangla_sentiment", "bn", ["bangla-light"], linear)
    yield mpd_case("sib200", "en", ["snowball"], linear)
    yield mpd_case("bangla_sentiment", "bn", ["bangla-light"], of_the_paper)
    yield mpd_case("sib200", "bn", four_tools, of_the_paper)


def _has_bf16():
    info = Path("/proc/cpuinfo")
    return info.exists() and "_bf16" in info.read_text()
