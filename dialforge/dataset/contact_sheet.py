"""A grid of pictures with their answers."""

import io
import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from dialforge.answers.tasks import asks_for_reading
from dialforge.config.recipe.sweep import level_name
from dialforge.dataset.dataset_reader import is_readable, samples_in
from dialforge.dataset.schema import Row
from dialforge.questions.language import ENGLISH
from dialforge.spec.face import Font
from dialforge.spec.resources import font_file
from dialforge.spec.spec import Spec

Tile = tuple[bytes, str]  # a picture file's content, and its caption
SHEET_TILES = 24
_TILE_PX = 320
_CAPTION_PX = 30
_GAP_PX = 4
_CAPTION_FONT = Font("arimo", 400)
_CAPTION_FONT_PX = 19
_BACKGROUND = (24, 24, 26)
_CAPTION_COLOUR = (236, 236, 232)


def tiles_of(row: Row) -> list[Tile]:
    """Return a tile for each sample in a row, with its reading as the caption."""
    tiles = []
    for sample in samples_in(row):
        unit = sample["unit"] if sample["status"] == "ok" else None
        answer = sample["answer"]
        rejected = f"(not {row['rejected']})" if "rejected" in row else None
        if not asks_for_reading(sample.get("task")) or sample.get("language") not in (None, ENGLISH):
            # Another answer says little without its question, and the font has few scripts.
            answer = Spec.from_json(sample["spec"]).answer
            rejected = None
        caption = " ".join(filter(None, (answer, unit, rejected)))
        levels = [f"{factor} {level_name(level)}" for factor, level in row.get("levels", {}).items()]
        warning = [] if is_readable(sample) else ["not readable"]
        tiles.append((sample["image"]["bytes"], " · ".join([caption, *levels, *warning])))
    return tiles


def contact_sheet(tiles: Sequence[Tile], columns: int = 6, image_format: str = "JPEG") -> bytes:
    """Return the content of a picture file that shows the tiles in a grid."""
    pictures = [_fit_to_tile(content) for content, _ in tiles]
    width = max(picture.width for picture in pictures)
    height = max(picture.height for picture in pictures)
    columns = min(columns, len(tiles))
    rows = math.ceil(len(tiles) / columns)
    step_x = width + _GAP_PX
    step_y = height + _CAPTION_PX
    sheet = Image.new("RGB", (columns * step_x + _GAP_PX, rows * step_y + _GAP_PX), _BACKGROUND)
    canvas = ImageDraw.Draw(sheet)
    font = ImageFont.truetype(font_file(_CAPTION_FONT).path, _CAPTION_FONT_PX)
    room = width - 2 * _GAP_PX
    if (longest := max(font.getlength(caption) for _, caption in tiles)) > room:
        font = font.font_variant(size=max(1, int(_CAPTION_FONT_PX * room / longest)))
    for number, (picture, (_, caption)) in enumerate(zip(pictures, tiles, strict=True)):
        row, column = divmod(number, columns)
        left = _GAP_PX + column * step_x
        top = _GAP_PX + row * step_y
        sheet.paste(picture, (left + (width - picture.width) // 2, top + (height - picture.height) // 2))
        canvas.text((left + width / 2, top + height + _CAPTION_PX / 2 - 1), caption, _CAPTION_COLOUR, font, anchor="mm")
    buffer = io.BytesIO()
    sheet.save(buffer, image_format, quality=88)
    return buffer.getvalue()


def _fit_to_tile(content: bytes) -> Image.Image:
    with Image.open(io.BytesIO(content)) as picture:
        width, height = (max(1, round(side * _TILE_PX / max(picture.size))) for side in picture.size)
        return picture.resize((width, height), Image.Resampling.LANCZOS)
