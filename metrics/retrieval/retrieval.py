from normeval_hf.hf import module  # From: .


class Retrieval(module.Module):
    """The change in search quality (BM25's nDCG@10) when passages and queries are normalized."""

    corpus_inputs = (
        ("queries", "the original queries"),
        ("normalized_queries", "the same queries, normalized as the passages were"),
        ("relevant", "for each query, the indices of the passages that answer it, or their grades"),
    )
    main_options = "measure, retriever"
    outputs = (
        "retrieval, _low, _high, _p_value, _original, _normalized; the same for _ndcg, _mrr, "
        "_recall and _map"
    )
