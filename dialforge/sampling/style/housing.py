"""Sample the solid things: materials, an instrument's housing, and the setting around it."""

import math
from typing import NamedTuple

from dialforge.art.colors import shade
from dialforge.common.fields import Span, Weights
from dialforge.common.streams import Stream
from dialforge.config.catalog.catalog import Sections
from dialforge.config.catalog.family_models import (
    AssemblyModel,
    FamilyModel,
    HousingModel,
    OutlineModel,
    PartModel,
    Triple,
)
from dialforge.spec.appearance import Setting
from dialforge.spec.material import Material
from dialforge.spec.style import Glass, Housing, Outline, Part, Vector

GLASS_HEIGHT = 0.85  # above the face, in bezel heights
_BACKDROP_SIZE = (400.0, 400.0, 0.0)


class _Body(NamedTuple):
    """The outside of a housing, which fittings and props are placed against."""

    case: Outline
    bezel_width: float
    depth: float

    def anchor_of(self, assembly: AssemblyModel) -> Vector:
        """Return the point that an assembly's place is measured from."""
        x, y = {
            "centre": (0.0, 0.0),
            "top": (0.0, 1 + self.bezel_width),
            "bottom": (0.0, -self.case.bottom - self.bezel_width),
            "left": (-self.case.left - self.bezel_width, 0.0),
            "right": (self.case.right + self.bezel_width, 0.0),
        }[assembly.anchor]
        z = {"face": 0.0, "middle": -self.depth / 2, "back": -self.depth}[assembly.plane]
        return x, y, z


def sample_material(choice: Weights, sections: Sections, stream: Stream) -> Material:
    """Sample one of the named materials, with its shade, its roughness and its pattern."""
    model = sections.materials[stream.weighted(choice)]
    color = shade(stream.pick(model.colors), stream.uniform(0.85, 1.1))
    roughness = stream.within(model.roughness)
    if model.pattern == "none" and not model.accents:
        return Material(color, roughness, model.metallic, unlit=model.unlit)
    accent = stream.pick(model.accents) if model.accents else shade(color, stream.uniform(0.4, 0.65))
    repeat = stream.within(model.repeat)
    seed = stream.below(1_000_000)
    return Material(color, roughness, model.metallic, model.pattern, accent, repeat, seed, model.unlit)


def sample_housing(family: FamilyModel, sections: Sections, stream: Stream) -> Housing:
    """Sample the case, bezel, glass and fittings of an instrument of this family."""
    model = family.housing
    form = model.forms[stream.weighted_index([form.weight for form in model.forms])]
    opening = _sample_outline(form.opening, stream)
    case = _sample_outline(form.case, stream, around=opening) if form.case else opening
    bezel = sections.bezels[stream.weighted(model.bezels)]
    bezel_width = stream.within(model.bezel_width)
    bezel_height = stream.within(model.bezel_height)
    body = _Body(case, bezel_width, depth=stream.within(model.body_depth))
    bezel_material = sample_material(model.bezel_materials, sections, stream)
    body_material = sample_material(model.body_materials, sections, stream) if model.body_materials else bezel_material
    return Housing(
        opening=opening,
        case=case,
        profile=bezel.profile,
        smooth=bezel.smooth,
        bezel_width=bezel_width,
        bezel_height=bezel_height,
        body_depth=body.depth,
        bezel_material=bezel_material,
        body_material=body_material,
        glass=_sample_glass(model, bezel_height, stream),
        fittings=_sample_assemblies(model.fittings, body, sections, stream),
        glow=stream.within(model.glow) if stream.chance(model.back_lit) else 0.0,
        backing=sample_material(model.backings, sections, stream) if model.backings else None,
    )


