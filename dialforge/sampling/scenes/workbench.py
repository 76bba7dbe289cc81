"""Put solids together. They are given about an origin that can be moved, turned and scaled."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from dialforge.common.space import angles_of, rotation
from dialforge.spec.material import Material
from dialforge.spec.place import ORIGIN, Print, Prop, Solid, SolidShape
from dialforge.spec.style import Vector

# These turn a round solid's axis, which is z, to point upwards or to the right.
UPRIGHT = (-90.0, 0.0, 0.0)
ACROSS = (0.0, 90.0, 0.0)
Point = Sequence[float]


def rounded(numbers: Any, places: int = 3) -> Any:
    """Return numbers as a tuple that is short in JSON, and the same on every platform."""
    return tuple(round(float(number), places) + 0.0 for number in numbers)


class Workbench:
    """Gathers solids into props, one for each material. The keywords of its shapes are those of `add`."""

    def __init__(self) -> None:
        self.paints: dict[Material, int] = {}  # the materials that each picture may tint
        self._solids: dict[tuple[Material, Print | None, bool], list[Solid]] = {}
        self._origin = np.zeros(3)
        self._turn = np.eye(3)
        self._scale = 1.0

    @contextmanager
    def at(self, origin: Point, turn: Point = ORIGIN, scale: float = 1.0) -> Iterator[None]:
        """Build about another origin for a while."""
        before = self._origin, self._turn, self._scale
        self._origin, self._turn, self._scale = self.to_place(origin), self._turn @ rotation(turn), self._scale * scale
        yield
        self._origin, self._turn, self._scale = before

    @contextmanager
    def apart(self) -> Iterator[list[Prop]]:
        """Keep what is built meanwhile out of the bench's own props. The list holds it afterwards."""
        before, self._solids = self._solids, {}
        props: list[Prop] = []
        yield props
        props += self.props()
        self._solids = before

    def props(self) -> list[Prop]:
        """Return all that has been built."""
        return [
            Prop(material, tuple(solids), self.paints.get(material, 0), what, is_soft)
            for (material, what, is_soft), solids in self._solids.items()
        ]

    def to_place(self, point: Point) -> Any:
        """Return where a point about the present origin is in the place."""
        return self._origin + self._scale * self._turn @ point

    def angles_in_place(self, turn: Point = ORIGIN) -> Vector:
        """Return the angles in the place of something that is so turned about the present origin."""
        angles: Vector = rounded(angles_of(self._turn @ rotation(turn)), 2)
        return angles

    def add(
        self,
        shape: SolidShape,
        material: Material,
        size: Point,
        at: Point = ORIGIN,
        *,
        turn: Point = ORIGIN,
        line: Sequence[Point] = (),
        rounding: float = 0.0,
        sides: int = Solid.sides,
        copies: int = 1,
        every: Point = ORIGIN,
        ring: float = 0.0,
        what: Print | None = None,
        is_soft: bool = False,
    ) -> None:
        """Add a solid, with `what` printed on its front. The other keywords are those of a Solid and a Prop."""
        scale = self._scale
        solid = Solid(
            shape,
            rounded(np.multiply(size, scale)),
            rounded(self.to_place(at)),
            self.angles_in_place(turn),
            tuple(map(rounded, line)),
            # A tube's line is scaled with its bends.
            round(rounding * (1 if shape == "tube" else scale), 3),
            sides,
            copies,
            rounded(scale * self._turn @ every),
            round(ring * scale, 3),
        )
        if copies > 0:
            self._solids.setdefault((material, what, is_soft), []).append(solid)

    def box(self, material: Material, size: Point, at: Point = ORIGIN, **keywords: Any) -> None:
        self.add("box", material, size, at, **keywords)

    def slab(self, material: Material, low: Point, high: Point, **keywords: Any) -> None:
        """Add a box that reaches from one corner to the opposite one."""
        self.add("box", material, np.abs(np.subtract(high, low)), np.add(low, high) / 2, **keywords)

    def cylinder(self, material: Material, radius: float, length: float, at: Point = ORIGIN, **keywords: Any) -> None:
        self.add("cylinder", material, (2 * radius, 2 * radius, length), at, **keywords)

    def ball(self, material: Material, size: Point, at: Point = ORIGIN, **keywords: Any) -> None:
        self.add("sphere", material, size, at, **keywords)

    def torus(self, material: Material, radius: float, thickness: float, at: Point = ORIGIN, **keywords: Any) -> None:
        """Add a ring whose outer edge has this radius."""
        self.add("torus", material, (2 * radius, 2 * radius, thickness), at, **{"sides": 36, **keywords})

    def lathe(self, material: Material, line: Sequence[Point], at: Point = ORIGIN, **keywords: Any) -> None:
        """Add a solid that is turned from a line of radii and heights."""
        self.add("lathe", material, (1, 1, 1), at, line=line, **{"sides": 28, **keywords})

    def tube(
        self, material: Material, points: Sequence[Point], radius: float, bend: float = 0.0, **keywords: Any
    ) -> None:
        """Add a tube through some points. A point may give its own radius as a fourth number."""
        line = [(*point, radius)[:4] for point in points]
        self.add("tube", material, (1, 1, 1), line=line, rounding=bend, **{"sides": 12, **keywords})

    def leaves(self, material: Material, size: Point, at: Point, count: int, length: float) -> None:
        """Fill an ellipsoid with so many leaves of this length."""
        self.add("leaves", material, size, at, sides=count, rounding=length)
