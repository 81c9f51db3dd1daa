from normeval_hf.hf import module  # From: .

_KWARGS_DESCRIPTION = """
Args:
    predictions (list of str): the normalized texts.
    references (list of str): the original texts. With `sources` they are the gold forms, which
        this metric does not read.
    sources (list of str, optional): the original texts.
    subword_tokenizer (str or tokenizer): a Hub id, a folder, or a tokenizer of `transformers`
        or `tokenizers`.
    tokenizer (str or function, default "words"): "words" ignores case and punctuation; "exact"
        and "whitespace" do not.
    language (str, optional): such as "bn" or "en".
    details (bool, default False): add `subwords_details`, with the signature.

Returns:
    subwords (float): above 1, the model reads fewer tokens.
    subwords_original (int): tokens before.
    subwords_normalized (int): tokens after.

Examples:
    >>> subwords = evaluate.load("./metrics/subwords")
    >>> subwords.compute(
    ...     references=["university studies"],
    ...     predictions=["univers studi"],
    ...     subword_tokenizer="distilbert/distilbert-base-uncased",
    ... )
    {'subwords': 0.4, 'subwords_original': 2, 'subwords_normalized': 5}
"""


class Subwords(module.Module):
    """Subword token ratio: how a normalizer changes the number of tokens that a model reads.

        subwords = tokens before ÷ tokens after, without special tokens

    The code of the formula is in score.py, beside this file.
    """

    usage = _KWARGS_DESCRIPTION
