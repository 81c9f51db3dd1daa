"""The methods paragraph, from the records of what ran."""

from collections.abc import Iterator

from normeval_hf.core import records
from normeval_hf.core.errors import counted, joined
from normeval_hf.report.data import CorpusFacts, Measure, Summary
from normeval_hf.report.render.latex import escape

_WORDS = {
    "words": "Words were compared without case and punctuation.",
    "exact": "Words and punctuation marks were compared as written.",
    "whitespace": "Tokens were split at white space and compared as written.",
}
_CLASSIFIERS = {
    "linear_svm": "a linear SVM",
    "balanced_svm": "a linear SVM with balanced class weights",
    "ridge": "ridge regression",
    "complement_nb": "complement naive Bayes",
    "lr": "logistic regression",
    "nb": "multinomial naive Bayes",
    "svm": "an RBF SVM",
    "rf": "a random forest",
}
_FEATURES = {
    "tfidf": "TF-IDF of words",
    "tfidf+char": "TF-IDF of words and of the original text's character 3- to 5-grams",
    "char": "TF-IDF of character 3- to 5-grams",
}
_GROUPS = {
    "near-duplicates": "near-duplicate rows",
    "duplicates": "duplicate rows",
    "given": "given groups",
}
_TASKS = {
    "multi-label": "A row can have several labels, and its rarest one stratifies the folds.",
    "numbers": "The labels are numbers, and their deciles stratify the folds.",
}
_HOLM = r"Holm's method~\cite{holm1979}"
_CORRECTED_T = r"the corrected resampled $t$-test~\cite{nadeau2003}"


def methods(data: Summary, name: str) -> Iterator[str]:
    """Sentence by sentence, in LaTeX."""
    ran = data.methods
    yield (
        f"On {escape(name)} ({', '.join(_corpus_sizes(data))}) we compared "
        f"{escape(joined(data.results))} with normeval-hf {escape(ran.version)}."
    )
    yield _WORDS.get(ran.tokenizer, f"Words came from the function {escape(ran.tokenizer)}.")
    yield from _measures(ran.measures)
    if ran.learners:
        learners = escape(joined(ran.learners))
        yield f"Except in classification, {learners} learned from all training rows."
    for record in ran.records:
        match record:
            case records.Embedding():
                yield _embedding(record)
            case records.Weighting(beta=beta) if beta != 1:
                yield rf"The harmonic mean was weighted with $\beta$ = {beta:g}."
            case records.TokenCount():
                yield f"Subword tokens are those of {escape(record.tokenizer)}."
            case records.Training():
                yield from _training(record, data)
            case records.Prediction():
                yield from _prediction(record, data)
            case records.Search():
                yield from _search(record)
    yield from _comparisons(data)


def _comparisons(data: Summary) -> Iterator[str]:
    layout = data.layout
    if layout.task:
        has_control = any(result.control for result in data.results.values())
        yield (
            f"Verdicts rest on the change in {escape(str(layout.measure))} against "
            f"{escape(layout.against)}, with $p$-values adjusted by {_HOLM}"
            + (", but for those of controls." if has_control else ".")
        )
    if any(result.curve for result in data.results.values()):
        yield "The learning curve repeats the experiment with fewer training rows."
    tested = []
    if data.pairwise:
        tested.append("the normalizers in pairs")
    if data.ablation:
        tested.append("each pipeline against itself without each step")
    if not tested:
        return
    yield f"We tested {' and '.join(tested)}, adjusting $p$-values within each table by {_HOLM}."
    if "gold_merges" in layout.roles:
        yield "Scores on gold lemmas were compared by a paired $t$-test on jackknife values."


def _corpus_sizes(data: Summary) -> list[str]:
    corpus = data.corpus
    sizes = [counted(corpus.rows, "row")]
    for record in data.methods.records:
        is_of_labels = isinstance(record, records.Training | records.Prediction)
        if is_of_labels and corpus.classes:
            sizes.append(counted(corpus.classes, "class"))
        elif is_of_labels and corpus.labels:
            sizes.append(counted(corpus.labels, "label"))
        elif isinstance(record, records.Search) and not record.generated:
            sizes.append(counted(record.queries, "query"))
    return sizes


def _measures(measures: list[Measure]) -> Iterator[str]:
    """A sentence for each source."""
    by_source: dict[str | None, list[str]] = {}
    for measure in measures:
        by_source.setdefault(measure.source, []).append(escape(measure.described))
    for index, (source, names) in enumerate(by_source.items()):
        citation = rf"~\cite{{{escape(source)}}}" if source else ""
        yield f"We {'also report' if index else 'report'} the {joined(names)}{citation}."


def _embedding(record: records.Embedding) -> str:
    sentence = f"Texts were embedded by {escape(record.encoder.name)}"
    drawn = record.sampling.drawn
    if record.error:
        among = f" of at most {drawn:,} rows" if drawn else ""
        sentence += rf", on a random sample{among} that aims at the mean cosine to $\pm$"
        sentence += rf"{record.error:g} (95\%)"
    elif drawn:
        sentence += f", on a random sample of {drawn:,} rows"
    return f"{sentence}."


