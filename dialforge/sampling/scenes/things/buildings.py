"""Buildings, their parts, and trees."""

from typing import Any

from dialforge.sampling.scenes.site import Site
from dialforge.sampling.scenes.workbench import UPRIGHT, Point
from dialforge.spec.material import Material

WALLS = ("ashlar", "ashlar", "small_brick", "small_brick", "plaster", "concrete")


def windows(
    site: Site, trim: Material, first: Point, size: tuple[float, float], count: int, pitch: float, is_arched: bool
) -> None:
    """Add a row of windows to a wall at z = 0, with their frames, bars and sills."""
    width, height = size
    bar = 0.05 * width
    row: dict[str, Any] = {"copies": count, "every": (pitch, 0, 0)}
    glass, frame = site.material("window_glass"), site.material("window_frame")
    with site.at(first):
        site.box(glass, (width, height, 0.02 * width), **row)
        site.box(frame, (bar, height, 2 * bar), **row)
        site.box(frame, (width, bar, 2 * bar), (0, 0.18 * height, 0), **row)
        for side in (-1, 1):
            site.box(trim, (3 * bar, height, 5 * bar), (side * (width / 2 + bar), 0, 0), **row)
        site.box(trim, (1.4 * width, 2.5 * bar, 9 * bar), (0, -height / 2, 0), **row)
        if is_arched:
            site.cylinder(trim, 0.64 * width, 0.016 * width, (0, height / 2, 0), **row)
            site.cylinder(glass, width / 2, 0.024 * width, (0, height / 2, 0), **row)
        else:
            site.box(trim, (1.35 * width, 4 * bar, 7 * bar), (0, height / 2 + bar, 0), **row)


def cornice(site: Site, trim: Material, middle: Point, width: float, depth: float, height: float) -> None:
    """Add a band that steps outwards round a block, over a row of small brackets."""
    x, y, z = middle
    for step in range(3):
        out = 0.45 * height * (step + 1)
        site.box(trim, (width + out, height / 3, depth + out), (x, y + step * height / 3, z))
    count = min(60, round(width / height))
    first = (x - width / 2 + width / count / 2, y - 0.3 * height, z + depth / 2)
    site.box(trim, (0.4 * height, 0.4 * height, 0.4 * height), first, copies=count, every=(width / count, 0, 0))


def building(site: Site, wall: Material, foot: Point, width: float, storeys: int, storey: float) -> None:
    """Add a building whose front has its bottom middle at `foot`."""
    stream = site.stream
    trim = site.any_of("stone_trim")
    height, depth = storeys * storey, max(width, 3 * storey)
    count = max(1, round(width / (storey * stream.uniform(0.65, 0.9))))
    pitch = width / count
    size = (pitch * stream.uniform(0.38, 0.55), storey * stream.uniform(0.45, 0.58))
    is_arched = stream.chance(0.3)
    with site.at(foot):
        site.slab(wall, (-width / 2, 0, -depth), (width / 2, height, 0))
        for floor in range(storeys):
            y = (floor + 0.5) * storey
            if site.sees((0, y, 0), width / 2 + storey):
                windows(site, trim, (pitch / 2 - width / 2, y, 0), size, count, pitch, is_arched)
        site.box(
            trim,
            (width + 0.03 * storey, 0.05 * storey, depth + 0.08 * storey),
            (0, storey, -depth / 2),
            copies=stream.pick((1, storeys - 1)),
            every=(0, storey, 0),
        )
        cornice(site, trim, (0, height, -depth / 2), width, depth, 0.13 * storey)
        if stream.chance(0.6):
            rise = stream.uniform(0.6, 1.4) * storey
            with site.at((0, height + 0.1 * storey, -depth / 2), UPRIGHT):
                roof = site.material("slate", storey / 6)
                site.add(
                    "lathe",
                    roof,
                    (0.73 * width, 0.73 * width, rise),
                    turn=(0, 0, 45),
                    line=[(1, 0), (0.4, 1), (0, 1)],
                    sides=4,
                )
            site.box(
                wall,
                (0.3 * storey, 1.6 * rise, 0.3 * storey),
                (stream.uniform(-0.3, 0.3) * width, height + 0.8 * rise, -0.25 * depth),
            )
        if stream.chance(0.6):
            what = site.print("label", stream.pick(("HOTEL", "BAKERY", "BOOKS", "CAFE", "BANK", "MARKET")))
            site.box(
                site.any_of("shop_sign"),
                (min(0.8 * width, 1.3 * storey), 0.24 * storey, 0.08 * storey),
                (0, 0.98 * storey, 0.06 * storey),
                what=what,
            )


def tree(site: Site, foot: Point, height: float) -> None:
    """Add a tree, in leaf or bare."""
    stream = site.stream
    bark = site.material("bark")
    is_bare = stream.chance(0.2)
    with site.at(foot, scale=height):
        site.tube(bark, [(0, 0, 0, 0.028), (0.01, 0.4, 0, 0.02), (-0.02, 0.9, 0, 0.003)], 0, sides=9)
        for _ in range(26 if is_bare else 6):
            start = stream.uniform(0.28, 0.7)
            x, z = stream.uniform(-0.33, 0.33), stream.uniform(-0.33, 0.33)
            branch = [
                (0, start, 0, 0.008),
                (0.6 * x, start + 0.1, 0.6 * z, 0.004),
                (x, start + stream.uniform(0.15, 0.35), z, 0.001),
            ]
            site.tube(bark, branch, 0, sides=5)
        if not is_bare:
            site.leaves(site.any_of("foliage"), (0.85, 0.8, 0.85), (0, 0.68, 0), 3600, 0.036)


def lamp_post(site: Site, foot: Point, height: float) -> None:
    iron = site.material("cast_iron")
    post = [(0.035, 0), (0.03, 0.15), (0.014, 0.2), (0.009, 0.86), (0.03, 0.88)]
    with site.at(foot, UPRIGHT, height):
        site.lathe(iron, post, sides=10)
        site.lathe(site.material("lamp_glass"), [(0.028, 0.88), (0.05, 0.97)], sides=6)
        site.lathe(iron, [(0.06, 0.97), (0.012, 1.01), (0, 1.05)], sides=6)
