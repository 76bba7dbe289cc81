"""Sample a style's pointers and the hub that holds them. Lengths are in dial radii."""

from dataclasses import dataclass, replace

from dialforge.common.streams import Stream
from dialforge.config.catalog.asset_models import CounterweightModel, PaletteModel
from dialforge.config.catalog.catalog import Sections
from dialforge.config.catalog.family_models import PointersModel
from dialforge.sampling.style.housing import GLASS_HEIGHT, sample_material
from dialforge.spec.face import Face
from dialforge.spec.material import Material
from dialforge.spec.style import Blade, Disc, Housing, Hub, Pointer, Role

_HUB_CLEARANCE = 0.02  # below the glass
_HAND_SPACING = 0.016  # between stacked hands, which is more than one hand's thickness and ridge
# These two are in a pointer's lengths. Beyond them it looks like a blot, or its tail could be taken for its tip.
_MOST_STOUTNESS = 0.2
_LONGEST_TAIL = 0.48
_SHORTEST_TAIL = 0.02
_PLAIN_HALF_WIDTH = 0.4  # in pointer widths; a part of a blade that is wider counts as an ornament
_DECOY_HEIGHT = 0.008
_DECOY_MATERIALS = ("red_lacquer", "red_lacquer", "orange_lacquer", "green_lacquer")


