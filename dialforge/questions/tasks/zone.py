"""Which coloured zone does the needle point into?"""

import math
from types import MappingProxyType

from dialforge.common.streams import Stream
from dialforge.instruments.scale import Scale
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording
from dialforge.spec.face import ZONE_COLORS, Band
from dialforge.spec.spec import Spec

_COLOR_NAMES = {color: name for name, color in ZONE_COLORS.items()}
_ANSWERS = (*ZONE_COLORS, "none")
_LEAST_CLEARANCE_DEG = 3
_WIDEST_LINE = 0.02  # in dial radii: a wider band could be taken for a zone
# Beyond these, the colours of a picture are too far from those of its dial.
_LEAST_SATURATION = 0.6
_MOST_FADING = 0.5
_COLOR_TEMPERATURES_K = (3500, 10_000)


class ZoneTask(Task):
    """Asks for the colour at the needle, where that is a division or more from every zone's edge."""

    rules = ("gauge",)
    placeholders = MappingProxyType(
        {
            "prompt": _ANSWERS,
            "inside": ("color", "start", "end", "unit"),
            "outside": ("value", "unit"),
            **{f"{name}_answer": () for name in _ANSWERS},
        }
    )

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        spec = sight.spec
        scale = sight.scale
        zones = [band for band in spec.style.face.bands if band.outer - band.inner > _WIDEST_LINE]
        # The bands of a face belong to none of the dials of a layout.
        if spec.style.layout or not zones or not all(_is_plain_to_see(zone, sight) for zone in zones):
            return None
        if not (sight.has_known_print and _shows_true_colors(spec)) or _is_near_an_edge(spec.state, scale, zones):
            return None

        answers = {name: wording.say(self, f"{name}_answer") for name in _ANSWERS}
        answer = answers["none"]
        step = wording.say(self, "outside", value=wording.reading(spec), unit=scale.unit)
        for zone in zones:
            start, end = (_value_of_mark(scale, edge) for edge in _edges(zone))
            if start < spec.state < end:
                answer = answers[_COLOR_NAMES[zone.color]]
                step = wording.say(self, "inside", color=answer, start=start, end=end, unit=scale.unit)
        # Every question offers all the answers, whichever zones its dial has.
        prompt = wording.say(self, "prompt", **answers)
        mistake = stream.pick([other for other in answers.values() if other != answer])
        return PosedQuestion(prompt, answer, [*wording.reading_steps(spec), step], mistake)


def _is_plain_to_see(zone: Band, sight: Sight) -> bool:
    """Return whether a band has a colour with a name, is wide enough to show it, and has no ornament over it."""
    face = sight.spec.style.face
    is_covered = any(
        math.hypot(one.x, one.y) + one.outer > zone.inner and one.inner - math.hypot(one.x, one.y) < zone.outer
        for one in face.ornaments
    )
    return zone.color in _COLOR_NAMES and zone.outer - zone.inner >= sight.detail and not is_covered


def _edges(zone: Band) -> tuple[float, float]:
    return zone.start_deg, zone.start_deg + zone.sweep_deg


def _value_of_mark(scale: Scale, angle_deg: float) -> float:
    """Return the value of the mark nearest to an angle. Every zone ends on a mark."""
    return min(scale.ticks(), key=lambda tick: abs(tick.angle_deg - angle_deg)).value


def _is_near_an_edge(state: float, scale: Scale, zones: list[Band]) -> bool:
    needle_deg = scale.angle(state)
    division_deg = max(abs(scale.angle(state + step) - needle_deg) for step in (-scale.step, scale.step))
    clearances = (abs((edge - needle_deg + 180) % 360 - 180) for zone in zones for edge in _edges(zone))
    return min(clearances) < max(_LEAST_CLEARANCE_DEG, division_deg) - 0.001


def _shows_true_colors(spec: Spec) -> bool:
    grade = spec.appearance.grade
    wear = spec.style.face.wear
    warmest, coolest = _COLOR_TEMPERATURES_K
    is_faded = wear is not None and wear.fading > _MOST_FADING
    return grade.saturation >= _LEAST_SATURATION and warmest <= grade.color_temp_k <= coolest and not is_faded
