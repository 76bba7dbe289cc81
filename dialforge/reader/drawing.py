"""Draw what was found and read onto a copy of its picture."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from dialforge.common.errors import InputError
from dialforge.instruments.scale import format_number
from dialforge.reader.captures import Capture
from dialforge.reader.finding import Indication
from dialforge.reader.reading import Result
from dialforge.spec.face import Font
from dialforge.spec.resources import font_file

_SIDES = (900, 2000)  # the least and the most of a drawing's longer side
_READ = (0, 150, 70)
_UNREAD = (215, 110, 0)
_MARK = (0, 110, 255)
_POINTER = (255, 0, 140)
_LEAST_LABELLED_PX = 150  # the marks of a smaller dial have no room for their values


class DrawingFolder:
    """The folder of `--draw`. It never replaces a file, so a name that is taken gets a number."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"--draw {folder} cannot be made: {error.strerror}.") from None
        if not os.access(folder, os.W_OK):
            raise InputError(f"--draw {folder} cannot be written to.")
        self.folder = folder

    def save(self, capture: Capture, results: Sequence[Result]) -> None:
        """Save the drawing of a picture, under its own name and its time in any video."""
        if capture.picture is None:
            return
        stem = capture.path.stem + ("" if capture.time_s is None else f"_{capture.time_s:09.3f}s")
        path, number = self.folder / f"{stem}.jpg", 1
        while path.exists():
            number += 1
            path = self.folder / f"{stem}_{number}.jpg"
        drawing_of(capture.picture, results).save(path, quality=90)


def drawing_of(picture: Image.Image, results: Sequence[Result]) -> Image.Image:
    """Return a picture with each instrument's box, marks, pointers and reading."""
    side = min(max(*picture.size, _SIDES[0]), _SIDES[1])
    zoom = side / max(picture.size)
    drawing = picture.resize([max(1, round(zoom * length)) for length in picture.size], Image.Resampling.LANCZOS)
    pen = ImageDraw.Draw(drawing)
    line = round(side / 450)
    for result in results:
        for indication in result.finding.indications if result.finding else ():
            _draw_indication(pen, indication, zoom, line, has_values=result.reading.instrument != "clock")
    font = _font(11 * line)
    taken: list[tuple[float, float, float, float]] = []
    for reading, _ in results:
        colour = _READ if reading.status == "ok" else _UNREAD
        left, top, right, bottom = (zoom * corner for corner in reading.box or (0, 0, 0, 0))
        if reading.box:
            pen.rectangle((left, top, right, bottom), outline=colour, width=line)
        label = f" {reading.name}: {reading.text} " if reading.name else f" {reading.text} "
        width, height = pen.textlength(label, font), 14 * line
        left = max(0, min(left, drawing.width - width))
        top = max(0, top - height)
        while any(left < x1 and x0 < left + width and top < y1 and y0 < top + height for x0, y0, x1, y1 in taken):
            top += height
        taken.append((left, top, left + width, top + height))
        pen.rectangle(taken[-1], fill=colour)
        pen.text((left, top + height / 2), label, "white", font, anchor="lm")
    return drawing


def _draw_indication(pen: ImageDraw.ImageDraw, one: Indication, zoom: float, line: int, has_values: bool) -> None:
    if one.window is not None:
        pen.polygon((zoom * one.window).ravel().tolist(), outline=_MARK, width=line)
    points = zoom * one.marks[:, :2]
    has_room = len(points) > 1 and np.ptp(points, axis=0).max() > _LEAST_LABELLED_PX * line / 2
    for (x, y), value in zip(points.tolist(), one.marks[:, 2].tolist(), strict=True):
        pen.circle((x, y), (1.5 if has_room else 0.8) * line, _MARK)
        if has_values and has_room and not one.turn:
            text = format_number(float(f"{value:.4g}"))
            pen.text((x, y - 3 * line), text, _MARK, _font(9 * line), "md", stroke_width=line, stroke_fill="white")
    for tip in one.tips:
        if one.centre is not None:
            pen.line([*(zoom * one.centre).tolist(), *(zoom * tip).tolist()], _POINTER, line)
        pen.circle((zoom * tip).tolist(), (2 if one.centre is None else 1) * line, _POINTER)


def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(Font("arimo", 400)).path, size)
