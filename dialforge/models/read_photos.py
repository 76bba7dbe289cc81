"""Read a photograph of one dial with a VLM or a compact reader, which need PyTorch."""

import io
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from PIL import Image

from dialforge.answers.parser import parse_reply
from dialforge.common.errors import BadItem, InputError
from dialforge.instruments.readings import READING_KINDS
from dialforge.models.model_source import ModelSource
from dialforge.models.questions import InstrumentHint, Question, Reply, fill_prompt
from dialforge.reader.captures import Capture
from dialforge.reader.reading import Box, PhotoReading, Result
from dialforge.reader.request import Request, part_in_picture
from dialforge.runtime.machine import DeviceChoice, count_cards

if TYPE_CHECKING:
    from dialforge.models.auto import Answerer

_BOX_MARGIN = 0.2  # the share of a box's size that is added on each side
_MAX_SIDE = 1536
_DEFAULT_MAX_TOKENS = 256
_MIN_CONTRAST = 4  # a picture with fewer levels between its darkest and lightest pixel is blank


def make_hint(source: ModelSource, request: Request) -> InstrumentHint:
    """Return what a model is told of the instrument, or raise if it cannot read such a one."""
    trained = source.trained_instruments
    instrument = request.instrument_meant or trained[0]
    if source.is_reader and instrument not in trained:
        raise InputError(f"--model {source.name} has learnt {trained[0]}s only. Train a reader on {instrument}s.")
    if source.is_reader and READING_KINDS[instrument].has_own_scale and request.low is None:
        raise InputError("This reader finds the share of the scale, not its numerals. Give --min and --max.")
    return InstrumentHint(instrument, request.low, request.high, request.unit)


@dataclass(frozen=True)
class OneDialReader:
    """Asks a model about the one instrument of a picture. It loads the model when it is first needed."""

    source: ModelSource
    device: DeviceChoice = "auto"

    def read_capture(self, capture: Capture, request: Request) -> list[Result]:
        """Return one result, even for a picture that cannot be opened."""
        hint = make_hint(self.source, request)
        reading = self._read(capture, request, hint)._replace(instrument=hint.instrument, box=request.box)
        return [Result(reading._replace(scale_min=hint.low, scale_max=hint.high))]

    def _read(self, capture: Capture, request: Request, hint: InstrumentHint) -> PhotoReading:
        if capture.picture is None:
            return capture.reading("error", detail=capture.problem)
        try:
            picture = _crop_around(capture.picture, request.box) if request.box else capture.picture.copy()
        except BadItem as problem:
            return capture.reading("error", detail=str(problem))
        picture.thumbnail((_MAX_SIDE, _MAX_SIDE))
        if _is_blank(picture):
            return capture.reading("no_dial", unit=hint.unit, detail="the picture is blank")
        return _interpret(self._ask(str(capture.path), picture, hint), capture, hint, request.min_confidence or 0)

    def _ask(self, name: str, picture: Image.Image, hint: InstrumentHint) -> Reply:
        # A model of our own training is asked as it was trained.
        note = self.source.training_note
        template = note.get("prompts", {}).get(hint.instrument, "{prompt}")
        plain_question = READING_KINDS[hint.instrument].question(hint.unit)
        prompt = fill_prompt(template, {"prompt": plain_question, "unit": hint.unit})
        buffer = io.BytesIO()
        picture.save(buffer, "PNG", compress_level=0)
        question = Question(name, buffer.getvalue(), prompt, hint)
        (reply,) = self._model.answer([question], note.get("max_tokens", _DEFAULT_MAX_TOKENS), max_side=None)
        return reply

    @cached_property
    def _model(self) -> "Answerer":
        from dialforge.models.auto import load_answerer

        return load_answerer(self.source, on_gpu=count_cards(self.device) > 0, with_confidence=True)


def _interpret(reply: Reply, capture: Capture, hint: InstrumentHint, min_confidence: float) -> PhotoReading:
    instrument, low, high, unit = hint
    if reply.is_cut:
        return capture.reading("unreadable", unit=unit, detail=f"the model's reply was cut short: {reply.text[-200:]}")
    parsed = parse_reply(reply.text, instrument, (unit,) if unit else ())
    if parsed.value is None:
        status = "no_dial" if parsed.how == "no_dial" else "unreadable"
        return capture.reading(status, unit=unit, detail=f"the model said: {reply.text[-200:]}")
    kind = READING_KINDS[instrument]
    value = kind.as_scored(parsed.value)
    answer = kind.format(value)
    unit = unit or parsed.unit
    confidence = round(reply.confidence or 0, 4)
    if low is not None and high is not None and not low <= value <= high:
        problem = f"{answer} is off the scale"
    elif confidence < min_confidence:
        problem = f"{answer} is below --min-confidence"
    else:
        return capture.reading("ok", value=value, answer=answer, unit=unit, confidence=confidence)
    return capture.reading("unreadable", unit=unit, confidence=confidence, detail=problem)


def _crop_around(picture: Image.Image, box: Box) -> Image.Image:
    part_in_picture(box, picture.size)  # It raises if there is none.
    left, top, right, bottom = box
    width, height = picture.size
    margin_x = _BOX_MARGIN * (right - left)
    margin_y = _BOX_MARGIN * (bottom - top)
    return picture.crop(
        (max(0, left - margin_x), max(0, top - margin_y), min(width, right + margin_x), min(height, bottom + margin_y))
    )


def _is_blank(picture: Image.Image) -> bool:
    levels = [level for level, count in enumerate(picture.convert("L").histogram()) if count]
    return max(levels) - min(levels) < _MIN_CONTRAST