def sample_setting(family: FamilyModel, housing: Housing, sections: Sections, stream: Stream) -> Setting:
    """Sample the place where this housing stands: its props, and the wall behind it."""
    name = stream.weighted(family.settings)
    model = sections.settings[name]
    body = _Body(housing.case, housing.bezel_width, housing.body_depth)
    parts = _sample_assemblies(model.props, body, sections, stream)
    if model.backdrop:
        position = (0.0, 0.0, round(-housing.body_depth - stream.within(model.gap), 4))
        material = housing.backing or sample_material(model.backdrop, sections, stream)
        parts += (Part("plane", _BACKDROP_SIZE, position, rotation_deg=(0.0, 0.0, 0.0), material=material),)
    return Setting(name, parts, is_open=bool(model.beyond))


def _sample_glass(model: HousingModel, bezel_height: float, stream: Stream) -> Glass | None:
    # Half of all glasses are as flat as their family allows.
    dome = stream.within(model.dome) if stream.chance(0.5) else model.dome[0]
    if not stream.chance(model.glass):
        return None
    return Glass(round(GLASS_HEIGHT * bezel_height, 4), dome, stream.within(model.glass_roughness))


def _sample_outline(model: OutlineModel, stream: Stream, around: Outline | None = None) -> Outline:
    """Sample an outline, which reaches at least as far to each side as the one that it goes `around`."""
    is_round = model.shape == "round"
    corner = 0.0 if is_round else stream.within(model.corner)
    if model.shape == "polygon":
        return Outline("polygon", corner, model.sides)
    bottom = _sample_side(model.bottom, stream) if is_round else stream.within(model.bottom)
    left = _sample_side(model.left, stream)
    right = _sample_side(model.right, stream) if model.right else left
    if around:
        bottom = max(bottom, around.bottom)
        left = max(left, around.left)
        right = max(right, around.right)
    return Outline(model.shape, min(corner, bottom, left, right), bottom=bottom, left=left, right=right)


def _sample_side(span: Span, stream: Stream) -> float:
    """Sample how far an outline reaches to one side. The default takes no number from the stream."""
    return 1.0 if span == (1, 1) else stream.within(span)


def _sample_assemblies(
    assemblies: tuple[AssemblyModel, ...], body: _Body, sections: Sections, stream: Stream
) -> tuple[Part, ...]:
    """Sample which of these fittings or props are there, and return all of their parts."""
    parts: list[Part] = []
    for assembly in assemblies:
        if not stream.chance(assembly.chance):
            continue
        origin = _moved(body.anchor_of(assembly), _sample_vector(assembly.at, stream))
        is_mirrored = assembly.either_side and stream.chance(0.5)
        shared_material = sample_material(assembly.material, sections, stream)
        for part in assembly.parts:
            material = sample_material(part.material, sections, stream) if part.material else shared_material
            parts += _sample_copies(part, origin, is_mirrored, material, stream)
    return tuple(parts)


def _sample_copies(
    model: PartModel, origin: Vector, is_mirrored: bool, material: Material, stream: Stream
) -> list[Part]:
    """Sample one part, and repeat it along a line or round the dial's axis."""
    width = stream.within(model.size[0])
    height = stream.within(model.size[1]) if model.size[1] else width
    size = (width, height, stream.within(model.size[2]))
    first_position = _moved(origin, _sample_vector(model.at, stream))
    about_x, about_y, about_z = _sample_vector(model.rotate, stream)
    step = _sample_vector(model.every, stream)
    side = -1 if is_mirrored else 1
    parts = []
    for copy in range(model.copies):
        x, y, z = _moved(first_position, step, times=copy)
        turn = 2 * math.pi * copy / model.copies if model.around else 0.0
        x, y = x * math.cos(turn) - y * math.sin(turn), x * math.sin(turn) + y * math.cos(turn)
        position = (round(side * x, 4), round(y, 4), round(z, 4))
        rotation = (about_x, side * about_y, round(side * (about_z + math.degrees(turn)), 4))
        parts.append(Part(model.shape, size, position, rotation, material))
    return parts


def _sample_vector(spans: Triple, stream: Stream) -> Vector:
    x, y, z = map(stream.within, spans)
    return x, y, z


def _moved(point: Vector, step: Vector, times: int = 1) -> Vector:
    x, y, z = (start + times * change for start, change in zip(point, step, strict=True))
    return x, y, z
