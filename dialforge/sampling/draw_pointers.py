"""Draw a style's pointers and the hub that holds them."""

from dataclasses import dataclass, replace

from dialforge.sampling.asset_models import PaletteModel
from dialforge.sampling.catalog import Sections
from dialforge.sampling.draw_housing import draw_material
from dialforge.sampling.family_models import PointersModel
from dialforge.sampling.stream import Stream
from dialforge.sampling.style import Blade, Disc, Face, Housing, Hub, Material, Pointer, Role

_NARROWEST_PX = 4.0
_CLEARANCE = 0.02  # below the glass, for the hub's cap
_LAYER = 0.016  # between stacked hands: more than one's thickness and ridge


@dataclass(frozen=True)
class PointerDraw:
    model: PointersModel
    palette: PaletteModel
    housing: Housing
    face: Face
    radius_px: float
    sections: Sections
    stream: Stream

    def hands(self) -> tuple[tuple[Pointer, ...], Hub]:
        model, stream, face = self.model, self.stream, self.face
        shape = stream.weighted(model.shapes)
        material = draw_material(self.palette.pointers, self.sections, stream)
        width, tail, collar = self._width(), stream.within(model.tail), stream.within(model.hub)
        length = face.radius - stream.uniform(0.03, 0.14)
        headroom = 0.85 * self.housing.bezel_height - _CLEARANCE - 2 * _LAYER
        height = stream.uniform(0.02, max(0.02, min(0.04, headroom)))
        # The hour hand is always plainly the shorter and never the thinner.
        hour_length, hour_width = length * stream.uniform(0.58, 0.72), width * stream.uniform(1.15, 1.45)
        minute_shape = self.sections.pointers[shape].minute or shape
        hands = [
            self._pointer("hour", shape, hour_length, 0.8 * tail, hour_width, collar, height, material),
            self._pointer("minute", minute_shape, length, tail, width, 0.85 * collar, height + _LAYER, material),
        ]
        if stream.chance(model.second_hand):
            material = draw_material(self.palette.second_hands, self.sections, stream)
            shape = stream.weighted(model.second_shapes or model.shapes)
            length, tail = face.radius - stream.uniform(0.02, 0.1), stream.uniform(0.18, 0.3)
            width = min(stream.uniform(0.011, 0.017), 0.3 * width)
            hands.append(
                self._pointer("second", shape, length, tail, width, 0.55 * collar, height + 2 * _LAYER, material)
            )
        return tuple(hands), self._hub(hands[-1])

    def needle(self) -> tuple[tuple[Pointer, ...], Hub]:
        model, stream, face = self.model, self.stream, self.face
        shape = stream.weighted(model.shapes)
        material = draw_material(self.palette.pointers, self.sections, stream)
        # The tip ends among the minor marks, and rides low so that parallax stays small.
        marks_start = face.radius - (face.major.length if face.numerals.outside else face.minor.length)
        length = marks_start + face.minor.length * stream.uniform(0.2, 0.7)
        height = stream.uniform(0.018, 0.032)
        needle = self._pointer(
            "needle",
            shape,
            length,
            stream.within(model.tail),
            self._width(),
            stream.within(model.hub),
            height,
            material,
        )
        return (self._within_opening(needle),), self._hub(needle)

    def _width(self) -> float:
        return max(self.stream.within(self.model.width), min(0.1, _NARROWEST_PX / self.radius_px))

    def _within_opening(self, pointer: Pointer) -> Pointer:
        """Shorten a tail that would strike the bottom of a half-circle case."""
        counterweight = max((disc.radius * pointer.width for disc in pointer.discs if disc.at < 0), default=0.0)
        room = self.housing.opening.bottom - counterweight - 0.04
        return replace(pointer, tail=round(max(0.02, min(pointer.tail, room)), 4))

    def _hub(self, top: Pointer) -> Hub:
        is_plain = self.stream.chance(0.4)
        material = top.material if is_plain else draw_material(self.palette.hubs, self.sections, self.stream)
        return Hub(round(top.collar * self.stream.uniform(0.4, 0.75), 4), material)

    def _pointer(
        self,
        role: Role,
        shape: str,
        length: float,
        tail: float,
        width: float,
        collar: float,
        height: float,
        material: Material,
    ) -> Pointer:
        model = self.sections.pointers[shape]
        blades = tuple(map(Blade, model.blades))
        discs = tuple(Disc(disc.at, disc.radius, disc.hole) for disc in model.discs)
        length, tail, width, collar, height = (round(one, 4) for one in (length, tail, width, collar, height))
        return Pointer(role, shape, blades, discs, length, tail, width, collar, height, model.ridge, material)
