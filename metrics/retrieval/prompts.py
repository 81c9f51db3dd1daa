"""What a dense retriever wants to have written before a query and before a passage."""

import re
from typing import Any, NamedTuple

# These are trained with prompts, and name them only on their cards.
_E5 = re.compile(r"intfloat/(multilingual-)?e5-(small|base|large)(-v2|-unsupervised)?")
_QUERY_NAMES = ("query",)
_PASSAGE_NAMES = ("document", "passage", "corpus")


class Prompts(NamedTuple):
    query: str
    passage: str


def prompts_of(model: Any, name: str) -> Prompts | None:
    """sentence-transformers adds empty prompts to every model, and would choose those."""
    declared = getattr(model, "prompts", None)
    if not isinstance(declared, dict) or not hasattr(model, "encode_query"):
        return None
    default_name = getattr(model, "default_prompt_name", None)
    default = ""
    if default_name not in (*_QUERY_NAMES, *_PASSAGE_NAMES):  # which are for one side only
        default = declared.get(default_name) or ""

    def first(names: tuple[str, ...]) -> str:
        return next(filter(None, map(declared.get, names)), default)

    prompts = Prompts(first(_QUERY_NAMES), first(_PASSAGE_NAMES))
    if any(prompts):
        return prompts
    return Prompts("query: ", "passage: ") if _E5.fullmatch(name) else None
