"""`dialforge read`: the reading of each of a user's photographs."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from dialforge.answers.parser import parse_reply
from dialforge.common.errors import BadItem, InputError
from dialforge.instruments.readings import NUMBER, READING_KINDS
from dialforge.models.model_source import ModelSource
from dialforge.models.questions import InstrumentHint, Question, Reply, fill_prompt
from dialforge.reader.captures import EVERY_S, Capture, captures_in
from dialforge.reader.reading import Box, PhotoReading
from dialforge.runtime.machine import DeviceChoice, count_cards

if TYPE_CHECKING:
    from dialforge.models.compact.inference import CompactReader
    from dialforge.models.vlm import Vlm

_BOX_MARGIN = 0.2  # the share of a box's size that is added on each side
_MAX_SIDE = 1536
_DEFAULT_MAX_TOKENS = 256
_MIN_CONTRAST = 4  # a picture with fewer levels between its darkest and lightest pixel is blank


def parse_box(text: str) -> Box:
    """Parse the value of `--box`."""
    try:
        left, top, right, bottom = map(float, text.strip("[]() ").replace(",", " ").split())
    except ValueError:
        raise InputError(f"--box {text}: write four numbers of pixels, as X0,Y0,X1,Y1.") from None
    box = (left, top, right, bottom)
    if not (all(map(math.isfinite, box)) and left < right and top < bottom):
        raise InputError(f"--box {text}: X0 must be below X1, and Y0 below Y1. They are corners, not a size.")
    return box


def make_hint(
    source: ModelSource, instrument: str | None, low: float | None, high: float | None, unit: str | None
) -> InstrumentHint:
    """Check `--instrument`, `--min`, `--max` and `--unit` against each other and the model, and combine them."""
    if (low is None) != (high is None):
        raise InputError("Give --min and --max together.")
    if low is not None and high is not None and not 0 < high - low < 1e15:
        raise InputError(f"--min {low:g} must be a number below --max {high:g}.")
    describes_scale = low is not None or bool(unit)
    trained = source.trained_instruments
    if not instrument:
        instrument = NUMBER.instrument if describes_scale else trained[0]
    has_scale = READING_KINDS[instrument].has_own_scale
    if describes_scale and not has_scale:
        raise InputError(f"--min, --max and --unit are for gauges, not for --instrument {instrument}.")
    if source.is_reader and instrument not in trained:
        raise InputError(f"--model {source.name} has learnt {trained[0]}s only. Train a reader on {instrument}s.")
    if source.is_reader and has_scale and low is None:
        raise InputError("This reader finds the share of the scale, not its numerals. Give --min and --max.")
    return InstrumentHint(instrument, low, high)


@dataclass(frozen=True)
class PhotoReader:
    """Reads photographs of one instrument with a VLM or a compact reader, which it loads when first needed."""

    source: ModelSource
    hint: InstrumentHint
    unit: str | None = None
    box: Box | None = None
    min_confidence: float = 0
    device: DeviceChoice = "auto"

    def read(self, paths: Sequence[Path], every_s: float = EVERY_S) -> Iterator[PhotoReading]:
        """Yield a result for each picture of these files and folders, even one that cannot be opened."""
        for capture in captures_in(paths, every_s):
            yield self._read_capture(capture)._replace(
                instrument=self.hint.instrument,
                box=self.box,
                scale_min=self.hint.low,
                scale_max=self.hint.high,
                time_s=capture.time_s,
                taken=capture.taken.isoformat() if capture.taken else None,
            )

    def _read_capture(self, capture: Capture) -> PhotoReading:
        name = str(capture.path)
        if capture.picture is None:
            return PhotoReading(name, "error", detail=capture.problem)
        try:
            picture = _crop_around(capture.picture, self.box) if self.box else capture.picture
        except BadItem as problem:
            return PhotoReading(name, "error", detail=str(problem))
        picture.thumbnail((_MAX_SIDE, _MAX_SIDE))
        if _is_blank(picture):
            return PhotoReading(name, "no_dial", unit=self.unit, detail="the picture is blank")
        return self._interpret(self._ask(name, picture))

    def _ask(self, name: str, picture: Image.Image) -> Reply:
        # A model of our own training is asked as it was trained.
        note = self.source.training_note
        template = note.get("prompts", {}).get(self.hint.instrument, "{prompt}")
        plain_question = READING_KINDS[self.hint.instrument].question(self.unit)
        prompt = fill_prompt(template, {"prompt": plain_question, "unit": self.unit})
        buffer = io.BytesIO()
        picture.save(buffer, "PNG", compress_level=0)
        question = Question(name, buffer.getvalue(), prompt, self.hint)
        (reply,) = self._model.answer([question], note.get("max_tokens", _DEFAULT_MAX_TOKENS), max_side=None)
        return reply

    def _interpret(self, reply: Reply) -> PhotoReading:
        if reply.is_cut:
            detail = f"the model's reply was cut short: {reply.text[-200:]}"
            return PhotoReading(reply.id, "unreadable", unit=self.unit, detail=detail)
        instrument, low, high = self.hint
        parsed = parse_reply(reply.text, instrument, (self.unit,) if self.unit else ())
        if parsed.value is None:
            status = "no_dial" if parsed.how == "no_dial" else "unreadable"
            return PhotoReading(reply.id, status, unit=self.unit, detail=f"the model said: {reply.text[-200:]}")
        kind = READING_KINDS[instrument]
        value = kind.as_scored(parsed.value)
        answer = kind.format(value)
        unit = self.unit or parsed.unit
        confidence = round(reply.confidence or 0, 4)
        if low is not None and high is not None and not low <= value <= high:
            problem = f"{answer} is off the scale"
        elif confidence < self.min_confidence:
            problem = f"{answer} is below --min-confidence"
        else:
            return PhotoReading(reply.id, "ok", value, answer, unit, confidence)
        return PhotoReading(reply.id, "unreadable", unit=unit, confidence=confidence, detail=problem)

    @cached_property
    def _model(self) -> "CompactReader | Vlm":
        from dialforge.models.auto import load_answerer

        return load_answerer(self.source, on_gpu=count_cards(self.device) > 0, with_confidence=True)


def _crop_around(picture: Image.Image, box: Box) -> Image.Image:
    left, top, right, bottom = box
    width, height = picture.size
    if min(right, width) - max(left, 0) < 2 or min(bottom, height) - max(top, 0) < 2:
        raise BadItem(f"--box holds nothing of this picture, which is {width} by {height} pixels")
    margin_x = _BOX_MARGIN * (right - left)
    margin_y = _BOX_MARGIN * (bottom - top)
    return picture.crop(
        (max(0, left - margin_x), max(0, top - margin_y), min(width, right + margin_x), min(height, bottom + margin_y))
    )


def _is_blank(picture: Image.Image) -> bool:
    levels = [level for level, count in enumerate(picture.convert("L").histogram()) if count]
    return max(levels) - min(levels) < _MIN_CONTRAST
