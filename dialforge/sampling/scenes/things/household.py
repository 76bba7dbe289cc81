"""The things of rooms, shops and tables. Those that stand have their foot at y = -1, and are about 2 high."""

import math

from dialforge.sampling.scenes.site import Site
from dialforge.sampling.scenes.things.look_alikes import Thing
from dialforge.sampling.scenes.workbench import ACROSS, UPRIGHT, Point
from dialforge.spec.place import ORIGIN

_FOOT = (0.0, -1.0, 0.0)


def stand(site: Site, thing: Thing, foot: Point, height: float) -> None:
    """Stand a thing of this height on a surface. A picture may have it or not."""
    x, y, z = foot
    with site.extra((x, y + height / 2, z), height / 2, (0, site.stream.uniform(-18, 18), 0)):
        thing(site)


def books(site: Site) -> None:
    stream = site.stream
    x = -0.9
    while x < 0.75:
        thickness, height = stream.uniform(0.13, 0.34), stream.uniform(1.4, 2)
        depth = stream.uniform(1, 1.2)
        site.box(
            site.any_of("cloth", "packaging", "leather"),
            (thickness, height, depth),
            (x + thickness / 2, height / 2 - 1, 0),
            rounding=0.03,
        )
        band = (0.7 * thickness, stream.uniform(0.04, 0.5), 0.01)
        site.box(site.any_of("gold", "paper"), band, (x + thickness / 2, 0.75 * height - 1, depth / 2))
        x += thickness + 0.01


def vase(site: Site) -> None:
    stream = site.stream
    belly, neck, waist = stream.uniform(0.4, 0.7), stream.uniform(0.12, 0.35), stream.uniform(0.5, 1.1)
    heights = [0.2 * step for step in range(11)]
    line = [(neck + (belly - neck) * math.exp(-(((y - waist) / 0.55) ** 2)) + 0.1 * (y > 1.9), y) for y in heights]
    site.lathe(site.any_of("glazed", "porcelain", "brass", "glazed"), [*line, (0, 1.7)], _FOOT, turn=UPRIGHT)


def bottle(site: Site) -> None:
    radius = site.stream.uniform(0.25, 0.38)
    line = [(radius, 0), (radius, 1.1), (0.85 * radius, 1.28), (0.11, 1.5), (0.1, 1.9), (0, 1.9)]
    site.lathe(site.any_of("bottle_glass", "white_plastic"), line, _FOOT, turn=UPRIGHT, sides=16)
    site.cylinder(site.any_of("packaging", "paper"), radius + 0.008, 0.6, (0, -0.45, 0), turn=UPRIGHT, sides=16)
    site.cylinder(site.any_of("signal_plastic", "gold"), 0.125, 0.2, (0, 0.9, 0), turn=UPRIGHT, sides=12)


def mug(site: Site) -> None:
    material = site.any_of("porcelain", "glazed")
    site.lathe(material, [(0.5, 0), (0.56, 0.1), (0.58, 1.3), (0.52, 1.3), (0.5, 0.2), (0, 0.2)], _FOOT, turn=UPRIGHT)
    site.torus(material, 0.42, 0.13, (0.6, -0.35, 0), sides=16)


def package(site: Site, depth: float = 0.8) -> None:
    stream = site.stream
    width, height = stream.pick(((1.3, 2), (1.9, 1.3), (1.6, 1.6)))
    site.box(
        site.any_of("packaging"),
        (width, height, depth),
        (0, height / 2 - 1, 0),
        what=site.print("package"),
    )


def potted_plant(site: Site) -> None:
    site.lathe(
        site.any_of("glazed", "porcelain", "terracotta"),
        [(0.3, 0), (0.42, 0.65), (0.46, 0.7), (0, 0.62)],
        _FOOT,
        turn=UPRIGHT,
    )
    site.leaves(site.material("foliage"), (1.7, 1.5, 1.4), (0, 0.3, 0), 220, site.stream.uniform(0.22, 0.42))
    if site.stream.chance(0.4):
        site.leaves(site.any_of("signal_plastic", "porcelain"), (1.7, 1.3, 1.5), (0, 0.5, 0.1), 70, 0.13)


def table_lamp(site: Site) -> None:
    base = [(0.35, 0), (0.33, 0.06), (0.08, 0.14), (0.2, 0.45), (0.05, 0.85), (0.03, 1.3)]
    site.lathe(site.any_of("brass", "glazed", "wood"), base, _FOOT, turn=UPRIGHT)
    site.lathe(site.any_of("paper", "lamp_glass", "cloth"), [(0.7, 1.1), (0.4, 2)], _FOOT, turn=UPRIGHT)


def candlestick(site: Site) -> None:
    line = [(0.32, 0), (0.28, 0.06), (0.06, 0.2), (0.13, 0.5), (0.05, 0.7), (0.05, 1), (0.16, 1.1), (0, 1.1)]
    site.lathe(site.any_of("brass", "chrome"), line, _FOOT, turn=UPRIGHT, sides=16)
    site.cylinder(site.material("porcelain"), 0.07, 0.9, (0, 0.55, 0), turn=UPRIGHT, sides=10)


