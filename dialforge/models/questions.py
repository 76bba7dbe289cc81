"""The questions that are put to a model, and its replies."""

import io
from collections.abc import Mapping
from typing import Any, NamedTuple

from PIL import Image

from dialforge.answers.requests import ASK_FOR_STEPS, ASK_TO_DECLINE, decline_request, steps_request
from dialforge.common.errors import InputError


class InstrumentHint(NamedTuple):
    """What is known of an instrument before it is read: its kind, range and unit. Only the readers use it."""

    instrument: str
    low: float | None = None
    high: float | None = None
    unit: str | None = None


class Question(NamedTuple):
    """A picture and what is asked about it."""

    id: str
    image: bytes  # JPEG or PNG
    prompt: str
    hint: InstrumentHint | None = None

    def picture(self, max_side: int | None) -> Image.Image:
        """Decode the image, and shrink it if a side is longer than `max_side`."""
        try:
            picture = Image.open(io.BytesIO(self.image)).convert("RGB")
        except OSError:
            raise InputError(f"The image of '{self.id}' is damaged. Check the data with 'dialforge verify'.") from None
        if max_side:
            picture.thumbnail((max_side, max_side), Image.Resampling.LANCZOS)
        return picture


class Reply(NamedTuple):
    """What came back for the question with this id. Resumable runs store it under these field names."""

    id: str
    text: str
    error: str | None = None  # why the request failed, if it did
    is_cut: bool = False  # it ran into the token limit
    revision: str | None = None  # the model's name, as a server reports it
    confidence: float | None = None


def fill_prompt(template: str, row: Mapping[str, Any]) -> str:
    """Replace `{unit}` in the template with a row's unit, and `{prompt}` with the question that it came with.

    A request for steps, or to decline, is put in the row's language.
    """
    own_prompt: str = row["prompt"]
    if ASK_TO_DECLINE in template:
        # The model is told only once that it may decline.
        own_prompt = own_prompt.removesuffix(decline_request(row))
    template = template.replace(ASK_TO_DECLINE, decline_request(row)).replace(ASK_FOR_STEPS, steps_request(row))
    return template.replace("{unit}", row.get("unit") or "its unit").replace("{prompt}", own_prompt)
