from normeval_hf.corpus.named.builder import Files, QuestionsBuilder
from normeval_hf.corpus.named.download import Remote, github

_REPOSITORY = ("google-deepmind/xquad", "7d30520c717524000f0d9d2f9c10a069acd9d285")
_NAME = "xquad.en.json"
_SHA256 = "e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29"


class Xquad(QuestionsBuilder):
    """Wikipedia passages and questions, for search (Artetxe et al. 2020)."""

    languages = ("en",)

    def files(self) -> Files:
        return {"test": [Remote(_NAME, github(*_REPOSITORY, _NAME), _SHA256)]}
