from normeval_hf.hf import module  # From: .

_KWARGS_DESCRIPTION = """
Args:
    predictions (list of str): the normalized texts.
    references (list of str): the original texts. With `sources` they are the gold forms, which
        this metric does not read.
    sources (list of str, optional): the original texts.
    labels (list): for each row a class, a list of labels, or a number.
    task (str, optional): "classes", "multi-label" or "numbers". The default follows the type of
        the labels.
    classifiers (list, optional): names, scikit-learn estimators, or "hf:MODEL" to fine-tune.
        The default is linear_svm and complement_nb; balanced_svm for several labels; ridge for
        numbers.
    model (optional): a fitted estimator, a function of texts or a Hub id, to score as it is.
    representation (str, default "tfidf"): or "tfidf+char", "char" or "embeddings".
    scoring (str, default "f1_macro", or "r2" for numbers): or "f1_weighted", "f1_micro" or
        "accuracy". With `model` it can be a function of a prediction and its label.
    folds (int, default 10): of the cross-validation.
    repeats (int, optional): draws of the folds. The default is 5, or fewer on a large corpus.
    seed (int, default 42): of folds, models and samples.
    groups (list or False, optional): rows of one group stay in one fold, as near-duplicates do
        by default.
    test (str, default "corrected_t"): or "wilcoxon".
    curve (bool, default False): add `mpd_curve`, the same keys at smaller training sizes.
    max_rows (int, optional): use a sample of this size.
    workers (int, optional): folds that run at once. The default is all cores.
    protocol (str, optional): "paper" for the set-up of the authors.
    epochs (float, default 3), learning_rate (float, default 5e-5): for fine-tuning.
    encoder, device, precision, batch_size (optional): for a pretrained model, as in `irs`.
    tokenizer (str or function, default "words"): "words" ignores case and punctuation; "exact"
        and "whitespace" do not.
    language (str, optional): such as "bn" or "en".
    details (bool, default False): add `mpd_details`, with the signature, the folds and each
        fold's scores.

Returns:
    mpd (float): above 0, normalizing helps.
    mpd_low, mpd_high (float): its 95% interval.
    mpd_p_value (float): two-sided.
    mpd_original, mpd_normalized (float): the two scores.
    The same keys for each classifier, such as mpd_linear_svm and mpd_complement_nb_p_value.

Examples:
    >>> mpd = evaluate.load("./metrics/mpd")
    >>> original = [f"{word} {row}" for row in range(20) for word in ("universe", "university")]
    >>> normalized = [f"univers {row}" for row in range(20) for _ in range(2)]
    >>> labels = ["space", "school"] * 20
    >>> result = mpd.compute(predictions=normalized, references=original, labels=labels)
    >>> result["mpd_original"], result["mpd"] < -0.4, result["mpd_p_value"] < 0.05
    (1.0, True, True)
"""


class Mpd(module.Module):
    """Model Performance Delta (MPD): how a model's score changes when its text is normalized.

        MPD = mean over folds and models of (score on normalized − score on original text)

    The code of the formula is in score.py, beside this file.
    """

    usage = _KWARGS_DESCRIPTION
    row_inputs = ("labels",)
