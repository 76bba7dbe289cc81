"""Sample the words and ornaments of a laid-out face: units, captions, a compass's letters, and the layout's print."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dialforge.common.streams import Stream
from dialforge.config.catalog.layout_models import PrintModel
from dialforge.instruments.scale import Scale, format_number
from dialforge.sampling.layout.calibration import CalibratedQuantity
from dialforge.sampling.layout.dials import RED_INK
from dialforge.sampling.style.face import FaceSampler
from dialforge.sampling.style.face_text import with_digits
from dialforge.spec.face import Face, Label, Legend, Ornament, OrnamentShape, OtherScale, ScaleLook, Screw
from dialforge.spec.material import Color
from dialforge.spec.quantity import Dial

_SMALLEST_CAPTION_PX = 7.5
_SMALLEST_UNIT_PX = 8.5
_ORNAMENTS: dict[str, OrnamentShape] = {"panel": "panel", "frame": "panel", "disc": "disc", "gear": "gear"}
_WHITE_INK = (0.82, 0.82, 0.8)
_BLACK_INK = (0.012, 0.012, 0.012)


@dataclass(frozen=True)
class PrintSampler:
    """Each `add` method returns the face with more print."""

    faces: FaceSampler

    @property
    def _stream(self) -> Stream:
        return self.faces.stream

    def add_words_of(self, face: Face, quantity: CalibratedQuantity, dials: tuple[Dial, ...], first: int) -> Face:
        """Add what belongs to a quantity, whose finest dial has the place `first` among the style's."""
        legends = list(self._units(face, quantity, dials[0], first))
        ornaments: list[Ornament] = []
        for place, ((model, scale, *_), dial) in enumerate(zip(quantity.dials, dials, strict=True)):
            if model.caption:
                # One caption must be legible, since it tells what all of the dials count.
                counts = not quantity.model.test
                caption = self._caption(face, model.caption, scale, dial, model.caption_at)
                legends.append(replace(caption, is_unit=counts and place == 0, is_caption=counts, dial=first + place))
            letters = self._letters(face, model.letters, dial)
            legends += (replace(letter, is_letter=True, dial=first + place) for letter in letters)
            if self._stream.chance(model.rose):
                ornaments += self._rose(face, dial)
        return replace(face, legends=(*face.legends, *legends), ornaments=(*face.ornaments, *ornaments))

    def add_item(self, face: Face, item: PrintModel) -> Face:
        """Add one entry of a layout's `print`, with the chance that it has."""
        stream = self._stream
        if not stream.chance(item.chance):
            return face
        x, y = map(stream.within, item.at)
        width, height = map(stream.within, item.size)
        color = stream.pick(item.colors) if item.colors else None
        if item.kind == "screw":
            return replace(face, screws=(*face.screws, Screw(x, y, height / 2, stream.uniform(0, 180))))
        if item.kind in _ORNAMENTS:
            return replace(face, ornaments=(*face.ornaments, self._ornament(face, item, color, (x, y, width, height))))
        if item.kind in ("label", "barcode"):
            lines = tuple(with_digits(text, stream) for text in item.texts)
            paper = color or stream.pick(self.faces.palette.tints)
            ink = _BLACK_INK if paper[1] > 0.25 else _WHITE_INK
            font = self.faces.text.font_for("".join(lines), face.font)
            label = Label(x, y, width, height, paper, ink, font, lines, has_barcode=item.kind == "barcode")
            return replace(face, labels=(*face.labels, label))
        text = self.faces.text.invented_name() if item.kind == "maker" else with_digits(stream.pick(item.texts), stream)
        legend = replace(self.faces.text.legend(text, face, y, height), x=x, widest=width)
        return replace(face, legends=(*face.legends, replace(legend, color=color) if color else legend))

    def _ornament(self, face: Face, item: PrintModel, color: Color | None, box: tuple[float, ...]) -> Ornament:
        x, y, width, height = box
        color = color or (face.ink if item.kind in ("frame", "gear") else self._stream.pick(self.faces.palette.tints))
        inner = {"disc": 0.0, "gear": 0.55 * width / 2}.get(item.kind, height / 2)
        line = 0.01 if item.kind == "frame" else 0.0
        turn_deg = self._stream.uniform(0, 60) if item.kind == "gear" else 0.0
        return Ornament(_ORNAMENTS[item.kind], color, inner, width / 2, 6, line, x, y, turn_deg=turn_deg)

    def _units(self, face: Face, quantity: CalibratedQuantity, dial: Dial, number: int) -> Iterator[Legend]:
        """Yield a quantity's unit, and that of any second scale in another."""
        model = quantity.model
        scale, look = dial.scale, dial.look
        assert scale and look
        if not (model.unit_at or model.measures):
            return
        height = round(max(self._stream.within(model.unit_height), _SMALLEST_UNIT_PX / self.faces.radius_px), 4)
        text = self._stream.pick(model.unit_text) if model.unit_text else scale.unit
        x, y = model.unit_at or _usual_place(dial, look, height)
        unit = Legend(
            text, x, y, height, face.ink, self.faces.text.font_for(text, face.font), is_unit=True, dial=number
        )
        yield replace(unit, widest=1.2)
        if other := quantity.dials[0].other:
            assert dial.other
            is_line = scale.path == "line"
            x, y = _usual_place(dial, dial.other, height) if is_line else (x, round(y - 1.5 * height, 4))
            font = self.faces.text.font_for(other.unit, face.font)
            yield replace(unit, text=other.unit, x=x, y=y, color=dial.other.ink, font=font)

    def _caption(self, face: Face, template: str, scale: Scale, dial: Dial, at: tuple[float, float]) -> Legend:
        text = template.format(turn=_with_commas(scale.maximum), step=_with_commas(scale.step))
        x, y = (round(centre + offset * dial.size, 4) for centre, offset in zip(dial.centre, at, strict=True))
        height = round(max(0.05, _SMALLEST_CAPTION_PX / self.faces.radius_px), 4)
        assert dial.look
        font = self.faces.text.font_for(text, face.font)
        return Legend(text, x, y, height, dial.look.ink, font, widest=round(max(0.3, 2 * dial.size), 4))

    def _letters(self, face: Face, letters: tuple[str, ...], dial: Dial) -> Iterator[Legend]:
        """Yield letters that stand evenly round a dial. Those of one character are the larger."""
        if not letters:
            return
        assert dial.scale and dial.look
        distance = _clear_radius(dial) - 0.11 * dial.size
        color = self._stream.pick((face.ink, face.ink, *self.faces.palette.accents))
        font = self.faces.text.font_for("".join(letters), face.font)
        for place, text in enumerate(letters):
            angle = dial.scale.start_deg + dial.scale.sweep_deg * place / len(letters)
            x = round(dial.centre[0] + distance * math.sin(math.radians(angle)), 4)
            y = round(dial.centre[1] + distance * math.cos(math.radians(angle)), 4)
            height = round(dial.size * (0.15 if len(text) == 1 else 0.08), 4)
            yield Legend(text, x, y, height, color, font, turn_deg=round(angle, 4))

    def _rose(self, face: Face, dial: Dial) -> list[Ornament]:
        """Return a star of four long points over one of four short ones, each half filled."""
        assert dial.scale
        reach = round(_clear_radius(dial) - 0.24 * dial.size, 4)
        color = self._stream.pick((face.ink, face.ink, RED_INK, *self.faces.palette.accents))
        x, y = dial.centre
        ornaments = [Ornament("disc", color, round(0.72 * reach, 4), round(0.72 * reach + 0.008, 4), x=x, y=y)]
        for share, turn_deg in ((0.7, 45), (1, 0)):
            inner, outer = round(0.2 * share * reach, 4), round(share * reach, 4)
            star = Ornament("rose", color, inner, outer, 4, x=x, y=y, turn_deg=dial.scale.start_deg + turn_deg)
            ornaments += [star, replace(star, line=0.006)]
        return ornaments


def _usual_place(dial: Dial, look: ScaleLook | OtherScale, height: float) -> tuple[float, float]:
    """Return where a unit goes: under a pivot, or beyond the end of a line's numerals."""
    scale = dial.scale
    assert scale
    x, y = dial.centre
    if scale.path == "arc":
        return x, round(y - 0.4 * dial.size - 0.04, 4)
    along = scale.length / 2 + look.numerals.height / 2 + height
    aside = look.radius + math.copysign(look.major.length + look.numerals.height / 2, look.radius)
    sin, cos = math.sin(math.radians(scale.start_deg)), math.cos(math.radians(scale.start_deg))
    return round(x + along * sin + aside * cos, 4), round(y + along * cos - aside * sin, 4)


def _clear_radius(dial: Dial) -> float:
    look = dial.look
    assert look
    numerals_width = 0 if look.numerals.outside else look.numerals.gap + 1.15 * look.numerals.height
    return dial.size * (look.radius - look.major.length - numerals_width)


def _with_commas(number: float) -> str:
    return f"{int(number):,}" if number >= 10_000 else format_number(number)
