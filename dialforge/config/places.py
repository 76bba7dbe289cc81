"""The table of places, in which whole scenes are set. To add one, write its builder and add one entry to `PLACES`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from dialforge.common.fields import Span
from dialforge.spec.appearance import BackdropKind
from dialforge.spec.place import Beyond

PHOTO = "photo"  # the place that shows the user's own backgrounds


class PlaceTraits(NamedTuple):
    """What must be known of a place before it is built."""

    builder: str  # "module:function", in dialforge.sampling.scenes.places. The function takes a `Site`
    # For each way in which it holds instruments: the families that suit it, and the `settings` of any others that do.
    mounts: Mapping[str, tuple[str, ...]]
    capacity: int  # the most instruments that it has
    dial_size: Span  # as a share of the picture's shorter side
    view: Mapping[str, Any]  # keys of `appearance`, which narrow the recipe's
    beyond: Beyond = "hdri"
    backdrops: Mapping[BackdropKind, float] | None = None
    aperture: float = 0.012  # the most that the horizon is blurred, as a share of the picture's longer side
    tint: float = 0.5  # the most saturation that a picture adds to its paints


_INDOORS = {"studio": 1, "hdri": 1, "lamp": 1.5, "overcast": 0.5}
_OUTDOORS = {"sky": 2, "overcast": 1, "hdri": 0.3}
_LEVEL = {"yaw_deg": (-38, 38), "pitch_deg": (-16, 20), "roll_deg": (-5, 5)}
_FROM_BELOW = {
    "yaw_deg": (-42, 42),
    "pitch_deg": (-26, -2),
    "roll_deg": (-3, 3),
    "lighting": _OUTDOORS | {"night": 0.5},
    "shadows": 0,  # a painted one would fall on the sky too
}
_IN_THE_HAND = ("stopwatch", "compass", "dial_indicator", "pocket_watch", "wristwatch", "thermometer", "process")
_OF_ANY_SIZE = ("catalogue", "room", "pipework", "panel", "page")
# People meet these most, so scenes have more of them unless a recipe weights its families itself.
EVERYDAY_WEIGHTS = {"wall": 5.0, "pressure": 5.0, "process": 2.0, "thermometer": 2.0, "gas_density": 2.0, "alarm": 2.0}

PLACES = {
    "control_panel": PlaceTraits(
        "panels:control_panel",
        {"panel": ("panel", "switchboard", "altimeter", "tachometer")},
        capacity=12,
        dial_size=(0.1, 1.0),
        view=_LEVEL | {"lighting": _INDOORS},
    ),
    "dashboard": PlaceTraits(
        "panels:dashboard",
        {"panel": ("dashboard",)},
        capacity=8,
        dial_size=(0.16, 1.1),
        view={"yaw_deg": (-25, 25), "pitch_deg": (-4, 20), "lighting": _INDOORS | {"night": 3}},
        beyond="backdrop",
        backdrops={"street": 2, "foliage": 2, "sky": 1},
    ),
    "meter_cupboard": PlaceTraits(
        "panels:meter_cupboard",
        {"board": ("meter_cupboard", "water_meter")},
        capacity=6,
        dial_size=(0.18, 1.0),
        view=_LEVEL | {"lighting": _INDOORS},
    ),
    "pipework": PlaceTraits(
        "plant:pipework",
        {"stem": ("pipework", "plant_room")},
        capacity=8,
        dial_size=(0.09, 0.9),
        view=_LEVEL | {"lighting": _INDOORS | {"sky": 0.5}},
        aperture=0.025,
        tint=0.3,
    ),
    "substation": PlaceTraits(
        "plant:substation",
        {"stem": ("substation", "process")},
        capacity=4,
        dial_size=(0.1, 0.95),
        view=_LEVEL | {"lighting": _OUTDOORS | {"lamp": 1, "studio": 1}},
        beyond="backdrop",
        backdrops={"sky": 2, "plain": 1, "street": 1},
        aperture=0.028,
        tint=0.25,
    ),
    "room": PlaceTraits(
        "home:room",
        {"wall": ("room",), "standing": ("shelf",)},
        capacity=4,
        dial_size=(0.05, 0.8),
        view=_LEVEL | {"lighting": _INDOORS},
        aperture=0.008,
        tint=0.35,
    ),
    "shop_shelf": PlaceTraits(
        "home:shop_shelf",
        {"standing": ("shelf", "room")},
        capacity=12,
        dial_size=(0.1, 0.6),
        view=_LEVEL | {"pitch_deg": (-8, 16), "lighting": _INDOORS},
    ),
    "garden": PlaceTraits(
        "outdoors:garden",
        {"wall": ("garden", "garden_thermometer", "decorative", "weather_station")},
        capacity=2,
        dial_size=(0.08, 0.9),
        view=_LEVEL | {"lighting": _OUTDOORS},
        beyond="backdrop",
        backdrops={"foliage": 3, "sky": 1},
        tint=0.25,
    ),
    "street": PlaceTraits(
        "outdoors:street",
        {"post": ("street", "bracket"), "wall": ("facade",)},
        capacity=2,
        dial_size=(0.04, 0.75),
        view=_FROM_BELOW | {"pitch_deg": (-18, -2)},
        beyond="backdrop",
        backdrops={"sky": 1},
        aperture=0.005,
        tint=0.2,
    ),
    "tower": PlaceTraits(
        "outdoors:tower",
        {"wall": ("facade",)},
        capacity=2,
        dial_size=(0.04, 0.75),
        view=_FROM_BELOW,
        beyond="backdrop",
        backdrops={"sky": 1},
        aperture=0.0,
        tint=0.2,
    ),
    "hand": PlaceTraits(
        "close:hand",
        {"hand": _IN_THE_HAND},
        capacity=1,
        dial_size=(0.25, 1.0),
        view={"yaw_deg": (-22, 22), "pitch_deg": (-22, 22), "lighting": _INDOORS | _OUTDOORS},
        beyond="backdrop",
        backdrops={"foliage": 2, "clutter": 2, "plain": 2, "street": 1},
        aperture=0.025,
    ),
    "tabletop": PlaceTraits(
        "close:tabletop",
        {"lying": ("tabletop", "wrist")},
        capacity=6,
        dial_size=(0.12, 1.3),
        view={"yaw_deg": (-20, 20), "pitch_deg": (-55, 4), "lighting": _INDOORS | {"sky": 0.5}},
        aperture=0.025,
    ),
    "studio": PlaceTraits(
        "close:stand_in",
        {"wall": _OF_ANY_SIZE},
        capacity=6,
        dial_size=(0.25, 1.3),
        view={"yaw_deg": (-30, 30), "pitch_deg": (-20, 25), "lighting": {"studio": 1}},
        beyond="stand_in",
        backdrops={"white": 2, "plain": 3},
        aperture=0.0,
    ),
    PHOTO: PlaceTraits(
        "close:stand_in",
        {"wall": (*_OF_ANY_SIZE, "facade")},
        capacity=12,
        dial_size=(0.05, 0.9),
        view={"yaw_deg": (-35, 35), "pitch_deg": (-20, 20), "lighting": {"studio": 1, "overcast": 1}},
        beyond="stand_in",
        backdrops={"photo": 1},
        aperture=0.0,
    ),
}