def framed_picture(site: Site) -> None:
    """Add a picture in a frame, with its back at z = 0."""
    width, height = site.stream.pick(((1.5, 2), (2, 1.5), (2, 2)))
    frame = site.any_of("wood", "black_plastic", "gold", "white_plastic")
    site.box(frame, (0.12, height, 0.14), (-width / 2, 0, 0.05), copies=2, every=(width, 0, 0), rounding=0.03)
    site.box(frame, (width + 0.12, 0.12, 0.14), (0, -height / 2, 0.05), copies=2, every=(0, height, 0), rounding=0.03)
    site.box(
        site.material("paper"),
        (width, height, 0.06),
        (0, 0, 0.03),
        what=site.print(site.stream.pick(("picture", "picture", "map"))),
    )


def wall_screen(site: Site) -> None:
    """Add a television with its cable, with its back at z = 0."""
    site.box(site.material("black_plastic"), (2.2, 1.3, 0.16), (0, 0, 0.1), rounding=0.02)
    site.box(site.material("paper"), (2.08, 1.16, 0.02), (0, 0.01, 0.18), what=site.print("picture"))
    site.tube(site.material("rubber"), [(0.3, -0.6, 0.03), (0.35, -0.9, 0.03), (0.2, -1.2, 0.03)], 0.012, 0.3, sides=6)


def poster(site: Site) -> None:
    """Add a sheet that is pinned to a wall at z = 0."""
    what = site.print(site.stream.pick(("page", "package", "map")))
    site.box(site.any_of("paper"), (1.4, 2, 0.01), (0, 0, 0.02), turn=(0, 0, site.stream.uniform(-2, 2)), what=what)


def keyboard(site: Site) -> None:
    """Add a keyboard that lies on z = 0. It is two units wide."""
    plastic = site.any_of("black_plastic", "black_plastic", "white_plastic")
    site.box(plastic, (2, 0.72, 0.06), (0, 0, 0.03), rounding=0.015)
    for row in range(5):
        first = (-0.91 + 0.03 * (row % 3), 0.13 * (row - 2), 0.08)
        site.box(plastic, (0.11, 0.11, 0.07), first, copies=14, every=(0.133, 0, 0), rounding=0.015)


def coil(site: Site) -> None:
    """Add a loose coil of rope or cable that lies on z = 0."""
    stream = site.stream
    turns = [0.45 * step for step in range(46)]
    radii = [0.55 + 0.02 * angle + stream.uniform(-0.025, 0.025) for angle in turns]
    points = [
        (radius * math.cos(angle), 0.8 * radius * math.sin(angle), 0.06 + 0.03 * math.sin(1.7 * angle))
        for angle, radius in zip(turns, radii, strict=True)
    ]
    site.tube(site.any_of("weathered_wood", "rubber", "cable_sheath"), points, stream.uniform(0.025, 0.06), sides=9)


def pen(site: Site) -> None:
    """Add a pen that lies on z = 0."""
    site.cylinder(
        site.any_of("signal_plastic", "black_plastic", "steel"), 0.055, 1.7, (0, 0, 0.055), turn=ACROSS, sides=10
    )
    site.lathe(site.material("chrome"), [(0.055, 0.85), (0, 1.05)], (0, 0, 0.055), turn=ACROSS, sides=10)
    site.box(site.material("chrome"), (0.45, 0.03, 0.02), (-0.55, 0, 0.12))


def coins(site: Site) -> None:
    for layer in range(2 + site.stream.below(3)):
        at = (site.stream.uniform(-0.6, 0.6), site.stream.uniform(-0.6, 0.6), 0.04 * layer)
        site.lathe(
            site.any_of("copper", "brass", "steel"), [(0, 0.03), (0.3, 0.03), (0.32, 0.04), (0.36, 0.04), (0.36, 0)], at
        )


def spanner(site: Site) -> None:
    metal = site.any_of("chrome", "steel")
    site.box(metal, (1.4, 0.15, 0.05), (0, 0, 0.03), rounding=0.02)
    site.torus(metal, 0.18, 0.08, (-0.82, 0, 0.04), copies=2, every=(1.64, 0, 0), sides=12)


def nuts(site: Site) -> None:
    for _ in range(3 + site.stream.below(5)):
        at = (site.stream.uniform(-0.8, 0.8), site.stream.uniform(-0.8, 0.8), 0)
        site.lathe(
            site.any_of("steel", "brass"),
            [(0.07, 0), (0.07, 0.1), (0.15, 0.1), (0.15, 0)],
            at,
            turn=(0, 0, 60 * site.stream.unit()),
            sides=6,
        )


def lying_book(site: Site) -> None:
    site.box(site.material("paper"), (1.25, 1.75, 0.16), (0, 0, 0.1))
    site.box(
        site.any_of("packaging"), (1.3, 1.8, 0.02), ORIGIN, copies=2, every=(0, 0, 0.19), what=site.print("package")
    )


def lying_cup(site: Site) -> None:
    with site.at((0, 0, 1), (90, 0, 0)):
        mug(site)


STANDING = (books, books, vase, vase, bottle, mug, potted_plant, potted_plant, table_lamp, candlestick, package)
LYING = (pen, pen, coins, spanner, nuts, lying_book, lying_book, lying_cup, coil)
HANGING = (framed_picture, framed_picture, framed_picture, wall_screen, poster)
