"""The Spec: plain frozen data that says everything about one picture."""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Any, Literal, NamedTuple, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from dialforge.answers.requests import DECLINING
from dialforge.common.errors import InputError
from dialforge.common.files import short_hash
from dialforge.spec.appearance import Appearance, Film, Pose, Setting
from dialforge.spec.light import Light
from dialforge.spec.place import View
from dialforge.spec.style import Glass, Housing, Pointer, Style

DiffusionSource = Literal["opencv", "plates", "cycles"]
Status = Literal["ok", "no_dial", "unreadable"]
PointerMode = Literal["painted", "exact"]
Data = TypeVar("Data")
_DRAG_CLEARANCE_DEG = 7  # a needle pushes its drag pointer by a pin, and so never hides it


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_json(data: object) -> bytes:
    """Write frozen data as JSON. Defaults are left out, so that a field added later changes no stored id."""
    kind: type = type(data)
    return _adapter(kind).dump_json(data, exclude_defaults=True)


def from_json(kind: type[Data], text: str) -> Data:
    """Read a Spec or a part of one, or raise an error that names the first field at fault."""
    try:
        data: Data = _adapter(cast(type, kind)).validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the text"
        raise InputError(f"This is not a row's `spec`: {where}: {first['msg']}.") from None
    return data


@dataclass(frozen=True)
class Scene:
    """The part of a Spec that path tracing must see. Specs with an equal Scene share a plate."""

    housing: Housing
    setting: Setting
    pose: Pose
    light: Light
    size: tuple[int, int]
    samples: int

    def __hash__(self) -> int:
        # A frame looks its scene up several times, and hashing every solid would take longer than its labels do.
        return hash((self.pose, self.size))

    @property
    def glass(self) -> Glass | None:
        """The glass that is in the picture, which a setting without its instrument has not."""
        return None if self.setting.is_vacant else self.housing.glass

    @property
    def id(self) -> str:
        return _shared_id(self)

    @property
    def group_id(self) -> str:
        return _shared_id(self.housing, self.setting)


@lru_cache(maxsize=256)
def _shared_id(*parts: object) -> str:
    return short_hash(*map(to_json, parts))


@lru_cache(maxsize=32)
def view_id(view: View) -> str:
    """Return the id of a view of a place."""
    return short_hash(to_json(view))


@lru_cache(maxsize=32)
def _place_id(view: View) -> str:
    """Return the id that all views of one place share."""
    return short_hash(*map(to_json, view.layers))


@dataclass(frozen=True)
class Neighbour:
    """An instrument of a whole scene that is not asked about. It has the fields of a Spec that are its own."""

    layer: int
    states: tuple[float, ...]
    style: Style
    pose: Pose
    second_hand_deg: float = 0.0
    decoy_deg: float = 0.0
    film: Film | None = None

    @staticmethod
    def of(spec: "Spec", layer: int) -> "Neighbour":
        """Return the instrument of a Spec as a neighbour."""
        look = spec.appearance
        return Neighbour(layer, spec.states, spec.style, look.pose, look.second_hand_deg, look.decoy_deg, look.film)


@dataclass(frozen=True)
class Diffusion:
    """How the exact drawing is repainted."""

    prompt: str
    negative_prompt: str
    seed: int
    model: str
    controlnet: str
    vae: str | None  # None: the model's own
    source: DiffusionSource
    pointers: PointerMode
    resolution: int
    steps: int
    guidance: float
    conditioning: float
    strength: float  # 1: text to image
    canny: tuple[float, float]
    max_drift_deg: float | None  # None: drift is measured, and nothing is rejected


class Indicator(NamedTuple):
    """A pointer where it stands in one picture. On a straight scale, its tip is at the reading."""

    pointer: Pointer  # a column is as long as the state makes it
    pivot: tuple[float, float]  # on a straight scale: its foot
    angle_deg: float  # clockwise from the face's up
    is_read: bool  # the answer depends on it


