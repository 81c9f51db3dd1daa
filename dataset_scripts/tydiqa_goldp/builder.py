from normeval_hf.corpus.named.builder import Files, QuestionsBuilder
from normeval_hf.corpus.named.download import Remote, github

_REPOSITORY = ("sagorbrur/tydiqa-language-specific", "55c6649475e0765f717a6d32a173c6664096a8ce")
_FILES = {
    "bn": ("bengali", "548ef1e26217481aca1a304713350bc4bebb8c0084092ca1c5520a067dede71c"),
    "en": ("english", "0a79feb66a13d4e5df8a5e1e8ad40b4a2d6622be6816c2914863b495cf0ee3e4"),
}


class TydiqaGoldp(QuestionsBuilder):
    """Wikipedia passages and questions, for search (Clark et al. 2020)."""

    languages = ("bn", "en")

    def files(self) -> Files:
        language, sha256 = _FILES[self.language]
        name = f"{language}_tydiqa_dev.json"
        url = github(*_REPOSITORY, f"language_data/{language}/{name}")
        return {"dev": [Remote(name, url, sha256)]}
