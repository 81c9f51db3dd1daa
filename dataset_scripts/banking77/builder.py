from pathlib import Path
from typing import Any

from normeval_hf.corpus.named.builder import CorpusBuilder, Files, classes
from normeval_hf.corpus.named.download import Remote, github

_REPOSITORY = ("PolyAI-LDN/task-specific-datasets", "57ec275d8078af65b7731c2a98be812d844a6d6b")
_SHA256 = {
    "train.csv": "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
    "test.csv": "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
}


class Banking77(CorpusBuilder):
    """Banking queries by intent (Casanueva et al. 2020)."""

    languages = ("en",)
    headings = {"text": "text", "label": "category"}

    def files(self) -> Files:
        return {
            Path(name).stem: [Remote(name, github(*_REPOSITORY, f"banking_data/{name}"), sha256)]
            for name, sha256 in _SHA256.items()
        }

    @property
    def columns(self) -> dict[str, Any]:  # type: ignore[override]
        rows = (row for paths in self.paths.values() for row in self.rows(*paths))
        intents = dict.fromkeys(row["label"] for row in rows if row["label"])
        return {"label": classes(*intents)}
