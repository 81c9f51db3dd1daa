"""Format 2 states what format 1 left to its renderers."""

from typing import Any

from normeval_hf.core.options import Options
from normeval_hf.text.alignment.marks import marks
from normeval_hf.text.words import Tokenizer


def from_format_1(data: dict[str, Any]) -> dict[str, Any]:
    results = data["results"].values()
    ran = (task for task in ("retrieval", "mpd") if any(task in result for result in results))
    data["layout"]["task"] = next(ran, None)

    advice = data["recommendation"]
    verdicts = {result["verdict"] for result in results if not result["control"]}
    if advice["normalizer"]:
        advice["decision"] = "use"
    elif verdicts and verdicts <= {"neutral", "harmful"}:
        advice["decision"] = "leave"
    else:
        advice["decision"] = "undecided"

    tokenizer = Tokenizer(Options(language=data["corpus"]["language"]))
    for findings in data["findings"].values():
        for listing in findings["lists"].values():
            for entry in listing["entries"]:
                example = entry["example"]
                texts = example["original"], example["normalized"]
                example["marks"] = marks(*texts, entry["words"], entry["form"], tokenizer)
    return data | {"format": 2}
