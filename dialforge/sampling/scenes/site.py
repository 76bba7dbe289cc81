"""The Site, on which a builder puts a place together: what the camera sees, the materials, and the layers."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from dialforge.art.outlines import extent_of
from dialforge.common.fields import Weights
from dialforge.common.space import rotation
from dialforge.common.streams import Stream
from dialforge.config.catalog.catalog import Sections
from dialforge.config.recipe.scenery import SceneryKeys
from dialforge.sampling.scenes.workbench import Point, Workbench, rounded
from dialforge.sampling.style.housing import sample_housing, sample_material
from dialforge.spec.face import Font
from dialforge.spec.material import Material
from dialforge.spec.place import ORIGIN, VIEW_MARGIN, Layer, Mount, MountedHousing, Print, PrintKind, Prop, Viewpoint
from dialforge.spec.style import Housing, Part

CASE_RADIUS = 1.15  # half of the longer side of a usual instrument, in a place's units
_VARIANTS = 4  # of a material or a print in one place. Each costs time to trace
_SHORTEST_PIPE = 0.9  # in dial radii. A shorter cylinder is a foot or a knob
_PIPE_REACH = 2.1  # from the middle of an instrument, in its radii. A close-up's pipes would cross its neighbours
# The camera meters on the faces, so one that shines brightly leaves its place dark.
_MOST_GLOW_BY_DAY = 0.25
_MOST_GLOW_AT_NIGHT = 0.85
_MOST_SPOTS = 110
_MOST_OTHER_LAYERS = 9
_TRACED_AREAS = 1.7  # of all layers' windows together, in whole views
_WINDOW_RADII = 3.5  # across the window of a layer with its shadow
_TAG_LETTERS = "ABCDEFGHKLMNPRSTVWXZ"


class Candidate(NamedTuple):
    """An instrument that is about to be mounted. Its lengths are in the place's units, from its case's middle."""

    family: str
    housing: Housing
    radius: float  # of its dial
    half_width: float
    half_height: float
    foot: float  # how far down it reaches, with its fittings
    depth: float  # how far back it reaches, with its fittings

    @property
    def stem_z(self) -> float:
        """Where a pipe joins it, behind its face."""
        return -self.radius * self.housing.body_depth / 2


def _is_pipe(part: Part) -> bool:
    """Return whether a fitting is a pipe or a stem, which may go through what its instrument stands on."""
    return part.shape == "cylinder" and part.size[2] > max(_SHORTEST_PIPE, part.size[0])


def _cut_short(part: Part) -> Part:
    """Return a fitting as it is, or a long pipe without what lies far from its instrument."""
    if not _is_pipe(part):
        return part
    axis = rotation(part.rotation_deg)[:, 2]
    along = float(axis @ part.position)
    start, end = np.clip((along - part.size[2] / 2, along + part.size[2] / 2), -_PIPE_REACH, _PIPE_REACH)
    position = part.position + axis * ((start + end) / 2 - along)
    return replace(part, size=rounded((*part.size[:2], end - start)), position=rounded(position))


class Site(Workbench):
    """A place that is being built. x and y of `reach` bound what any of its views can see of the plane z = 0."""

    def __init__(
        self,
        viewpoint: Viewpoint,
        size: tuple[int, int],
        instruments: int,
        families: Mapping[str, Weights],
        keys: SceneryKeys,
        sections: Sections,
        stream: Stream,
        is_night: bool,
    ) -> None:
        super().__init__()
        self.stream = stream
        self.instruments = instruments  # how many the builder is asked for
        self.eye = viewpoint.position
        self.half_view = VIEW_MARGIN * np.array(size) / 2 * viewpoint.distance / viewpoint.focal_px
        self.reach = 2.0 * self.half_view + np.abs(viewpoint.target[:2]) + 3
        self.mounted: list[Layer] = []
        self._viewpoint = viewpoint
        self._half_size = np.array(size) / 2
        self._families = families
        self._keys = keys
        self._is_night = is_night
        self._sections = sections
        self._extras: list[Layer] = []
        self._tag: Prop | None = None
        self._has_tags = stream.chance(keys.tags)
        self._first_tag = f"{stream.pick(_TAG_LETTERS)}{stream.pick(_TAG_LETTERS)}", stream.below(800)
        self._material = cache(self._sample_material)
        fonts = [font for font in sections.fonts.values() if not (font.decorative or font.last_resort)]
        self._fonts = [Font(font.package, font.weights[-1]) for font in (stream.pick(fonts), stream.pick(fonts))]

    def material(self, name: str, scale: float = 1.0) -> Material:
        """Return a material of the catalogue, the same each time. `scale` is a factor on the size of its pattern."""
        return self._material(name, scale, 0)

    def any_of(self, *names: str, scale: float = 1.0) -> Material:
        """Return one of a few variants of one of these materials."""
        name = self.stream.pick(names)
        # Painting a pattern takes long.
        variants = _VARIANTS if self._sections.materials[name].pattern == "none" else 1
        return self._material(name, scale, self.stream.below(variants))

    def paint(self, number: int, *names: str, scale: float = 1.0) -> Material:
        """Return one of these materials as a paint, which each picture tints in its own way. No layer may use it."""
        material = self._material(self.stream.pick(names), scale, -number)
        self.paints[material] = number
        return material

    def print(self, kind: PrintKind, text: str = "") -> Print:
        """Return one of a few prints of a kind."""
        return Print(
            kind, self._fonts[kind != "label"], self._first_tag[1] * 10 + self.stream.below(2 * _VARIANTS), text
        )

    def sees(self, point: Point, radius: float = 0.0, share: float = 1.25 * VIEW_MARGIN) -> bool:
        """Return whether a ball may show within this share of the picture. By default that is in any of its views."""
        pixels, depth = self._viewpoint.look_at(self.to_place(point))
        if depth <= 0.2 * self._viewpoint.distance:
            return False
        return bool((np.abs(pixels) - radius * self._viewpoint.focal_px / depth < share * self._half_size).all())

    def spots(self, across: float, down: float, z: float = 0.0) -> list[tuple[float, float, float]]:
        """Return the points of a grid that can be seen. The origin is first, and the nearer ones tend to come early."""
        columns, rows = np.ceil(self.reach / (across, down)).astype(int).tolist()
        grid = [
            (column * across, row * down, z)
            for column in range(-columns, columns + 1)
            for row in range(-rows, rows + 1)
        ]
        seen = [spot for spot in grid if self.sees(spot, across / 2)]
        return sorted(seen, key=lambda spot: math.hypot(*spot[:2]) * self.stream.uniform(0.4, 1))[:_MOST_SPOTS]

    def wants_look_alike(self, usual_chance: float = 0.5) -> bool:
        """Decide whether to build something that could be taken for a dial."""
        return self.stream.chance(2 * self._keys.look_alikes * usual_chance)

    def next_instrument(self, mount: str, near: Point, size: float = 1.0) -> Candidate | None:
        """Return an instrument for one of the place's mounts, or None if there are enough, or if it would not show."""
        if len(self.mounted) >= self.instruments or (self.mounted and not self.sees(near, share=1.0)):
            return None
        name = self.stream.weighted(self._families[mount])
        family = self._sections.families[name]
        housing = sample_housing(family, self._sections, self.stream)
        glow = family.housing.glow[1] if self._is_night and family.housing.back_lit else housing.glow
        glow = min(glow, _MOST_GLOW_AT_NIGHT if self._is_night else _MOST_GLOW_BY_DAY)
        housing = replace(housing, fittings=tuple(map(_cut_short, housing.fittings)), glow=glow)
        middle, half = extent_of(housing.case)
        half = half + housing.bezel_width
        foot, depth = half[1], housing.body_depth
        for part in housing.fittings:
            extent = np.abs(rotation(part.rotation_deg)) @ part.size / 2
            if not _is_pipe(part):
                foot = max(foot, middle[1] - part.position[1] + extent[1])
                depth = max(depth, extent[2] - part.position[2])
        radius = round(size * CASE_RADIUS / float(half.max()), 3)
        return Candidate(name, housing, radius, *(radius * float(length) for length in (*half, foot, depth)))

    @contextmanager
    def mounting(self, one: Candidate, at: Point, turn: Point = ORIGIN) -> Iterator[None]:
        """Make a layer of an instrument, with its face's middle here, and of what is built about that meanwhile."""
        self._tag = None
        middle, _ = extent_of(one.housing.case)
        with self.at(at, turn):
            with self.apart() as props:
                yield
            mount = Mount(rounded(self.to_place((*(-one.radius * middle), 0))), self.angles_in_place(), one.radius)
            centre = rounded(self.to_place(ORIGIN))
        reach = rounded(np.abs(mount.turn) @ (one.half_width, one.half_height, max(0.4, one.depth / 2)))
        self.mounted.append(
            Layer(tuple(props), centre, reach, MountedHousing(one.family, one.housing, mount, self._tag))
        )

    def mount(self, one: Candidate, at: Point, turn: Point = ORIGIN) -> None:
        """Make a layer of an instrument alone, with the middle of its face here."""
        with self.mounting(one, at, turn):
            pass

    def add_tag(self, at: Point, width: float = 1.7, turn: Point = ORIGIN) -> bool:
        """Give the instrument that is being mounted a plate with a name of its own, if the place has tags."""
        if self._has_tags:
            letters, first = self._first_tag
            what = Print("label", self._fonts[0], first, f"{letters}-{first + 7 * len(self.mounted)}")
            with self.apart() as props:
                self.box(self.material("label"), (width, 0.3 * width, 0.04), at, turn=turn, what=what)
            (self._tag,) = props
        return self._has_tags

    @contextmanager
    def extra(self, at: Point, radius: float, turn: Point = ORIGIN, *, is_look_alike: bool = False) -> Iterator[None]:
        """Build something within a ball, in units of its radius. It becomes a layer if there is time to trace it."""
        with self.at(at, turn, radius), self.apart() as props:
            centre = rounded(self.to_place(ORIGIN))
            yield
        self._extras.append(Layer(tuple(props), centre, rounded([0.8 * radius] * 3), is_look_alike=is_look_alike))

    def finish(self, keeps_the_rest: bool) -> tuple[tuple[Prop, ...], tuple[Layer, ...]]:
        """Return the place's props and its layers. Extras that there is no time to trace apart may become props."""
        area = sum(map(self._window_area, self.mounted))
        layers: list[Layer] = []
        fixed: list[Layer] = []
        for extra in sorted(self._extras, key=lambda one: self.stream.unit() - 0.5 * one.is_look_alike):
            if any(extra.collides_with(other) for other in fixed) or not self.sees(extra.middle, 2 * extra.reach[0]):
                continue
            own_area = self._window_area(extra)
            if (
                len(layers) < _MOST_OTHER_LAYERS
                and area + own_area <= _TRACED_AREAS
                and self.sees(extra.middle, share=1)
            ):
                layers.append(extra)
                area += own_area
            elif keeps_the_rest and not any(extra.collides_with(other) for other in (*self.mounted, *layers)):
                fixed.append(extra)
        for prop in (prop for extra in fixed for prop in extra.props):
            self._solids.setdefault((prop.material, prop.print, prop.is_soft), []).extend(prop.solids)
        return tuple(self.props()), (*self.mounted, *layers)

    def _window_area(self, layer: Layer) -> float:
        """Return about how much of the view must be traced again for a layer."""
        _, depth = self._viewpoint.look_at(np.array(layer.middle))
        side_px = _WINDOW_RADII * max(layer.reach) * self._viewpoint.focal_px / max(float(depth), 1e-3)
        return float(np.minimum(1, side_px / (2 * VIEW_MARGIN * self._half_size)).prod())

    def _sample_material(self, name: str, scale: float, _variant: int) -> Material:
        material = sample_material({name: 1}, self._sections, self.stream)
        return replace(material, repeat=round(material.repeat * scale, 3))