def _classifier(classifier: records.Classifier) -> str:
    if classifier.fine_tuning:
        return escape(classifier.fine_tuning.model)
    name = _CLASSIFIERS.get(classifier.built_in or "") or escape(classifier.spec)
    return f"{name} (tolerance {classifier.tolerance:g})" if classifier.tolerance else name


def _training(record: records.Training, data: Summary) -> Iterator[str]:
    yield from _models(record)
    if record.task in _TASKS and record.folds:
        yield _TASKS[record.task]
    counted_in_mean = [classifier for classifier in record.classifiers if classifier.counts]
    if len(counted_in_mean) < len(record.classifiers):
        names = joined(map(_classifier, counted_in_mean))
        yield f"The change is that of {names} alone, as the other classifier scored far lower."
    elif len(record.classifiers) > 1:
        yield "The change is the mean over these classifiers."
    if drawn := record.sampling.drawn:
        rows = "labelled rows" if record.folds else "training rows"
        yield f"We used a random sample of {drawn:,} {rows}."

    folds = record.folds
    if folds is None:
        yield _test_set(record.tested_rows, data.corpus)
    else:
        together = [_GROUPS[grouping] for grouping in folds.kept_together]
        yield (
            rf"We ran {folds.repeats}$\times${folds.folds}-fold stratified cross-validation "
            f"(seed {record.sampling.seed})"
            + (f", keeping {joined(together)} in one fold." if together else ".")
        )
    if learners := data.methods.learners:
        yield f"Here {escape(joined(learners))} learned from each model's training rows alone."

    if folds is None:
        yield _row_test(record.scoring)
    elif folds.test == "corrected_t":
        yield f"Differences were tested by {_CORRECTED_T}."
    else:
        which = "the folds"
        if folds.repeats > 1:
            which = "the folds of each repeat, and we report the median $p$-value"
        yield f"Differences were tested by the Wilcoxon signed-rank test on {which}."
        yield f"Intervals are those of {_CORRECTED_T}."


def _models(record: records.Training) -> Iterator[str]:
    on_features, on_texts = [], []
    for classifier in record.classifiers:
        if tuning := classifier.fine_tuning:
            yield (
                f"We fine-tuned {escape(tuning.model)} on the texts (epochs {tuning.epochs:g}, "
                f"learning rate {tuning.learning_rate:g}, batch size {tuning.batch_size}; "
                f"transformers {escape(record.libraries['transformers'])})."
            )
        elif classifier.reads_text:
            on_texts.append(_classifier(classifier))
        else:
            on_features.append(_classifier(classifier))
    library = rf"(scikit-learn {escape(record.libraries['scikit-learn'])}~\cite{{pedregosa2011}})"
    if on_features and record.encoder:
        encoder = escape(record.encoder.name)
        yield f"We trained {joined(on_features)} on embeddings from {encoder} {library}."
    elif on_features:
        features = _FEATURES.get(str(record.representation), "features")
        yield f"We trained {joined(on_features)} on {features} {library}."
    if on_texts:
        yield f"We trained {joined(on_texts)} on the texts {library}."


def _prediction(record: records.Prediction, data: Summary) -> Iterator[str]:
    model = f"{record.model}@{record.revision}" if record.revision else record.model
    yield f"The model {escape(model)} was applied to each side without retraining."
    if record.template:
        yield f"Its hypothesis for a class was ``{escape(record.template.format('CLASS'))}''"
    if record.on_test_set:
        yield f"Scores are on a separate test set, {record.tested_rows:,} of those rows."
    elif record.sampling.drawn:
        yield f"It was given a random sample of {record.sampling.drawn:,} labelled rows."
    if learners := data.methods.learners:
        source = "the training rows"
        if not record.on_test_set:
            source = "other folds than that of the scored row, with each group in one fold"
        yield f"Here {escape(joined(learners))} learned from {source}."
    yield _row_test(record.scoring)


def _test_set(rows: int, corpus: CorpusFacts) -> str:
    return (
        f"Scores are on a separate test set, {rows:,} of those rows, of which "
        f"{corpus.test_rows_in_training:,} also occur in training."
    )


def _row_test(scoring: str) -> str:
    values = (
        " (on jackknife values for F1)"
        if scoring in ("f1_macro", "f1_weighted", "f1_micro")
        else ""
    )
    return (
        f"Differences were tested by a $t$-test paired by row{values}, with duplicates as one "
        "cluster."
    )


def _search(record: records.Search) -> Iterator[str]:
    if record.generated:
        yield (
            f"We generated {record.queries:,} queries: each is a sentence that was taken out of "
            f"one of {record.generated.passages:,} rows, and the rest of that row is its answer."
        )
    retriever = record.retriever
    if isinstance(retriever, records.Bm25):
        name = rf"BM25~\cite{{robertson2009}} (k1={retriever.k1}, b={retriever.b})"
    elif isinstance(retriever, records.Engine):
        name = f"the function {escape(retriever.name)}"
    elif retriever.revision:
        name = escape(f"{retriever.model}@{retriever.revision}")
    else:
        name = escape(retriever.model)
    yield (
        f"Search used {name}, with a $t$-test paired by query in which queries on the same "
        "passages are one cluster."
    )
