from normeval_hf.corpus.named.builder import Files, TreebankBuilder
from normeval_hf.corpus.named.download import Remote, github

_REPOSITORY = ("UniversalDependencies/UD_English-EWT", "15d613d8447b3478787d4c278730a1e48a945efb")
_SHA256 = {
    "dev": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
    "test": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
}


class UdEnglishEwt(TreebankBuilder):
    """Web text with gold lemmas (Silveira et al. 2014)."""

    languages = ("en",)

    def files(self) -> Files:
        names = {split: f"en_ewt-ud-{split}.conllu" for split in _SHA256}
        return {
            split: [Remote(name, github(*_REPOSITORY, name), _SHA256[split])]
            for split, name in names.items()
        }
