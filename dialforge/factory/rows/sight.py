"""Say what a finished picture shows, so that nothing is asked which it hides."""

import numpy as np

from dialforge.art.outlines import half_widths
from dialforge.art.patch import Patch
from dialforge.common.plane import turn
from dialforge.engines.frame import Frame
from dialforge.questions.naming import Shown
from dialforge.questions.task import PointerPlace, Sight
from dialforge.spec.spec import Spec

_POINTER_MARGIN = 0.02  # in dial radii, for a pointer's shadow and its parallax
_POINTS_ALONG_A_POINTER = 40
_THINNEST_LINE_PX = 2  # JPEG keeps colour at half the resolution
_SHORT_STEP = 0.1  # in dial radii
# Anyone would count an instrument whose face shows by this share, and which is so large.
_LEAST_PLAIN_SHARE = 0.5
_LEAST_PLAIN_PX = 20


def sight_of(frame: Frame) -> Sight:
    """Return where a Frame's pointers are, and which of a gauge's print is unclear in it."""
    spec = frame.spec
    if spec.status != "ok":
        return Sight(spec)
    sight = Sight(spec, _visible_pointers(frame), shown=shown_in(frame))
    if spec.style.scale is None:
        return sight

    # Print that the engine has not looked at is unclear too.
    flaws = [(patch, flaw) for patch, flaw in frame.verdict.print_flaws if patch.dial == 0]
    texts = [(patch, not flaw and not _is_under_a_pointer(patch, spec)) for patch, flaw in flaws if patch.text]
    clear_values = {patch.value for patch, is_clear in texts if is_clear and patch.kind == "numeral"}
    units = [is_clear for patch, is_clear in texts if patch.kind == "unit"]
    return sight._replace(
        unclear_numerals={tick.value for tick in spec.style.ticks()} - clear_values,
        unclear_marks=_unclear_marks(frame),
        has_clear_unit=bool(units) and all(units),
        detail=(_THINNEST_LINE_PX + spec.appearance.blur.radius_px(spec.size)) / _least_radius_px(frame),
    )


def shown_in(frame: Frame) -> list[Shown]:
    """Return the instruments of a whole scene, from left to right. A close-up has none."""
    shown = []
    for one in frame.instruments:
        box = np.clip(one.box, 0, frame.spec.size * 2)
        is_plain = (one.visibility or 0) >= _LEAST_PLAIN_SHARE and (box[2:] - box[:2]).max() >= _LEAST_PLAIN_PX
        shares = tuple((box / (frame.spec.size * 2)).tolist())
        shown.append(Shown(one.spec, shares, one.layer == frame.layer, not one.verdict.fault, bool(is_plain), one.tag))
    return shown


def _visible_pointers(frame: Frame) -> dict[str, PointerPlace]:
    hidden = frame.verdict.hidden
    places: dict[str, PointerPlace] = {}
    for number, indicator in enumerate(frame.spec.indicators):
        pivot, tip = (frame.projection.pivot_and_tip(indicator) / frame.spec.size).tolist()
        is_in_picture = all(0 <= share <= 1 for share in tip)
        if indicator.is_read and is_in_picture and not (hidden and hidden.tips[number]):
            places[indicator.pointer.role] = PointerPlace(tuple(pivot), tuple(tip))
    return places


def _unclear_marks(frame: Frame) -> set[float]:
    """Return the values of the marks that are hidden, or that lie in a stretch of marks with a flaw."""
    ticks = frame.spec.style.ticks()
    hidden = frame.verdict.hidden
    stretches = [
        (patch.value, flaw) for patch, flaw in frame.verdict.print_flaws if patch.kind == "marks" and patch.dial == 0
    ]
    if not (hidden and stretches):
        return {tick.value for tick in ticks}
    unclear = set()
    for tick, is_hidden in zip(ticks, hidden.ticks[0], strict=True):
        _, flaw = min(stretches, key=lambda stretch: abs(stretch[0] - tick.value))
        if is_hidden or flaw:
            unclear.add(tick.value)
    return unclear


def _is_under_a_pointer(patch: Patch, spec: Spec) -> bool:
    for indicator in spec.indicators:
        pointer = indicator.pointer
        along = np.linspace(-pointer.tail, pointer.length, _POINTS_ALONG_A_POINTER)
        on_face = np.column_stack([np.zeros_like(along), along]) @ turn(indicator.angle_deg) + indicator.pivot
        from_middle = np.abs((on_face - (patch.x, patch.y)) @ turn(-patch.turn_deg))
        from_edges = from_middle - (patch.width / 2, patch.height / 2)
        if (from_edges.max(axis=1) < half_widths(pointer, along) + _POINTER_MARGIN).any():
            return True
    return False


def _least_radius_px(frame: Frame) -> float:
    """Return the dial's radius in pixels, in the direction in which the view shortens it most."""
    centre, right, up = frame.projection.project(np.array([(0, 0), (_SHORT_STEP, 0), (0, _SHORT_STEP)]))
    return float(np.linalg.norm([right - centre, up - centre], ord=-2)) / _SHORT_STEP
