from normeval_hf.hf import module  # From: .

_KWARGS_DESCRIPTION = """
Args:
    predictions (list of str): the normalized texts.
    references (list of str): the original texts. With `sources` they are the gold forms, which
        this metric does not read.
    sources (list of str, optional): the original texts.
    queries (list of str, optional): the original queries. Without them, sentences of the
        passages become queries.
    normalized_queries (list of str): the same queries, normalized as the passages were.
    relevant (list): for each query, the indices of its passages, or a dict from them to grades.
    measure (str, default "ndcg"): or "mrr", "recall" or "map".
    retriever (default "bm25"): or a dense model, as a Hub id, a folder or an object with
        `.encode(texts)`; or a function from (passages, queries) to a ranked list of passage
        indices for each query.
    seed (int, default 42), max_rows (int, default 5000): of the sample for generated queries.
    device, precision, batch_size (optional): for a dense model, as in `irs`.
    tokenizer (str or function, default "words"): "words" ignores case and punctuation; "exact"
        and "whitespace" do not.
    language (str, optional): such as "bn" or "en".
    details (bool, default False): add `retrieval_details`, with the signature and each query's
        scores.

Returns:
    retrieval (float): the change in `measure`. Above 0, normalizing helps.
    retrieval_low, retrieval_high (float): its 95% interval.
    retrieval_p_value (float): two-sided.
    retrieval_original, retrieval_normalized (float): the two scores.
    retrieval_ndcg, retrieval_mrr, retrieval_recall, retrieval_map (float): the change in each
        measure. Each has the same five further keys, such as retrieval_mrr_original.

Examples:
    >>> retrieval = evaluate.load("./metrics/retrieval")
    >>> result = retrieval.compute(
    ...     references=["running shoes", "sleeping cats"],
    ...     predictions=["run shoe", "sleep cat"],
    ...     queries=["run", "cats"],
    ...     normalized_queries=["run", "cat"],
    ...     relevant=[[0], [1]],
    ... )
    >>> result["retrieval_mrr_original"], result["retrieval_mrr_normalized"]
    (0.75, 1.0)
"""


class Retrieval(module.Module):
    """Change in search quality when the texts, as passages, and their queries are normalized.

        retrieval = nDCG@10 on normalized text − nDCG@10 on original text

    The code of the formula is in score.py, beside this file.
    """

    usage = _KWARGS_DESCRIPTION
    corpus_inputs = ("queries", "normalized_queries", "relevant")
