"""Format 3 has records of what ran, which format 2 had only as the text of its signature."""

import re
from typing import Any, cast

import msgspec

from normeval_hf.core import catalog, records
from normeval_hf.core.errors import joined
from normeval_hf.report.data import Column, CorpusFacts, Measure, Methods
from normeval_hf.scoring import metric

Saved = dict[str, Any]
Settings = dict[str, str]
_BUILT_IN = ("linear_svm", "complement_nb", "lr", "nb", "svm", "rf")
_LOOSE_SVM = "linear_svm(tol=0.1)"
_FINE_TUNED = re.compile(r"hf:(.+)\(epochs=(.+),learning_rate=(.+),batch_size=(\d+),\w+\)")
_BM25 = re.compile(r"k1=(.+),b=(.+)")
_TEMPLATE = "This example is {}."  # the only one that was ever used


class _WithCorpus(msgspec.Struct):
    corpus: CorpusFacts


def from_format_2(data: Saved) -> Saved:
    head, _, tools = data["signature"].partition("|tools:")
    settings = dict(part.partition(":")[::2] for part in re.split(r"\|(?=[a-z][\w-]*:)", head))
    names = [layout["name"] for layout in data["layout"]["metrics"]]
    known = [name for name in names if name in catalog.metric_names()]
    kinds = list(map(metric.find, known))
    methods = Methods(
        version=settings["normeval-hf"],
        tokenizer=settings["tokenizer"],
        measures=[Measure(kind.described, kind.source) for kind in kinds if kind.described],
        records=_records(data, names, settings),
        learners=[
            name
            for name in data["results"]
            if re.search(rf"(^|,){re.escape(name)}=[^,]*\+repair\b", tools)
        ],
    )
    roles = {role: Column(*column) for role, column in metric.roles_of(known).items()}
    layout = data["layout"] | {"roles": msgspec.to_builtins(roles)}
    notices = data["notices"] + _leak_notices(methods)
    added = {"layout": layout, "notices": notices, "methods": msgspec.to_builtins(methods)}
    # It decided only what was shown.
    certainty = None if data["recommendation"]["decision"] == "undecided" else "shown"
    added["recommendation"] = data["recommendation"] | {"certainty": certainty}
    return data | {"format": 3} | added


def _leak_notices(methods: Methods) -> list[str]:
    is_cross_fitted = any(
        isinstance(record, records.Prediction) and not record.on_test_set
        for record in methods.records
    )
    if not (is_cross_fitted and methods.learners):
        return []
    return [
        f"In the release that made this report, {joined(methods.learners)} could learn from a "
        "scored row's group and near-duplicates, so the gain may be too high. Run it again."
    ]


def _records(data: Saved, names: list[str], settings: Settings) -> list[records.Record]:
    corpus = msgspec.convert(data, _WithCorpus).corpus
    found: list[records.Record] = []
    if {"irs", "ses", "aes"} & set(names):
        error = float(settings["irs_error"]) if "irs_error" in settings else None
        found.append(records.Embedding(_encoder(settings), _sampling(settings, corpus.rows), error))
    if "beta" in settings:
        found.append(records.Weighting(float(settings["beta"])))
    if "subword_tokenizer" in settings:
        found.append(records.TokenCount(settings["subword_tokenizer"]))
    if "model" in settings:
        found.append(_prediction(corpus, settings))
    elif "classifiers" in settings:
        found.append(_training(data, corpus, settings))
    if any("retrieval" in result for result in data["results"].values()):
        found.append(
            records.Search(
                _retriever(settings), settings.get("measure", "mrr"), corpus.queries or 0
            )
        )
    return found


def _encoder(settings: Settings) -> records.Encoder:
    details = map(settings.get, ("pooling", "precision", "transformers"))
    return records.Encoder(settings["encoder"], *details)


def _sampling(settings: Settings, rows: int) -> records.Sampling:
    most = int(settings["max_rows"]) if "max_rows" in settings else None
    return records.Sampling(
        int(settings.get("seed", 42)), most, most if most and most < rows else None
    )


def _training_rows(corpus: CorpusFacts) -> int:
    return corpus.rows - (corpus.rows_without_label or 0) - corpus.test_rows


def _prediction(corpus: CorpusFacts, settings: Settings) -> records.Prediction:
    test_rows = corpus.test_rows
    sampling = _sampling(settings, 0 if test_rows else _training_rows(corpus))
    model, _, revision = settings["model"].partition("@")
    return records.Prediction(
        model=model,
        revision=revision or None,
        template=_TEMPLATE if model.startswith("zero-shot:") else None,
        scoring=settings["scoring"],
        tested_rows=test_rows or sampling.drawn or _training_rows(corpus),
        on_test_set=test_rows > 0,
        sampling=sampling,
        answers=settings.get("answers", ""),
    )


def _training(data: Saved, corpus: CorpusFacts, settings: Settings) -> records.Training:
    rows = _training_rows(corpus)
    sampling = _sampling(settings, rows)
    folds = None
    if "folds" in settings:
        groups = [kind for kind in settings["groups"].split("+") if kind != "none"]
        test = cast(Any, settings["test"])
        folds = records.Folds(
            int(settings["folds"]), int(settings["repeats"]), cast(Any, tuple(groups)), test
        )
    representation = settings.get("representation")
    return records.Training(
        classifiers=_classifiers(data, settings),
        representation=representation,
        encoder=_encoder(settings) if representation == "embeddings" else None,
        scoring=settings["scoring"],
        tested_rows=int(settings.get("test_set", sampling.drawn or rows)),
        folds=folds,
        sampling=sampling,
        protocol=settings.get("protocol"),
        libraries={
            name: settings[name] for name in ("scikit-learn", "transformers") if name in settings
        },
    )


def _classifiers(data: Saved, settings: Settings) -> tuple[records.Classifier, ...]:
    specs = _split_outside_brackets(settings["classifiers"])
    first_result = next(iter(data["results"].values()))
    keys = [
        key.removeprefix("mpd_").removesuffix("_p_value")
        for key in first_result
        if re.fullmatch(r"mpd_.+_p_value", key)
    ]
    classifiers = []
    for key, spec in zip(keys, specs if len(specs) == len(keys) else keys, strict=True):
        name = "linear_svm" if spec == _LOOSE_SVM else spec
        tuning = _FINE_TUNED.fullmatch(spec)
        left_out = any(f"so {key} is left out of MPD" in notice for notice in data["notices"])
        classifier = records.Classifier(
            key=key,
            spec=spec,
            reads_text=bool(tuning) or "representation" not in settings,
            counts=not left_out,
            built_in=name if name in _BUILT_IN else None,
            tolerance=0.1 if spec == _LOOSE_SVM else None,
            fine_tuning=_fine_tuning(*tuning.groups()) if tuning else None,
        )
        classifiers.append(classifier)
    return tuple(classifiers)


def _fine_tuning(model: str, epochs: str, rate: str, batch_size: str) -> records.FineTuning:
    return records.FineTuning(model, float(epochs), float(rate), int(batch_size))


def _split_outside_brackets(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def _retriever(settings: Settings) -> records.Bm25 | records.DenseRetriever:
    if bm25 := _BM25.fullmatch(settings.get("bm25", "")):
        return records.Bm25(float(bm25[1]), float(bm25[2]), settings["bm25s"])
    model, _, revision = settings["retriever"].partition("@")
    similarity, library = settings["similarity"], settings["sentence-transformers"]
    return records.DenseRetriever(model, revision or None, similarity, library)
