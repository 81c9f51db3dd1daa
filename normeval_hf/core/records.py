"""What a metric really ran. The signature, the advice and a paper's methods are made from these."""

from typing import Literal

from msgspec import Struct

from normeval_hf.core.options import TaskName

Settings = dict[str, object]  # for the signature, which leaves out a None
Grouping = Literal["given", "near-duplicates", "duplicates"]
_FEATURE_NAMES = {
    "tfidf": "TF-IDF",
    "tfidf+char": "TF-IDF of words and character n-grams",
    "char": "character n-grams",
    "embeddings": "embeddings",
}
_MODEL_KINDS = {
    "classes": "classifier",
    "multi-label": "multi-label classifier",
    "numbers": "regressor",
}


class Encoder(Struct, frozen=True):
    name: str  # with its revision; the other fields are None for an object of the user's
    pooling: str | None = None
    precision: str | None = None
    transformers: str | None = None
    device: str | None = None

    def settings(self) -> Settings:
        if self.pooling is None:
            return {"encoder": self.name}
        return {
            "encoder": self.name,
            "pooling": self.pooling,
            "precision": self.precision,
            "device": self.device,
            "transformers": self.transformers,
        }


class Sampling(Struct, frozen=True):
    seed: int
    max_rows: int | None  # as the user gave it
    drawn: int | None  # the size of the sample, if it left out any row

    def settings(self) -> Settings:
        return {"seed": self.seed, "max_rows": self.max_rows}


class Embedding(Struct, frozen=True, tag=True):
    encoder: Encoder
    sampling: Sampling
    error: float | None  # the half-width at which it stopped drawing rows; None if it took all

    def settings(self) -> Settings:
        settings = self.encoder.settings()
        if self.error:
            settings |= {"irs_error": f"{self.error:g}", "seed": self.sampling.seed}
        if self.sampling.max_rows:
            settings |= {"max_rows": self.sampling.max_rows, "seed": self.sampling.seed}
        return settings


class Weighting(Struct, frozen=True, tag=True):
    beta: float

    def settings(self) -> Settings:
        return {"beta": f"{self.beta:g}"}


class TokenCount(Struct, frozen=True, tag=True):
    tokenizer: str

    def settings(self) -> Settings:
        return {"subword_tokenizer": self.tokenizer}


class FineTuning(Struct, frozen=True):
    model: str
    epochs: float
    learning_rate: float
    batch_size: int


class Classifier(Struct, frozen=True):
    key: str  # among the results
    spec: str  # in the signature: all that sets it apart
    reads_text: bool  # and so not the run's features
    counts: bool  # in the mean that is the score
    built_in: str | None = None  # its name, if it is one of ours
    tolerance: float | None = None  # if that was loosened
    fine_tuning: FineTuning | None = None


class Folds(Struct, frozen=True):
    folds: int
    repeats: int
    kept_together: tuple[Grouping, ...]
    test: Literal["corrected_t", "wilcoxon"]

    @property
    def lowest_p(self) -> float:
        """That the test can give, however many rows there are."""
        return 2 / 2**self.folds if self.test == "wilcoxon" else 0


class Training(Struct, frozen=True, tag=True):
    """Classifiers that were trained afresh on each side."""

    classifiers: tuple[Classifier, ...]
    representation: str | None  # None if every classifier reads the texts
    encoder: Encoder | None
    scoring: str
    tested_rows: int
    folds: Folds | None  # None with a test set
    sampling: Sampling
    protocol: str | None
    libraries: dict[str, str]  # with their versions
    task: TaskName = "classes"

    def settings(self) -> Settings:
        settings: Settings = {
            "protocol": self.protocol,
            "task": None if self.task == "classes" else self.task,
            "classifiers": ",".join(classifier.spec for classifier in self.classifiers),
            "representation": self.representation,
            "scoring": self.scoring,
        }
        if self.folds:
            settings |= {
                "folds": self.folds.folds,
                "repeats": self.folds.repeats,
                "groups": "+".join(self.folds.kept_together) or "none",
                "test": self.folds.test,
            }
        else:
            settings |= {"test_set": self.tested_rows, "test": "paired_t"}
        settings |= self.libraries
        if self.encoder:
            settings |= self.encoder.settings()
        return settings | self.sampling.settings()

    @property
    def subject(self) -> str:
        keys_by_input: dict[str, list[str]] = {}
        for classifier in self.classifiers:
            if not classifier.counts:
                continue
            reads = "the texts"
            if self.representation and not classifier.reads_text:
                reads = _FEATURE_NAMES[self.representation]
            keys_by_input.setdefault(reads, []).append(classifier.key)
        inputs = (f"{reads} ({', '.join(keys)})" for reads, keys in keys_by_input.items())
        return f"a {_MODEL_KINDS[self.task]} trained on {' or on '.join(inputs)}"


class Prediction(Struct, frozen=True, tag=True):
    """A model that answered each side as it is."""

    model: str
    revision: str | None
    template: str | None  # of a zero-shot model's hypothesis
    scoring: str
    tested_rows: int
    on_test_set: bool
    sampling: Sampling
    answers: str  # a digest, which tells two models of one name apart
    device: str | None = None  # of a pretrained model

    def settings(self) -> Settings:
        model = f"{self.model}@{self.revision}" if self.revision else self.model
        settings: Settings = {"model": model, "scoring": self.scoring, "test": "paired_t"}
        if self.device:  # a None would hide the device of another metric's model
            settings["device"] = self.device
        return settings | self.sampling.settings() | {"answers": self.answers}

    @property
    def subject(self) -> str:
        return f"{self.model} as it is"


class Bm25(Struct, frozen=True, tag=True):
    k1: float
    b: float
    library_version: str

    def settings(self) -> Settings:
        return {"bm25": f"k1={self.k1},b={self.b}", "bm25s": self.library_version}


class DenseRetriever(Struct, frozen=True, tag=True):
    model: str
    revision: str | None
    similarity: str
    library_version: str
    prompts: tuple[str, str] | None = None  # before a query, and before a passage
    device: str | None = None  # of a model that was given by name

    def settings(self) -> Settings:
        settings: Settings = {
            "retriever": f"{self.model}@{self.revision}" if self.revision else self.model,
            "similarity": self.similarity,
            "sentence-transformers": self.library_version,
        }
        if self.prompts:
            settings["prompts"] = ",".join(map(repr, self.prompts))
        if self.device:
            settings["device"] = self.device
        return settings


class Engine(Struct, frozen=True, tag=True):
    """A search function of the user's."""

    name: str
    rankings: str  # a digest, which tells two engines of one name apart

    def settings(self) -> Settings:
        return {"retriever": f"{self.name}@{self.rankings}"}


class Generated(Struct, frozen=True):
    """Queries that were taken out of the rows."""

    passages: int
    seed: int


class Search(Struct, frozen=True, tag=True):
    retriever: Bm25 | DenseRetriever | Engine
    measure: str
    queries: int
    generated: Generated | None = None

    def settings(self) -> Settings:
        settings = self.retriever.settings() | {"measure": self.measure}
        if self.generated:
            settings["generated_queries"] = f"{self.queries}/{self.generated.passages}"
            settings["seed"] = self.generated.seed
        return settings

    @property
    def subject(self) -> str:
        match self.retriever:
            case DenseRetriever(model=name):
                return f"search with {name}"
            case Engine(name=name):
                return f"the search engine of your function {name}()"
        return "search with BM25"


# These have a `subject`, for which their advice holds.
TaskRecord = Training | Prediction | Search
Record = Embedding | Weighting | TokenCount | TaskRecord
