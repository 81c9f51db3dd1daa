from normeval_hf.hf import module  # From: .


class Irs(module.Module):
    """Information Retention Score (IRS): the mean cosine between the embeddings of each
    original text and its normalized form.
    """

    main_options = "encoder, device, precision, batch_size, irs_error, max_rows"
    outputs = "irs, irs_low, irs_high, irs_floor, irs_rescaled, irs_rows"