@dataclass(frozen=True)
class PointerSampler:
    """Samples the pointers that suit one face in one housing."""

    model: PointersModel
    palette: PaletteModel
    housing: Housing
    face: Face
    radius_px: float  # the dial's expected size in the picture, which sets the thinnest pointer
    sections: Sections
    stream: Stream
    extras: Stream  # for what only some families have, so that the others' pointers do not depend on it

    def hands(self) -> tuple[tuple[Pointer, ...], Hub]:
        """Sample a clock's hands, from the face upwards, and their hub."""
        shape = self.stream.weighted(self.model.shapes)
        material = sample_material(self.palette.pointers, self.sections, self.stream)
        width = self._width()
        tail = self.stream.within(self.model.tail)
        collar = self.stream.within(self.model.hub)
        length = self._reach_of_hands - self.stream.within(self.model.short_by or (0.03, 0.14))
        height = self._hour_hand_height()
        # The hour hand is always plainly the shorter, and never the thinner.
        hour = self.pointer(
            "hour",
            shape,
            material,
            length=length * self.stream.within(self.model.hour_share),
            tail=0.8 * tail,
            width=width * self.stream.uniform(1.15, 1.45) * self._variation(0.87, 1.15),
            collar=collar,
            height=height,
        )
        minute = self.pointer(
            "minute",
            self._minute_shape(shape),
            material,
            length=length,
            tail=tail,
            width=width,
            collar=0.85 * collar,
            height=height + _HAND_SPACING,
        )
        hour, minute = self._varied([hour, minute])
        hands = [hour, minute]
        if self.stream.chance(self.model.second_hand):
            hands.append(self._second_hand(material, 0.3 * width, 0.55 * collar, height + 2 * _HAND_SPACING))
        if self.extras.chance(self.model.decoy):
            alarm_length = self.extras.uniform(0.35, 0.6)
            hands.insert(0, self._decoy("hair", alarm_length, min(0.02, 0.4 * minute.width), unlike=hour))
        return tuple(hands), self._hub(hands[-1])

    def needle(self) -> tuple[tuple[Pointer, ...], Hub]:
        """Sample a gauge's needle, perhaps with a set point under it, and its hub."""
        plain = self.pointer(
            "needle",
            self.stream.weighted(self.model.shapes),
            sample_material(self.palette.pointers, self.sections, self.stream),
            length=self._needle_length(),
            # It rides low, so that parallax stays small.
            height=self.stream.within(self.model.height or (0.018, 0.032)),
            tail=self.stream.within(self.model.tail),
            width=self._width(),
            collar=self.stream.within(self.model.hub),
        )
        (needle,) = self._varied([plain])
        needle = self._within_opening(needle)
        if self.model.drag and self.extras.chance(self.model.drag):
            drag = self._decoy("wire", 0.95 * plain.length, 0.6 * plain.width, unlike=needle)
            return (replace(drag, role="drag"), replace(needle, height=max(needle.height, 0.026))), self._hub(needle)
        if not self.extras.chance(self.model.decoy):
            return (needle,), self._hub(needle)
        shape = self.extras.pick(("set_point", "rim_marker"))
        set_point = self._decoy(shape, self.face.radius - 0.01, 0.5 * plain.width, unlike=needle)
        # The needle must clear it.
        return (set_point, replace(needle, height=max(needle.height, 0.026))), self._hub(needle)

    @property
    def _reach_of_hands(self) -> float:
        """The radius that the longest hand could have."""
        numerals = self.face.numerals
        return self.face.radius + numerals.height if numerals.outside else self.face.radius

    def _minute_shape(self, hour_shape: str) -> str:
        if self.model.mismatched and self.extras.chance(self.model.mismatched):
            return self.extras.weighted(self.model.shapes)
        return self.sections.pointers[hour_shape].minute or hour_shape

    def _hour_hand_height(self) -> float:
        """Sample the lowest hand's height, leaving room under the glass for two more hands and the hub."""
        low, high = self.model.height or (0.02, 0.04)
        if self.housing.glass:
            headroom = GLASS_HEIGHT * self.housing.bezel_height - _HUB_CLEARANCE - 2 * _HAND_SPACING
            high = max(0.02, min(high, headroom))
        return self.stream.uniform(min(low, high), high)

    def _second_hand(self, others_material: Material, widest: float, collar: float, height: float) -> Pointer:
        material = sample_material(self.palette.second_hands, self.sections, self.stream)
        if self.extras.chance(0.4 * self.model.variety):
            material = others_material
        shape = self.stream.weighted(self.model.second_shapes or self.model.shapes)
        length = self._reach_of_hands - self.stream.uniform(0.02, 0.1)
        tail = self.stream.uniform(0.18, 0.3)
        width = min(self.stream.uniform(0.011, 0.017), widest) * self._variation(1, 1.6)
        length *= self._variation(0.85, 1)
        return self.pointer(
            "second", shape, material, length=length, tail=tail, width=width, collar=collar, height=height
        )

    def _needle_length(self) -> float:
        """Sample a length that ends among the minor marks, unless the family says how far short of the marks it is."""
        face = self.face
        marks_start = face.radius - (face.major.length if face.numerals.outside else face.minor.length)
        among_marks = marks_start + face.minor.length * self.stream.uniform(0.2, 0.7)
        if not self.model.short_by:
            return among_marks
        # Numerals outside the marks leave a small circle, and the needle then crosses it.
        reach = face.radius + 0.8 * face.numerals.height if face.numerals.outside else face.radius
        return reach - self.extras.within(self.model.short_by)

    def _decoy(self, shape: str, length: float, width: float, unlike: Pointer) -> Pointer:
        """Sample a pointer that is not read. It can be told by its colour, its lack of a tail and its low place."""
        red, green, _ = unlike.material.color
        is_reddish = red > 0.2 and red > 2 * green
        name = "green_lacquer" if is_reddish else self.extras.pick(_DECOY_MATERIALS)
        material = sample_material({name: 1}, self.sections, self.extras)
        return self.pointer(
            "decoy",
            shape,
            material,
            length=length,
            tail=_SHORTEST_TAIL,
            width=width,
            collar=0.025,
            height=_DECOY_HEIGHT,
        )

    def _variation(self, low: float, high: float) -> float:
        """Sample a factor from this range, and move it towards 1 as far as the family lacks `variety`."""
        return 1 + self.model.variety * (self.extras.uniform(low, high) - 1)

    def _varied(self, pointers: list[Pointer]) -> list[Pointer]:
        """Vary the shapes that the catalogue gave. A pair of hands is varied alike."""
        if self.extras.chance(self.model.counterweight):
            pointers = self._with_counterweights(pointers)
        if not self.model.variety:
            return pointers
        slide = self._variation(0.75, 1.35)
        boldness = self._variation(0.75, 1.3)
        pointers = [_reshaped(pointer, slide, boldness) for pointer in pointers]
        slimming = min(1.0, _MOST_STOUTNESS / max(map(_stoutness, pointers)))
        return [replace(pointer, width=round(pointer.width * slimming, 4)) for pointer in pointers]

    def _with_counterweights(self, pointers: list[Pointer]) -> list[Pointer]:
        """Give the last pointer a counterweight, and usually give the hour hand the same one."""
        choice = self.model.counterweights or dict.fromkeys(self.sections.counterweights, 1)
        blades, discs = _pieces(self.sections.counterweights[self.extras.weighted(choice)])
        balanced = [replace(one, blades=one.blades + blades, discs=one.discs + discs) for one in pointers]
        if len(pointers) == 1 or self.extras.chance(0.7):
            return balanced
        return [pointers[0], *balanced[1:]]

    def _width(self) -> float:
        thinnest = min(0.1, self.model.finest_px / self.radius_px)
        return max(self.stream.within(self.model.width), thinnest)

    def _within_opening(self, pointer: Pointer) -> Pointer:
        """Shorten a tail that would strike a side of the case."""
        counterweight = max((disc.radius * pointer.width for disc in pointer.discs if disc.at < 0), default=0.0)
        opening = self.housing.opening
        room = min(opening.bottom, opening.left, opening.right) - counterweight - 0.04
        return replace(pointer, tail=round(max(_SHORTEST_TAIL, min(pointer.tail, room)), 4))

    def _hub(self, top: Pointer) -> Hub:
        """Sample the cap on the top pointer's collar."""
        matches_pointer = self.stream.chance(0.4)
        material = top.material if matches_pointer else sample_material(self.palette.hubs, self.sections, self.stream)
        share_of_collar = min(1.05, self.stream.uniform(0.4, 0.75) * self._variation(1, 1.8))
        return Hub(round(top.collar * share_of_collar, 4), self._lit_like_the_case(material))

    def pointer(
        self,
        role: Role,
        shape: str,
        material: Material,
        *,
        length: float,
        tail: float,
        width: float,
        collar: float,
        height: float,
    ) -> Pointer:
        """Build a pointer from the catalogue's entry for its shape, with its lengths rounded."""
        model = self.sections.pointers[shape]
        blades, discs = _pieces(model)
        length, tail, width, collar, height = (round(size, 4) for size in (length, tail, width, collar, height))
        material = self._lit_like_the_case(material)
        return Pointer(role, shape, blades, discs, length, tail, width, collar, height, model.ridge, material)

    def _lit_like_the_case(self, material: Material) -> Material:
        """Make a material unlit if the case is, as it is on a printed page or a display."""
        return replace(material, unlit=True) if self.housing.bezel_material.unlit else material


