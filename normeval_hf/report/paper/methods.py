"""The methods paragraph, from the signature: it says only what ran."""

import re
from collections.abc import Iterator

from normeval_hf.core.errors import counted, joined
from normeval_hf.report.data import Summary
from normeval_hf.report.render.latex import escape

Settings = dict[str, str]  # escaped
_WORDS = {
    "words": "Words were compared without case and punctuation.",
    "exact": "Words and punctuation marks were compared as written.",
    "whitespace": "Tokens were split at white space and compared as written.",
}
_FRAMEWORK = {
    "cr": "compression ratio (CR)",
    "irs": "information retention score (IRS)",
    "ses": "stemming effectiveness score (SES)",
    "anld": "average normalized Levenshtein distance (ANLD)",
    "mpd": "model performance delta (MPD)",
}
_FURTHER = {
    "aes": "the harmonic mean of IRS and the share of the vocabulary saved (AES)",
    "divergence": "the Jensen--Shannon divergence of word frequencies (JSD)",
    "paice": (
        r"under- and overstemming against gold lemmas~\cite{paice1994}, "
        r"with jackknife intervals"
    ),
}
_CLASSIFIERS = {
    "linear_svm": "a linear SVM",
    "linear_svm(tol=0.1)": "a linear SVM (tolerance 0.1)",
    "complement_nb": "complement naive Bayes",
    "lr": "logistic regression",
    "nb": "multinomial naive Bayes",
    "svm": "an RBF SVM",
    "rf": "a random forest",
}
_FEATURES = {
    "tfidf": "TF-IDF of words",
    "char": "TF-IDF of character 3- to 5-grams",
    "embeddings": "embeddings",
}
_GROUPS = {
    "near-duplicates": "near-duplicate rows",
    "duplicates": "duplicate rows",
    "given": "given groups",
}
_TESTS = {
    "corrected_t": r"the corrected resampled $t$-test~\cite{nadeau2003}",
    "wilcoxon": "the Wilcoxon signed-rank test on the folds",
    "paired_t": (
        "a $t$-test paired by row (on jackknife values for F1), with duplicates as one cluster"
    ),
}


def _raw(data: Summary) -> dict[str, str]:
    parts = re.split(r"\|(?=[a-z][\w-]*:)", data.signature.partition("|tools:")[0])
    return dict(part.partition(":")[::2] for part in parts)


def methods(data: Summary, name: str) -> Iterator[str]:
    """Sentence by sentence, in LaTeX."""
    used = {key: escape(value) for key, value in _raw(data).items()}
    ran, corpus = [metric.name for metric in data.layout.metrics], data.corpus
    facts = [counted(corpus.rows, "row"), *[f"{corpus.classes} classes"] * ("mpd" in ran)]
    facts += [counted(corpus.queries or 0, "query")] * ("retrieval" in ran)
    yield (
        f"On {escape(name)} ({', '.join(facts)}) we compared {escape(joined(data.results))} with "
        f"normeval-hf {used['normeval-hf']}."
    )
    yield _WORDS.get(used["tokenizer"], f"Words came from the function {used['tokenizer']}.")
    if own := [_FRAMEWORK[one] for one in ran if one in _FRAMEWORK]:
        yield rf"We report the {joined(own)}~\cite{{kafi2025}}."
    if further := [_FURTHER[one] for one in ran if one in _FURTHER]:
        yield f"We{' also' * bool(own)} report {joined(further)}."
    if {"irs", "ses", "aes"} & set(ran):
        sample = f", on a random sample that gives it to $\\pm${used.get('irs_error')} (95\\%)"
        yield f"IRS used the encoder {used['encoder']}{sample * ('irs_error' in used)}."
    if "subword_tokenizer" in used:
        yield f"Subword tokens are those of {used['subword_tokenizer']}."
    if "max_rows" in used and int(used["max_rows"]) < corpus.rows:
        yield f"Models saw a random sample of {int(used['max_rows']):,} rows."
    if "mpd" in ran:
        yield from _classification(data, used)
    if "retrieval" in ran:
        retriever = rf"BM25~\cite{{robertson2009}} ({used.get('bm25', '').replace(',', ', ')})"
        yield (
            f"Search used {used.get('retriever', retriever)}, with a $t$-test paired by query in "
            "which queries on the same passages are one cluster."
        )
    if data.layout.task or data.pairwise:
        yield (
            f"Changes are against {escape(data.layout.baseline or 'the original text')}, and "
            r"$p$-values are adjusted within each table by Holm's method~\cite{holm1979}"
            f"{', but for those of controls' * any(one.control for one in data.results.values())}."
        )


def _classification(data: Summary, used: Settings) -> Iterator[str]:
    corpus, first = data.corpus, next(iter(data.results.values())).scores
    if "model" in used:
        yield f"The model {used['model']} was applied to each side without retraining."
    else:
        listed = re.split(r",(?![^()]*\))", _raw(data)["classifiers"])
        listed = listed if len(listed) == len(data.layout.parts) else data.layout.parts
        names = dict(
            zip(
                data.layout.parts,
                (_CLASSIFIERS.get(one) or escape(one) for one in listed),
                strict=False,
            )
        )
        features = f" on {_FEATURES[used['representation']]}" if "representation" in used else ""
        yield (
            rf"We trained {joined(names.values() or [used['classifiers']])}{features} "
            rf"(scikit-learn {used['scikit-learn']}~\cite{{pedregosa2011}})."
        )
        alone = [
            n
            for part, n in names.items()
            if first.get(f"mpd_{part}_original") == first.get("mpd_original")
        ]
        if len(names) > 1:
            yield (
                f"MPD is that of {alone[0]} alone, as the other scored far lower."
                if len(alone) == 1
                else "MPD is the mean over these classifiers."
            )
    if corpus.test_rows:
        yield (
            f"Scores are on a separate test set, {corpus.test_rows:,} of those rows, of which "
            f"{corpus.test_rows_in_training:,} also occur in training."
        )
    elif "folds" in used:
        together = [_GROUPS[one] for one in used["groups"].split("+") if one in _GROUPS]
        yield (
            (
                f"We ran {used['repeats']}$\\times${used['folds']}-fold stratified "
                f"cross-validation (seed {used['seed']})"
            )
            + (f", keeping {joined(together)} in one fold." if together else ".")
        )
    if re.search(r"\+repair\b", data.signature.partition("|tools:")[2].split("=", 1)[-1]):
        yield "The words that repair keeps were learned from training rows alone."
    yield f"Differences were tested by {_TESTS[_raw(data)['test']]}."
