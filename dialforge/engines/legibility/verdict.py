"""Judge whether a person could read the answer from a finished picture."""

from dialforge.art.patch import Patch
from dialforge.common.arrays import Array
from dialforge.engines.frame import LEAST_VISIBILITY, Verdict
from dialforge.engines.legibility.keypoints import covered_tips, find_hidden_points
from dialforge.engines.legibility.print_flaws import FAINT, HIDDEN, SMALL, Flaw, find_flaws
from dialforge.engines.legibility.visibility import PointerSight, look_at_pointers
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.spec.spec import Spec

_LEAST_BESIDE_A_DECOY = 0.55  # of the decoy's contrast: any fainter, and the decoy is taken for the needle
_UPRIGHT_DEG = 10
_A_THIRD = 0.34
_LEAST_RADIUS_PX = 10  # on a smaller dial, a minute moves the hand's tip by less than a pixel


def judge(spec: Spec, scene: LitScene, image: Array) -> Verdict:
    """Return how much of each pointer shows in a picture, and the first reason why it cannot be read, if any."""
    if spec.status == "no_dial":
        return Verdict((), None)
    # The probes along a pointer stop just short of its tip, which is too fine to judge by its contrast.
    sights = [
        sight._replace(tip_shows=False, is_hidden=True) if is_covered else sight
        for sight, is_covered in zip(look_at_pointers(spec, scene, image), covered_tips(spec, scene), strict=True)
    ]
    found, uncovered = find_flaws(spec, scene, image)
    flaws = list(zip(scene.artwork.patches, found, strict=True))
    hidden = find_hidden_points(spec, scene, sights, [patch for patch, flaw in flaws if flaw == FAINT])
    seen = Verdict(tuple(sight.visibility for sight in sights), None, hidden, flaws, uncovered)
    if spec.status != "ok":
        return seen

    def fault_of(quantity: int) -> str | None:
        if fault := _pointer_fault(spec, sights, quantity):
            return fault
        if scene.camera.dial_radius_px < _LEAST_RADIUS_PX:
            return "dial too small"
        return _print_fault(spec, flaws, quantity) if spec.style.scale else _hour_ring_fault(spec, flaws)

    fault, *others = map(fault_of, range(len(spec.states)))
    return seen._replace(fault=fault, others_are_readable=tuple(not other for other in others))


def _pointer_fault(spec: Spec, sights: list[PointerSight], quantity: int) -> str | None:
    """Require each pointer that a quantity is read from to show, up to its tip."""
    read_roles = spec.style.quantities[quantity].rule.read_roles
    own = [(one, sight) for one, sight in zip(spec.style.pointers, sights, strict=True) if one.quantity == quantity]
    for pointer, sight in own:
        if pointer.role in read_roles and not (sight.visibility >= LEAST_VISIBILITY and sight.tip_shows):
            return f"{pointer.name} {HIDDEN if sight.is_hidden else FAINT}"
    contrasts = {pointer.role: sight.contrast for pointer, sight in own}
    if 0 < contrasts.get("needle", 0) < _LEAST_BESIDE_A_DECOY * contrasts.get("decoy", contrasts.get("drag", 0)):
        return "needle outshone by the set point"
    return None


def _hour_ring_fault(spec: Spec, flaws: list[tuple[Patch, Flaw]]) -> str | None:
    """Require two thirds of the hours to show, and also which way is up, unless the picture's own up tells that."""
    # A numeral that is too small to read still marks its hour.
    hours = [None if flaw == SMALL else flaw for _, flaw in flaws]
    if fault := _too_many("hour marks", hours, allowed=_A_THIRD):
        return fault
    numerals = [flaw for patch, flaw in flaws if patch.kind == "numeral"]
    if spec.appearance.is_mirrored:
        # Only numerals tell that the hands run the other way.
        return _too_many("numerals", numerals, allowed=_A_THIRD) if numerals else "mirrored, with no numerals"
    if abs(spec.appearance.roll_deg) <= _UPRIGHT_DEG:
        return None
    if numerals:
        return _too_many("numerals", numerals, allowed=0.5)
    return _too_many("mark for twelve", [flaw for patch, flaw in flaws if patch.value == 0])


def _print_fault(spec: Spec, flaws: list[tuple[Patch, Flaw]], quantity: int) -> str | None:
    """Require a quantity's unit to show, and the scale of each of its dials."""
    numbers = spec.style.dial_numbers(quantity)
    units = [flaw for patch, flaw in flaws if patch.kind == "unit" and patch.dial in numbers]
    faults = (_scale_fault(spec, flaws, number) for number in numbers)
    return _too_many("unit", units) or next(filter(None, faults), None)


def _scale_fault(spec: Spec, flaws: list[tuple[Patch, Flaw]], number: int) -> str | None:
    """Require the marks at a dial's indicator, the two numerals nearest to it, and most of the others to show."""
    dials = spec.style.dials
    scale = dials[number].scale
    assert scale
    where = scale.swept(spec.shown[number])
    # A dial with no print of its own is read on another's.
    printed = next(other for other, dial in enumerate(dials) if dial.is_printed and dial.centre == dials[number].centre)
    printed = number if dials[number].is_printed else printed
    printed_scale = dials[printed].scale
    assert printed_scale

    def distance(item: tuple[Patch, Flaw]) -> float:
        gap = abs(printed_scale.swept(item[0].value) - where)
        return min(gap, 1 - gap) if scale.is_full_circle else gap

    nearest_first = sorted((item for item in flaws if item[0].dial == printed), key=distance)

    def flaws_of(kind: str) -> list[Flaw]:
        return [flaw for patch, flaw in nearest_first if patch.kind == kind]

    numerals = flaws_of("numeral")
    return (
        _too_many("drum", flaws_of("drum"))
        or _too_many("marks", flaws_of("marks")[:1])
        or _too_many("numerals", numerals[:2])
        or _too_many("numerals", numerals, allowed=0.4)
    )


def _too_many(what: str, flaws: list[Flaw], allowed: float = 0) -> str | None:
    """Return a fault that names the commonest flaw, if more than the allowed share of these patches have one."""
    found = [flaw for flaw in flaws if flaw]
    if len(found) <= allowed * len(flaws):
        return None
    return f"{what} {max(sorted(found), key=found.count)}"
