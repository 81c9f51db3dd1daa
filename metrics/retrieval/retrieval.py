from normeval_hf.hf import module  # From: .


class Retrieval(module.Module):
    """The change in BM25's MRR@10 when passages and queries are normalized."""

    corpus_inputs = (
        ("queries", "the original queries"),
        ("normalized_queries", "the same queries, normalized as the passages were"),
        ("relevant", "for each query, the indices of the passages that answer it"),
    )
    outputs = (
        "retrieval, _low, _high, _p_value, _original, _normalized; the same for _ndcg and _recall"
    )
