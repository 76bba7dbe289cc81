"""The block `scenery`, which makes a recipe's pictures whole scenes, and which places and families go together."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, Self

from pydantic import model_validator

from dialforge.common.fields import Chance, Model, Span, Weights, span, weights_from
from dialforge.config.catalog.family_models import FamilyModel
from dialforge.config.places import PLACES
from dialforge.questions.naming import Naming

MOST_INSTRUMENTS = 12
Shape = Literal["landscape", "portrait", "wide", "tall", "square"]
# The width and the height of each, where the longer side is 1.
SHAPES: dict[Shape, tuple[float, float]] = {
    "landscape": (1, 3 / 4),
    "portrait": (3 / 4, 1),
    "wide": (1, 9 / 16),
    "tall": (9 / 16, 1),
    "square": (1, 1),
}


class SceneryKeys(Model):
    places: Annotated[Weights, weights_from(PLACES)] | None = None  # None: all but `photo`
    instruments: Annotated[Span, span(0, MOST_INSTRUMENTS)] = (1, MOST_INSTRUMENTS)
    dial_size: Annotated[Span, span(0.01, 2)] = (0.05, 1.3)
    shapes: Annotated[dict[Shape, float], weights_from(Shape)] = {  # noqa: RUF012
        "landscape": 5,
        "portrait": 3,
        "tall": 0.5,
        "wide": 1.5,
    }
    look_alikes: Chance = 0.5
    depth_of_field: Chance = 0.6
    tags: Chance = 0.6
    naming: Annotated[dict[Naming, float], weights_from(Naming)] = {  # noqa: RUF012
        "box": 1,
        "measure": 4,
        "place": 4,
        "tag": 4,
    }

    @model_validator(mode="after")
    def _counts_are_whole(self) -> Self:
        if any(count != int(count) for count in self.instruments):
            raise ValueError("instruments must be whole numbers.")
        return self


def _suits(family: str, models: Mapping[str, FamilyModel], suited: tuple[str, ...]) -> bool:
    return family in suited or any(setting in suited for setting in models[family].settings)


def at_home_in(places: Iterable[str], models: Mapping[str, FamilyModel]) -> list[str]:
    """Return the families that suit any of these places."""
    mounts = [suited for place in places for suited in PLACES[place].mounts.values()]
    return [name for name in models if any(_suits(name, models, suited) for suited in mounts)]


def families_by_mount(
    places: Weights, families: Weights, models: Mapping[str, FamilyModel]
) -> dict[str, dict[str, Weights]]:
    """Return, for each of these places that suits a family, the weights of the families for each of its mounts.

    A family that suits none of the places goes into all of them.
    """
    at_home = at_home_in(places, models)
    found = {}
    for place in places:
        mounts = {}
        for mount, suited in PLACES[place].mounts.items():
            names = (name for name in families if name not in at_home or _suits(name, models, suited))
            mounts[mount] = {name: families[name] for name in names}
        if anywhere := {name: weight for weights in mounts.values() for name, weight in weights.items()}:
            found[place] = {mount: weights or anywhere for mount, weights in mounts.items()}
    return found