def _pieces(model: CounterweightModel) -> tuple[tuple[Blade, ...], tuple[Disc, ...]]:
    blades = tuple(map(Blade, model.blades))
    discs = tuple(Disc(disc.at, disc.radius, disc.hole) for disc in model.discs)
    return blades, discs


def _reshaped(pointer: Pointer, slide: float, boldness: float) -> Pointer:
    """Slide a pointer's ornaments along it, and make them wider or narrower. Its tip stays where it is."""

    def slid(along: float) -> float:
        return round(along**slide, 3) if along > 0 else along

    def reshaped_station(along: float, half_width: float, hole: float) -> tuple[float, float, float]:
        factor = (max(half_width, _PLAIN_HALF_WIDTH) / _PLAIN_HALF_WIDTH) ** (boldness - 1)
        return slid(along), round(half_width * factor, 3), round(hole * factor, 3)

    blades = tuple(Blade(tuple(reshaped_station(*station) for station in blade.stations)) for blade in pointer.blades)
    discs = tuple(replace(disc, at=slid(disc.at)) for disc in pointer.discs)
    tail = round(min(pointer.tail, _LONGEST_TAIL * pointer.length), 4)
    return replace(pointer, blades=blades, discs=discs, tail=tail)


def _stoutness(pointer: Pointer) -> float:
    """Return a pointer's greatest half-width as a share of its length."""
    widest = max(half_width for blade in pointer.blades for _, half_width, _ in blade.stations)
    return pointer.width * widest / pointer.length
