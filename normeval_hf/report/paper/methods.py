"""The methods section, from the records of what ran."""

from collections.abc import Iterator

from normeval_hf.core import records
from normeval_hf.core.errors import counted, joined
from normeval_hf.core.escaping import plain
from normeval_hf.corpus.headings import key
from normeval_hf.normalizers.building import TOOLS
from normeval_hf.normalizers.recipe import Recipe
from normeval_hf.report.data import CorpusFacts, Measure, Summary
from normeval_hf.report.paper.main_tables import Reports
from normeval_hf.report.render import glossary, study_tables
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


def methods_section(reports: Reports, terms: dict[str, str]) -> str:
    """`terms` are the headings of the tables, with their meanings."""
    study = {name: data for name, (data, _) in reports.items()}
    corpora_of: dict[str, list[str]] = {}  # by sentence
    for name, data in study.items():
        for sentence in dict.fromkeys(_methods(data)):
            corpora_of.setdefault(sentence, []).append(name)
    by_corpora: dict[tuple[str, ...], list[str]] = {
        tuple(study): [*_opening(study), *_versions(reports)]
    }
    for sentence, names in corpora_of.items():
        by_corpora.setdefault(tuple(names), []).append(sentence)

    paragraphs = []
    for corpora in sorted(by_corpora, key=len, reverse=True):
        heading = "Set-up" if len(corpora) == len(study) else f"On {joined(corpora)}"
        paragraphs.append([rf"\paragraph{{{escape(heading)}.}}", *by_corpora[corpora]])
    paragraphs.append([r"\paragraph{Measures.}", *_definitions(study, terms)])
    signatures = "".join(f"% Signature: {plain(data.signature)}\n" for data in study.values())
    return signatures + "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def _opening(study: dict[str, Summary]) -> Iterator[str]:
    corpora = (f"{name} ({', '.join(_corpus_sizes(data))})" for name, data in study.items())
    normalizers = list(study_tables.normalizers(study)) or [study_tables.UNCHANGED]
    versions = dict.fromkeys(data.methods.version for data in study.values())
    yield escape(f"We compared {joined(normalizers)} on {joined(corpora)}.")
    yield escape(f"All scores are from normeval-hf {joined(versions)}.")


def _versions(reports: Reports) -> Iterator[str]:
    """Of the stemmers and lemmatizers."""
    recipes = (recipe for _, details in reports.values() for recipe in details.normalizers.values())
    steps = (step for recipe in recipes if isinstance(recipe, Recipe) for step in recipe.steps)
    versions = {step.step: step.version for step in steps if step.step in TOOLS}
    if versions:
        named = (f"{name} ({version})" for name, version in versions.items())
        yield escape(f"The tools and their versions are {joined(named)}.")


def _definitions(study: dict[str, Summary], terms: dict[str, str]) -> Iterator[str]:
    measures = (measure for data in study.values() for measure in data.methods.measures)
    yield from _measures(list(dict.fromkeys(measures)))
    of_tasks = (item for data in study.values() for item in glossary.of_task(data).items())
    for term, meaning in dict.fromkeys([*of_tasks, *terms.items()]):
        yield rf"\textbf{{{escape(term)}.}} {escape(meaning)}"


def _methods(data: Summary) -> Iterator[str]:
    """Sentence by sentence, in LaTeX."""
    ran = data.methods
    yield _WORDS.get(ran.tokenizer, f"Words came from the function {escape(ran.tokenizer)}.")
    if key(data.corpus.columns.get("label", "label")) not in ("label", "labels"):
        yield escape(f"The labels are those of the column {data.corpus.columns['label']}.")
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
    has_gold = "gold_merges" in layout.roles
    if has_gold:
        yield "Scores on gold lemmas were compared by a paired $t$-test on jackknife values."
    if any(result.curve for result in data.results.values()):
        yield "The learning curve repeats the experiment with fewer training rows."
    if not layout.task and not has_gold:
        return
    yield (
        f"Each normalizer was tested against {escape(layout.baseline or 'the unchanged text')}, "
        f"and a corpus's $p$-values were adjusted by {_HOLM}; intervals were not."
    )
    if any(result.control and name != layout.unchanged for name, result in data.results.items()):
        yield "Those of controls were not adjusted."
    if data.pairwise:
        yield "The other pairs, in the appendix, were adjusted as a family of their own."
    if data.ablation:
        yield "We also tested each pipeline against itself without each step."


def _corpus_sizes(data: Summary) -> list[str]:
    corpus = data.corpus
    sizes = [counted(corpus.rows, "row"), counted(corpus.vocabulary, "distinct word")]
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
    return _CLASSIFIERS.get(classifier.built_in or "") or escape(classifier.spec)


def _training(record: records.Training, data: Summary) -> Iterator[str]:
    yield from _models(record)
    for classifier in record.classifiers:
        if classifier.tolerance:
            yield f"The SVM stopped at a tolerance of {classifier.tolerance:g}."
    if record.task in _TASKS and record.folds:
        yield _TASKS[record.task]
    counted_in_mean = [classifier for classifier in record.classifiers if classifier.counts]
    if len(counted_in_mean) < len(record.classifiers):
        names = joined(map(_classifier, counted_in_mean))
        yield f"Scores are those of {names} alone, as the other classifier scored far lower."
    elif len(record.classifiers) > 1:
        yield "Scores are the mean over these models."
    if drawn := record.sampling.drawn:
        rows = "labelled rows" if record.folds else "training rows"
        yield f"We used a random sample of {drawn:,} {rows}."

    folds = record.folds
    if folds is None:
        yield _test_set(record.tested_rows, data.corpus)
    else:
        together = [_GROUPS[grouping] for grouping in folds.kept_together]
        yield (
            f"We ran {folds.folds}-fold stratified cross-validation (seed {record.sampling.seed})"
            + (f", keeping {joined(together)} in one fold." if together else ".")
        )
        if folds.repeats > 1:
            yield f"The folds were drawn {folds.repeats} times."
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
    if folds and folds.repeats > 1 and record.task == "numbers":
        yield "The $t$-test's variance is that of a single repeat."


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
