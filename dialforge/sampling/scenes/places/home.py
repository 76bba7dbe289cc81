"""Furnished places: a room, and the shelves of a shop."""

from dialforge.sampling.scenes.site import Site
from dialforge.sampling.scenes.things import buildings, household, look_alikes
from dialforge.sampling.scenes.things.look_alikes import add_look_alike
from dialforge.sampling.scenes.workbench import UPRIGHT
from dialforge.spec.material import Material

_WALL_Z = -1.9


def room(site: Site) -> None:
    """Build a wall of a room with a sideboard or a shelf, and all that hangs and stands there."""
    stream = site.stream
    is_standing = stream.chance(0.45)
    shelf_y = -1.5 if is_standing else -stream.uniform(4.5, 8)
    floor_y = min(shelf_y - stream.uniform(6, 9), site.eye[1] - 3)
    wall_z = _WALL_Z if is_standing else -0.35
    wood = site.paint(2, "wood", "wood", "white_plastic", scale=1.5)
    with site.at((0, 0, wall_z)):
        _shell(site, floor_y)
    half_width = stream.uniform(5, 9)
    middle = stream.uniform(-0.5, 0.5) * half_width
    with site.at((middle, shelf_y, wall_z)):
        _sideboard(site, wood, half_width, shelf_y - floor_y)

    on_shelf = sorted((2.7 * step for step in range(-5, 6) if abs(2.7 * step - middle) < half_width - 1), key=abs)
    on_wall = [
        spot for spot in site.spots(stream.uniform(4.2, 5.5), stream.uniform(4.4, 5), wall_z) if spot[1] > shelf_y + 3.9
    ]
    if is_standing:
        _furnish_shelf(site, on_shelf[:1], shelf_y, wall_z + 1.7, chance=1)
    for number, (x, y, z) in enumerate(on_wall):
        is_first = not (number or is_standing)
        x, y = (x, y) if is_first else (x + stream.uniform(-0.6, 0.6), y + stream.uniform(-0.6, 0.6))
        if (is_first or stream.chance(0.5)) and (
            one := site.next_instrument("wall", (x, y, z), 1 if is_first else stream.uniform(0.7, 1.2))
        ):
            site.mount(one, (x, y, z + one.depth + 0.02))
        if site.wants_look_alike(0.18):
            add_look_alike(site, look_alikes.AT_HOME, (x, y, z), stream.uniform(0.8, 1.4))
        elif stream.chance(0.6) and y < 10:
            with site.extra((x, y, z), stream.uniform(1.1, 1.9)):
                stream.pick(household.HANGING)(site)
    _furnish_shelf(site, on_shelf[is_standing:], shelf_y, wall_z + 1.7, chance=0.6)

    for side in (-1, 1):
        x = middle + side * (half_width + stream.uniform(4.5, 6))
        if site.sees((x, floor_y + 8, wall_z), 9):
            with site.at((x, floor_y, wall_z)):
                stream.pick((_bookcase, _door, _window, _tall_plant))(site, wood)


def _shell(site: Site, floor_y: float) -> None:
    """Add a wall at z = 0 with its mouldings, and the floor."""
    stream = site.stream
    right, top = 3 * site.reach + 20
    wall = site.paint(1, "plaster", "plaster", "plaster", "wallpaper", "panelling", "brick", "tiles", scale=1.3)
    site.slab(wall, (-right, floor_y, -1), (right, top, 0))
    site.slab(
        site.paint(3, "panelling", "tiles", "cloth", scale=2), (-right, floor_y - 1, 0), (right, floor_y, 3 * right)
    )
    moulding = site.material("window_frame")
    site.slab(moulding, (-right, floor_y, 0), (right, floor_y + 0.8, 0.15), rounding=0.05)
    if stream.chance(0.5):
        y = stream.uniform(8, 13)
        site.slab(moulding, (-right, y, 0), (right, y + 0.5, 0.3), rounding=0.12)
    with site.at((stream.pick((-1, 1)) * stream.uniform(2, 9), floor_y + 9, 0)):
        site.box(site.material("white_plastic"), (0.65, 0.65, 0.16), rounding=0.04)
        site.box(site.material("porcelain"), (0.3, 0.38, 0.26), turn=(6, 0, 0), rounding=0.02)


def _sideboard(site: Site, wood: Material, half_width: float, height: float) -> None:
    """Add a sideboard, a mantelpiece or a shelf, whose top is at y = 0."""
    kind = site.stream.pick(("sideboard", "sideboard", "mantelpiece", "shelf"))
    site.slab(wood, (-half_width, -0.3, 0), (half_width, 0, 3.1), rounding=0.06)
    if kind == "shelf":
        site.box(
            site.material("cast_iron"),
            (0.2, 1.6, 2.2),
            (1 - half_width, -1.1, 1.1),
            copies=2,
            every=(2 * half_width - 2, 0, 0),
        )
        return
    body = wood if kind == "sideboard" else site.any_of("marble", "small_brick", "ashlar")
    site.slab(body, (0.3 - half_width, -height, 0), (half_width - 0.3, -0.3, 2.7))
    if kind == "mantelpiece":
        site.slab(site.material("rubber"), (2 - half_width, -height, 0), (half_width - 2, -2.4, 2.72))
        return
    count = round(half_width / 1.8)
    pitch = (2 * half_width - 0.8) / count
    row = {"copies": count, "every": (pitch, 0, 0)}
    x = 0.4 - half_width + pitch / 2
    for y, front in ((-1.15, 1.3), (-1.0 - height / 2, height - 2)):
        site.box(wood, (pitch - 0.15, front, 0.2), (x, y, 2.75), rounding=0.06, **row)
        site.ball(site.material("brass"), (0.3, 0.3, 0.35), (x, y, 2.95), sides=10, **row)


