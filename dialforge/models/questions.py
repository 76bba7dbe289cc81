"""What is put to a model, and what comes back."""

import io
from typing import NamedTuple

from PIL import Image

from dialforge.errors import InputError


class Question(NamedTuple):
    id: str
    image: bytes  # JPEG or PNG
    prompt: str

    def picture(self, max_side: int | None) -> Image.Image:
        try:
            picture = Image.open(io.BytesIO(self.image)).convert("RGB")
        except OSError:
            raise InputError(f"The image of '{self.id}' is damaged. Check the data with 'dialforge verify'.") from None
        if max_side:
            picture.thumbnail((max_side, max_side), Image.Resampling.LANCZOS)
        return picture


class Reply(NamedTuple):
    id: str
    text: str
    error: str | None = None  # why the model gave none
    is_cut: bool = False  # it ran into the token limit
    revision: str | None = None  # of the model that gave it, where it says
