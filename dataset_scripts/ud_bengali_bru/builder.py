from normeval_hf.corpus.named.builder import Files, TreebankBuilder
from normeval_hf.corpus.named.download import Remote, github

_REPOSITORY = ("UniversalDependencies/UD_Bengali-BRU", "07ee0ffb45ab0c20022a20e3888b354be1374b42")
_NAME = "bn_bru-ud-test.conllu"
_SHA256 = "8030755486fed8ec345138092b26cab8bae26744c9271037022f44774bdba9a3"


class UdBengaliBru(TreebankBuilder):
    """A few short sentences with gold lemmas (Jannat et al.)."""

    languages = ("bn",)

    def files(self) -> Files:
        return {"test": [Remote(_NAME, github(*_REPOSITORY, _NAME), _SHA256)]}