def _furnish_shelf(site: Site, xs: list[float], y: float, z: float, chance: float) -> None:
    """Stand an instrument, with this chance, and something else at each of these places."""
    stream = site.stream
    for x in xs:
        if stream.chance(chance) and (
            one := site.next_instrument("standing", (x, y + 1.3, z), stream.uniform(0.85, 1.05))
        ):
            site.mount(one, (x, y + one.foot, z + 0.3), (0, stream.uniform(-15, 15), 0))
            if stream.chance(0.25):
                thing = stream.pick((household.candlestick, household.bottle, household.mug))
                household.stand(site, thing, (x + stream.pick((-1.1, 1.1)), y, z + 1.3), stream.uniform(1.0, 1.5))
        if site.sees((x, y, z), 3):
            household.stand(site, stream.pick(household.STANDING), (x, y, z - 0.3), stream.uniform(1.8, 3.3))


def _bookcase(site: Site, wood: Material) -> None:
    site.box(wood, (0.25, 15, 2.4), (-3.2, 7.5, 1.2), copies=2, every=(6.4, 0, 0))
    site.box(wood, (6.4, 0.22, 2.4), (0, 0.5, 1.2), copies=6, every=(0, 2.9, 0))
    for level in range(5):
        for x in (-2, 0, 2):
            if site.sees((x, 1.7 + 2.9 * level, 1.2), 1):
                with site.at((x, 1.7 + 2.9 * level, 1.4), scale=1.08):
                    site.stream.pick((household.books, household.books, *household.STANDING[2:]))(site)


def _door(site: Site, wood: Material) -> None:
    site.box(site.material("window_frame"), (7.4, 32, 0.5), rounding=0.1)
    site.box(wood, (6.2, 30.8, 0.6))
    for y, height in ((3.4, 4.6), (10.6, 7.6)):
        site.box(wood, (2.1, height, 0.8), (-1.4, y, 0), copies=2, every=(2.8, 0, 0), rounding=0.15)
    site.ball(site.material("brass"), (0.5, 0.5, 0.6), (2.6, 7, 0.6))


def _window(site: Site, _wood: Material) -> None:
    frame = site.material("window_frame")
    buildings.windows(site, frame, (0, 12, 0.1), (4.6, 9), 1, 0, is_arched=False)
    site.box(site.material("daylight"), (4.6, 9, 0.1), (0, 12, 0.12))
    for x in (-3.9, 2.3):
        site.cylinder(
            site.material("cloth"), 0.26, 15, (x, 9.8, 0.9), turn=UPRIGHT, copies=5, every=(0.4, 0, 0), sides=10
        )


def _tall_plant(site: Site, _wood: Material) -> None:
    with site.at((0, 4.5, 3), scale=4.5):
        household.potted_plant(site)


def shop_shelf(site: Site) -> None:
    """Build the shelves of a shop, with instruments for sale among packages and other goods."""
    stream = site.stream
    across, down = stream.uniform(2.6, 3.0), stream.uniform(3.9, 4.8)
    right, top = site.reach
    shelving = site.paint(1, "white_plastic", "switchgear_paint", "wood", "black_plastic", scale=2)
    site.slab(
        site.paint(2, "plaster", "panelling", "switchgear_paint", "siding"),
        (-3 * right, -3 * top, -2.6),
        (3 * right, 3 * top, -2.2),
    )
    site.box(shelving, (0.35, 6 * top, 0.5), (-10.5 * across, 0, -2.1), copies=6, every=(4 * across, 0, 0))
    rail = site.any_of("signal_plastic", "white_plastic", "steel")
    goods = [stream.pick(household.STANDING) for _ in range(3)] + [household.package] * 3
    levels = set()
    for x, y, _ in site.spots(across, down):
        shelf_y = y - 1.4
        if y not in levels:
            levels.add(y)
            site.slab(shelving, (-2 * right, shelf_y - 0.2, -2.2), (2 * right, shelf_y, 0.9))
            site.slab(rail, (-2 * right, shelf_y - 0.55, 0.9), (2 * right, shelf_y + 0.02, 0.98), rounding=0.02)
        with site.at((x, shelf_y + 1.3, -1.8), scale=1.3):
            # Stock stands behind whatever is on show.
            household.package(site, depth=0.5)
        if one := site.next_instrument("standing", (x, y, 0), stream.uniform(0.85, 1.05)):
            turn = (0, stream.uniform(-12, 12), 0)
            with site.mounting(one, (x, shelf_y + one.foot, 0), turn), site.at((0, 0, 0), (0, -turn[1], 0)):
                site.add_tag((0, -one.foot - 0.27, 1.0), 1.55)
        elif stream.chance(0.7):
            price = f"{1 + stream.below(4)}9.{stream.pick(('00', '95'))}"
            site.box(
                site.material("paper"), (1.1, 0.44, 0.02), (x, shelf_y - 0.27, 0.99), what=site.print("label", price)
            )
        if site.wants_look_alike(0.2):
            add_look_alike(site, look_alikes.AT_HOME, (x, shelf_y + 1.1, -0.4), 1.1, (-8, 0, 0))
        else:
            household.stand(site, stream.pick(goods), (x, shelf_y, -0.5), stream.uniform(2.2, 2.8))
