"""Let `eval` put its questions to a full reader."""

from collections.abc import Sequence
from pathlib import Path

from dialforge.models.model_source import ModelSource
from dialforge.models.questions import Question, Reply
from dialforge.reader.captures import Capture
from dialforge.reader.full_reader import FullReader
from dialforge.reader.request import Request
from dialforge.reader.sight import Networks

_REFUSALS = {"no_dial": "No dial.", "unreadable": "Unreadable."}


class FullReaderAnswerer:
    """It is told what a VLM's prompt tells: the instrument and the unit, but not the range."""

    def __init__(self, source: ModelSource) -> None:
        self._reader = FullReader(Networks(Path(source.location)))

    def answer(self, questions: Sequence[Question], max_tokens: int, max_side: int | None) -> list[Reply]:
        """Return each picture's reading, or a refusal."""
        replies = []
        for question in questions:
            request = Request(question.hint.instrument, question.hint.unit or None) if question.hint else Request()
            ((reading, _),) = self._reader.read_capture(Capture(Path(question.id), question.picture(max_side)), request)
            replies.append(
                Reply(question.id, reading.answer or _REFUSALS[reading.status], confidence=reading.confidence)
            )
        return replies
