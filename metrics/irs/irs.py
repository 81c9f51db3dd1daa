from normeval_hf.hf import module  # From: .

_KWARGS_DESCRIPTION = """
Args:
    predictions (list of str): the normalized texts.
    references (list of str): the original texts. With `sources` they are the gold forms, which
        this metric does not read.
    sources (list of str, optional): the original texts.
    tokenizer (str or function, default "words"): "words" ignores case and punctuation; "exact"
        and "whitespace" do not.
    language (str, optional): such as "bn" or "en".
    encoder (str or object, optional): a Hub id, a folder, or an object with `.encode(texts)`.
        The default is DistilBERT if `language` is "en", and otherwise multilingual MiniLM.
    device (str, optional): such as "cpu" or "cuda". The default is a GPU if there is one.
    precision (str, default "fp32"): or "bf16" or "fp16".
    batch_size (int, optional): texts in one batch of the encoder.
    max_rows (int, optional): embed only a sample of this size, drawn by `seed` (default 42).
    irs_error (float, default 0): stop embedding rows when the 95% interval of IRS is this
        narrow on each side.
    details (bool, default False): add `irs_details`, with the signature and each row's cosine.

Returns:
    irs (float): 1 for unchanged text. Higher keeps more meaning.
    irs_low, irs_high (float): its 95% interval.
    irs_rows (int): the rows that were embedded.
    irs_floor (float): the mean cosine between a text and the normalized form of another text.
    irs_rescaled (float): IRS on a scale where the floor is 0.

Examples:
    >>> irs = evaluate.load("./metrics/irs")
    >>> original = ["The cats were running", "A cat runs"]
    >>> normalized = ["the cat were run", "a cat run"]
    >>> result = irs.compute(predictions=normalized, references=original, language="en")
    >>> round(result["irs"], 2), round(result["irs_floor"], 2)
    (0.93, 0.83)
"""


class Irs(module.Module):
    """Information Retention Score (IRS): how much meaning a text keeps, as an encoder sees it.

        IRS = mean over rows of cosine(embedding before, embedding after)

    The code of the formula is in score.py, beside this file.
    """

    usage = _KWARGS_DESCRIPTION
