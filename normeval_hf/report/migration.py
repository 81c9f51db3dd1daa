"""Reports that earlier releases saved, brought to today's format."""

from typing import Any

from normeval_hf.core.options import Options
from normeval_hf.text.alignment.marks import marks
from normeval_hf.text.words import Tokenizer


def from_format_1(data: dict[str, Any]) -> dict[str, Any]:
    """Format 2 states what format 1 left to its renderers. Nothing is taken away."""
    results = data["results"].values()
    ran = [task for task in ("retrieval", "mpd") if any(task in one for one in results)]
    data["layout"]["task"] = next(iter(ran), None)
    tools = [one["verdict"] for one in results if not one["control"]]
    settled = tools and set(tools) <= {"neutral", "harmful"}
    advice = data["recommendation"]
    advice["decision"] = "use" if advice["normalizer"] else "leave" if settled else "undecided"
    tokenizer = Tokenizer(Options(language=data["corpus"]["language"]))
    for findings in data["findings"].values():
        for entry in (one for listing in findings["lists"].values() for one in listing["entries"]):
            texts = entry["example"]["original"], entry["example"]["normalized"]
            entry["example"]["marks"] = marks(*texts, entry["words"], entry["form"], tokenizer)
    return data | {"format": 2}
