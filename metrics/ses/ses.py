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
    details (bool, default False): add `ses_details`, with the signature.

Returns:
    ses (float): 1 for unchanged text. Higher is better.
    ses_cr (float): the Compression Ratio.
    ses_irs (float): the Information Retention Score.

Examples:
    >>> ses = evaluate.load("./metrics/ses")
    >>> original = ["The cats were running", "A cat runs"]
    >>> normalized = ["the cat were run", "a cat run"]
    >>> result = ses.compute(predictions=normalized, references=original, language="en")
    >>> round(result["ses"], 2), result["ses_cr"]
    (1.31, 1.4)
"""


class Ses(module.Module):
    """Stemming Effectiveness Score (SES): compression, discounted by lost meaning.

        SES = IRS × CR

    The code of the formula is in score.py, beside this file.
    """

    usage = _KWARGS_DESCRIPTION