@dataclass(frozen=True)
class Spec:
    """A state, a style and an appearance. `dataclasses.replace` changes one and leaves the others alone."""

    state: float  # of the quantity that is asked: minutes past twelve, or the gauge's reading
    style: Style
    appearance: Appearance
    size: tuple[int, int]
    samples: int = 8
    diffusion: Diffusion | None = None
    status: Status = "ok"  # unless it is, the picture does not show the state
    other_states: tuple[float, ...] = ()  # one for each of the style's other quantities
    neighbours: tuple[Neighbour, ...] = ()  # in the order of their layers

    @property
    def is_flat(self) -> bool:
        """Whether it was sampled for a 2D engine, and so has no scene that Blender could build."""
        return self.appearance.flat is not None

    @property
    def plate_id(self) -> str | None:
        if shot := self.appearance.shot:
            return view_id(shot.view)
        return None if self.is_flat else self.scene.id

    @property
    def group_id(self) -> str:
        if shot := self.appearance.shot:
            return _place_id(shot.view)
        return self.style_id if self.is_flat else self.scene.group_id

    def about_each_instrument(self) -> dict[int, "Spec"]:
        """Return, by its layer, a Spec that asks about each instrument of a whole scene. All give one picture."""
        shot = self.appearance.shot
        if shot is None or shot.layer is None:
            return {}
        everyone = sorted([Neighbour.of(self, shot.layer), *self.neighbours], key=lambda one: one.layer)
        specs = {}
        for one in everyone:
            look = replace(
                self.appearance,
                pose=one.pose,
                second_hand_deg=one.second_hand_deg,
                decoy_deg=one.decoy_deg,
                film=one.film,
                shot=replace(shot, layer=one.layer),
            )
            specs[one.layer] = replace(
                self,
                state=one.states[0],
                other_states=one.states[1:],
                style=one.style,
                appearance=look,
                status="ok",
                neighbours=tuple(other for other in everyone if other is not one),
            )
        return specs

    @property
    def scene(self) -> Scene:
        look = self.appearance
        return Scene(self.style.housing, look.setting, look.pose, look.light, self.size, self.samples)

    @property
    def answer(self) -> str:
        if self.status != "ok":
            return DECLINING[self.status]
        return self.style.rule.answer(self.state)

    @property
    def state_id(self) -> str:
        if self.status != "ok":
            return short_hash(self.status)
        rule = self.style.rule
        minimum, maximum, _, unit, *_ = rule.calibration
        scale = (float(minimum), float(maximum), unit) if rule.kind.has_own_scale else ()
        return short_hash(self.style.instrument, repr((float(self.state), *scale)))

    @cached_property
    def style_id(self) -> str:
        return short_hash(to_json(self.style))

    @property
    def appearance_id(self) -> str:
        look = self.appearance
        if shot := look.shot:
            # A view is long, and has an id already.
            arrangement = repr((shot.props, shot.tints, shot.focus, shot.aperture, sorted(self.layers)))
            return short_hash(view_id(shot.view), arrangement, to_json(replace(look, shot=None)))
        return short_hash(to_json(look))

    @property
    def layers(self) -> list[int]:
        """The layers of a whole scene's instruments, starting with the one that is asked about."""
        shot = self.appearance.shot
        return [] if shot is None or shot.layer is None else [shot.layer, *(one.layer for one in self.neighbours)]

    @property
    def states(self) -> tuple[float, ...]:
        """The state of each of the style's quantities."""
        return (self.state, *self.other_states)

    @cached_property
    def shown(self) -> tuple[float, ...]:
        """For each of the style's dials, the value on its own scale at which its indicator stands."""
        return tuple(
            quantity.rule.shown(state, dial)
            for quantity, state in zip(self.style.quantities, self.states, strict=True)
            for dial in range(len(quantity.dials))
        )

    @cached_property
    def indicators(self) -> tuple[Indicator, ...]:
        """Each of the style's pointers, with its pivot and its angle."""
        return tuple(map(self._indicator, self.style.pointers))

    def _indicator(self, pointer: Pointer) -> Indicator:
        dial = self.style.dial_of(pointer)
        is_read = pointer.quantity == 0 and pointer.role in self.style.rule.read_roles
        scale = dial.scale
        if not (scale and scale.path == "line"):
            return Indicator(pointer, dial.centre, self.angle_of(pointer), is_read)

        state = self.states[pointer.quantity]
        if pointer.role == "column":
            # The style gives its length at the scale's minimum.
            pointer = replace(pointer, length=pointer.length + scale.length * scale.swept(state))
        angle_deg = scale.start_deg + pointer.bearing_deg
        tip_x, tip_y = scale.place_on_line(state)
        x = dial.centre[0] + tip_x - pointer.length * math.sin(math.radians(angle_deg))
        y = dial.centre[1] + tip_y - pointer.length * math.cos(math.radians(angle_deg))
        return Indicator(pointer, (x, y), angle_deg, is_read)

    def angle_of(self, pointer: Pointer) -> float:
        """Return where a pointer that turns stands, in degrees clockwise from the face's up."""
        rule = self.style.quantities[pointer.quantity].rule
        state = self.states[pointer.quantity]
        if pointer.role in rule.read_roles or pointer.role in rule.tied_roles:
            return rule.angle(state, pointer.role, pointer.dial)
        # A distractor belongs to the appearance, so it tells nothing of the state.
        if pointer.role == "second":
            return self.appearance.second_hand_deg
        resting_deg = rule.decoy_angle(self.appearance.decoy_deg)
        if pointer.role != "drag":
            return resting_deg
        # It stays where it was left, unless the needle has come further.
        onwards = math.copysign(1, rule.decoy_angle(1) - rule.decoy_angle(0))
        pushed_deg = rule.angle(state, "needle", pointer.dial) + onwards * _DRAG_CLEARANCE_DEG
        return onwards * max(onwards * resting_deg, onwards * pushed_deg)

    def to_json(self) -> str:
        return to_json(self).decode()

    @staticmethod
    def from_json(text: str) -> "Spec":
        """Read the `spec` column of a row."""
        return from_json(Spec, text)
