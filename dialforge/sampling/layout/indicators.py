"""Sample the pointers of a layout's dials, and stack those whose paths cross."""

import math
from dataclasses import dataclass, replace

from dialforge.common.fields import Span
from dialforge.common.streams import ShortStream, Stream
from dialforge.config.catalog.layout_models import DialModel
from dialforge.sampling.style.housing import sample_material
from dialforge.sampling.style.pointers import PointerSampler
from dialforge.spec.material import Material
from dialforge.spec.quantity import LARGEST_SMALL_DIAL, TUBE_OVERHANG, Dial
from dialforge.spec.style import Pointer

_LOWEST = 0.016  # above the face
_SPACING = 0.016  # between stacked pointers
_IN_A_TUBE = 0.007  # so low that a level is where it seems to be, from any side
_SOUTH_LENGTH = 0.84  # of the north end's, which tells the ends apart where colour does not
_DARK_GROUND = 0.1
_STRAIGHT_SHAPES = {"column": {"column": 1.0}, "float": {"plumb_bob": 1.0}, "slider": {"edgewise": 1.0}}
_COLUMN_MATERIALS = {"red_lacquer": 1.0}
# These are in the radii of a small dial.
_SMALL_WIDTH = (0.12, 0.2)
_SMALL_TAIL = (0.15, 0.3)
_SMALL_HUB = (0.13, 0.2)


@dataclass(frozen=True)
class IndicatorSampler:
    """Samples the indicators of one face."""

    pointers: PointerSampler
    material: Material  # of every pointer that has none of its own

    def sample(self, model: DialModel, dial: Dial, roles: tuple[str, ...], seed: int) -> list[Pointer]:
        """Sample a dial's pointer, after any of `roles` that is tied to it. Dials with the same seed match."""
        stream = ShortStream(seed)
        if model.path == "drum":
            return []
        if model.path == "line":
            return [self._on_line(model, dial, stream)]
        needle = self._needle(model, dial, stream)
        if "south" not in roles:
            return [needle]
        plain = sample_material(self.pointers.palette.pointers, self.pointers.sections, stream)
        if plain.color[0] > 2 * plain.color[1]:
            plain = Material(self.pointers.face.ink)
        # On a dark card, many makers give the north end pale, luminous paint, and leave the red to the south end.
        is_north_pale = max(self.pointers.face.ground) < _DARK_GROUND and stream.chance(0.5)
        north, south = (plain, needle.material) if is_north_pale else (needle.material, plain)
        south_end = replace(needle, role="south", length=round(_SOUTH_LENGTH * needle.length, 4), material=south)
        return [south_end, replace(needle, material=north)]

    @property
    def _thinnest(self) -> float:
        return self.pointers.model.finest_px / self.pointers.radius_px

    def _needle(self, model: DialModel, dial: Dial, stream: Stream) -> Pointer:
        assert dial.look
        own, family = model.pointer, self.pointers.model
        look = dial.look
        is_small = model.radius <= LARGEST_SMALL_DIAL

        def measure(given: Span | None, if_small: Span, usual: Span) -> float:
            return dial.size * stream.within(given or (if_small if is_small else usual))

        marks_start = look.radius - (look.major.length if look.numerals.outside else look.minor.length)
        among_marks = (marks_start + 0.1 * look.minor.length, marks_start + 0.6 * look.minor.length)
        return self.pointers.pointer(
            "needle",
            stream.weighted(own.shapes or family.shapes),
            self._material(own.materials, stream),
            length=measure(own.length, (0.85 * look.radius, 0.97 * look.radius), among_marks),
            tail=measure(own.tail, _SMALL_TAIL, family.tail),
            width=max(measure(own.width, _SMALL_WIDTH, family.width), self._thinnest),
            collar=measure(own.hub, _SMALL_HUB, family.hub),
            height=_LOWEST,
        )

    def _on_line(self, model: DialModel, dial: Dial, stream: Stream) -> Pointer:
        assert dial.look
        own = model.pointer
        role = model.indicator
        tube = abs(dial.look.radius)
        usual_widths = {"column": (0.5 * tube, 0.8 * tube), "float": (1.2 * tube, 1.4 * tube), "slider": (0.03, 0.05)}
        width = max(stream.within(own.width or usual_widths[role]), self._thinnest)
        pointer = self.pointers.pointer(
            role,
            stream.weighted(own.shapes or _STRAIGHT_SHAPES[role]),
            self._material(own.materials or (_COLUMN_MATERIALS if role == "column" else None), stream),
            length=stream.within(own.length or (TUBE_OVERHANG, TUBE_OVERHANG)),
            tail=0.01,
            width=width,
            collar=stream.within(own.hub or (0.001, 0.001)),
            height=_IN_A_TUBE,
        )
        # A slider comes from the side that has no marks, and points at them.
        return replace(pointer, bearing_deg=math.copysign(90, dial.look.radius)) if role == "slider" else pointer

    def _material(self, choice: dict[str, float] | None, stream: Stream) -> Material:
        return sample_material(choice, self.pointers.sections, stream) if choice else self.material


def stacked(placed: list[tuple[Pointer, Dial]]) -> tuple[Pointer, ...]:
    """Raise each pointer over the earlier ones that it could strike, and return them from the face upwards."""
    done: list[tuple[Pointer, Dial]] = []
    for pointer, dial in placed:
        below = [
            other.height
            for other, other_dial in done
            if math.dist(dial.centre, other_dial.centre) < _reach(pointer) + _reach(other)
            and "column" not in (pointer.role, other.role)
        ]
        # The two ends of a compass needle are all but one piece.
        rise = _SPACING / 8 if done and done[-1][0].role == "south" else _SPACING
        done.append((replace(pointer, height=round(max(below) + rise, 4)) if below else pointer, dial))
    return tuple(sorted((pointer for pointer, _ in done), key=lambda pointer: pointer.height))


def _reach(pointer: Pointer) -> float:
    return max(pointer.length, pointer.tail)
