"""Load a model with the class that suits it: a reader's, or one for Hugging Face models."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from dialforge.models.model_source import ModelSource
from dialforge.models.questions import Question, Reply

if TYPE_CHECKING:
    from dialforge.models.compact.inference import CompactReader
    from dialforge.models.features import FeatureExtractor


class Answerer(Protocol):
    """A loaded model."""

    def answer(self, questions: Sequence[Question], max_tokens: int, max_side: int | None) -> list[Reply]:
        """Return a reply to each question."""


def load_answerer(source: ModelSource, on_gpu: bool, with_confidence: bool = False) -> Answerer:
    """Return a model that replies to questions. Only a full reader does so without PyTorch."""
    if source.kind == "full reader":
        from dialforge.models.full.answerer import FullReaderAnswerer

        return FullReaderAnswerer(source)
    import transformers

    from dialforge.models.compact.inference import CompactReader
    from dialforge.models.vlm import Vlm

    transformers.logging.disable_progress_bar()
    return CompactReader.load(source, on_gpu) if source.is_reader else Vlm.load(source, on_gpu, with_confidence)


def load_feature_extractor(source: ModelSource, on_gpu: bool) -> "CompactReader | FeatureExtractor":
    """Return a model whose `features` gives a vector for a picture."""
    from dialforge.models.compact.inference import CompactReader
    from dialforge.models.features import FeatureExtractor

    return CompactReader.load(source, on_gpu) if source.is_reader else FeatureExtractor(source, on_gpu)
