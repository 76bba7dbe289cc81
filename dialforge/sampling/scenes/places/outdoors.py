"""Places in the open: a street, a tower and a garden."""

from dialforge.sampling.scenes.site import Candidate, Site
from dialforge.sampling.scenes.things import buildings, household, look_alikes
from dialforge.sampling.scenes.things.buildings import WALLS
from dialforge.sampling.scenes.things.look_alikes import add_look_alike
from dialforge.sampling.scenes.workbench import ACROSS, UPRIGHT
from dialforge.spec.material import Material
from dialforge.spec.place import ORIGIN

_FAR = 2500.0


def street(site: Site) -> None:
    """Build a clock on a post or on a bracket, before a row of houses with trees, lamps and signs."""
    stream = site.stream
    ground = min(-stream.uniform(10, 13), site.eye[1] - 4)
    storey = stream.uniform(8.5, 10.5)
    is_on_a_post = stream.chance(0.6)
    houses_z = -stream.uniform(25, 110)
    site.slab(site.paint(3, "tiles", "concrete", "ashlar", scale=2), (-_FAR, ground - 1, -_FAR), (_FAR, ground, _FAR))
    one = site.next_instrument("post", ORIGIN)
    assert one
    iron = site.any_of("cast_iron", "gunmetal")
    if is_on_a_post:
        site.mount(one, ORIGIN)
        _clock_post(site, iron, one, ground)
    else:
        side = -1 if site.eye[0] > 0 else 1  # the wall must not stand between the camera and the clock
        with site.mounting(one, ORIGIN):
            z = -one.depth / 2
            site.tube(iron, [(0, one.half_height - 0.1, z), (0, 1.9, z)], 0.09)
        _bracket(site, iron, side, z)
        with site.at((3.4 * side, ground, -12), (0, -90 * side, 0)):
            buildings.building(site, site.paint(2, *WALLS, scale=2), ORIGIN, 34, 3 + stream.below(2), -ground * 0.75)
    if site.wants_look_alike():
        add_look_alike(site, (look_alikes.road_sign, look_alikes.round_lamp), (0, 0, -0.3), 1.15)

    x = -3.5 * site.reach[0] - 90
    while x < 3.5 * site.reach[0] + 90:
        width = storey * stream.uniform(2.2, 4.5)
        foot = (x + width / 2, ground, houses_z - stream.uniform(0, 5))
        storeys = 2 + stream.below(4)
        if site.sees((foot[0], ground + storeys * storey / 2, foot[2]), storeys * storey):
            wall = site.paint(1, *WALLS, scale=2) if stream.chance(0.4) else site.any_of(*WALLS, scale=2)
            buildings.building(site, wall, foot, width, storeys, storey)
            at = (foot[0], ground + (storeys - 0.95) * storey, foot[2] + 0.9)
            if other := site.next_instrument("wall", at, 2.0):
                with site.mounting(other, (*at[:2], at[2] + other.depth)):
                    site.box(site.any_of("stone_trim"), (5.6, 5.6, 1.8), (0, 0, -other.depth - 0.9), rounding=0.1)
        x += width + (stream.uniform(8, 30) if stream.chance(0.25) else 0)
    _street_furniture(site, ground, houses_z)


def _clock_post(site: Site, iron: Material, one: Candidate, ground: float) -> None:
    height = -one.half_height + 0.1 - ground
    line = [(0.95, 0), (0.95, 0.5), (0.7, 0.8), (0.62, 2.6), (0.75, 2.8), (0.36, 3.3), (0.24, height - 1.3)]
    line += [(0.42, height - 1.1), (0.22, height - 0.8), (0.3, height - 0.4), (0.6, height - 0.1), (0, height)]
    site.lathe(iron, line, (0, ground, -one.depth / 2), turn=UPRIGHT, sides=site.stream.pick((8, 20)))


def _bracket(site: Site, iron: Material, side: int, z: float) -> None:
    site.cylinder(iron, 0.11, 4.6, (1.2 * side, 1.9, z), turn=ACROSS, sides=10)
    site.tube(iron, [(-0.4 * side, 1.95, z), (2.2 * side, 2.3, z), (3.4 * side, 4.4, z)], 0.07, 2, sides=9)
    site.torus(iron, 0.5, 0.09, (2.8 * side, 2.5, z), sides=16)
    site.torus(iron, 0.55, 0.09, (2.75 * side, 1.25, z), sides=16)


def _street_furniture(site: Site, ground: float, houses_z: float) -> None:
    stream = site.stream
    for _ in range(12):
        z = stream.uniform(houses_z + 8, -5)
        x = stream.uniform(-1, 1) * (site.reach[0] - 0.5 * z)
        if not site.sees((x, ground + 12, z), 14):
            continue
        kind = stream.pick(("tree", "tree", "lamp", "sign"))
        if kind == "tree" and z < -14:
            buildings.tree(site, (x, ground, z), stream.uniform(20, 32))
        elif kind == "lamp":
            buildings.lamp_post(site, (x, ground, z), stream.uniform(13, 18))
        elif site.wants_look_alike():
            site.tube(site.material("galvanised"), [(x, ground, z), (x, ground + 10.5, z)], 0.12)
            add_look_alike(site, (look_alikes.road_sign,), (x, ground + 9.3, z), 1.1, (0, stream.uniform(-30, 30), 0))


def tower(site: Site) -> None:
    """Build a clock tower with a belfry and a spire or a dome, which rises from a hall among trees."""
    stream = site.stream
    half = stream.uniform(1.65, 2.6)
    ground = min(-stream.uniform(12, 20), site.eye[1] - 2)
    wall = site.paint(1, *WALLS, "siding", scale=0.55)
    trim = site.paint(2, "stone_trim")
    front = -0.12
    with site.at((0, 0, front - half)):
        site.slab(wall, (-half, ground, -half), (half, 2.1, half))
        buildings.cornice(site, trim, (0, 2.0, 0), 2 * half, 2 * half, 0.42)
        buildings.cornice(site, trim, (0, -2.2, 0), 2 * half, 2 * half, 0.28)
        site.box(
            trim, (0.42, 0.42, 2.2 - ground), (0, 1.1 + ground / 2, 0), turn=(-90, 45, 0), copies=4, ring=1.35 * half
        )
        for turn in (0, 90 if site.eye[0] > 0 else -90):
            with site.at(ORIGIN, (0, turn, 0)), site.at((0, 0, half)):
                _tower_side(
                    site, trim, half, ground, can_be_seen=not turn or abs(site.eye[0]) > 0.38 * site.eye[2] + half
                )
        _tower_top(site, wall, trim, half)

    storey = stream.uniform(2.8, 3.6)
    storeys = max(1, int((-ground - stream.uniform(3.5, 9)) / storey))
    base = max(ground, -stream.uniform(4, 9) - min(storeys, 5) * storey)
    for side in (-1, 1):
        if stream.chance(0.75):
            width = stream.uniform(7, 18)
            foot = (side * (half + width / 2), base, front - 0.8)
            buildings.building(site, wall, foot, width, min(storeys, 5), storey)
            site.slab(wall, (foot[0] - width / 2, ground, -12), (foot[0] + width / 2, base, foot[2]))
        for _ in range(2):
            at = (side * stream.uniform(half + 5, site.reach[0] + 8), base, stream.uniform(-14, 6))
            if stream.chance(0.5):
                buildings.tree(site, at, stream.uniform(0.8, 1.15) * -base)
    _town(site, ground, min(storeys, 5) * storey + base - ground)
    site.slab(site.material("concrete"), (-_FAR, ground - 1, -_FAR), (_FAR, ground, _FAR))


def _town(site: Site, ground: float, height: float) -> None:
    """Add houses of about this height behind a tower, and trees before them, wherever they can be seen."""
    stream = site.stream
    x = -2.5 * site.reach[0]
    while x < 2.5 * site.reach[0]:
        width, storeys = stream.uniform(9, 20), 3 + stream.below(3)
        storey = stream.uniform(0.6, 1.05) * height / storeys
        foot = (x + width / 2, ground, -stream.uniform(22, 34))
        if site.sees((foot[0], ground + height / 2, foot[2]), height / 2):
            buildings.building(site, site.any_of(*WALLS, scale=0.55), foot, width, storeys, storey)
            if abs(x) > 8 and stream.chance(0.5):
                buildings.tree(site, (x, ground, stream.uniform(-14, 4)), stream.uniform(0.6, 0.9) * height)
        x += width


def _tower_side(site: Site, trim: Material, half: float, ground: float, can_be_seen: bool) -> None:
    """Add the clock and the windows of one side of a tower, whose wall is at z = 0."""
    stream = site.stream
    if can_be_seen and (one := site.next_instrument("wall", ORIGIN)):
        site.mount(one, (0, 0, min(0.25, one.depth) + 0.02))
    if site.wants_look_alike():
        add_look_alike(site, (look_alikes.porthole, look_alikes.fan), ORIGIN, 1.05)
    if half > 1.9:
        _clock_surround(site, trim, half)
    count = 1 + (half > 2)
    for y in range(-5, max(-22, int(ground) + 2), -4):
        buildings.windows(site, trim, (0.8 * (1 - count), y, 0), (0.7, 1.6), count, 1.6, is_arched=stream.chance(0.9))


def _clock_surround(site: Site, trim: Material, half: float) -> None:
    """Add the carving, the columns and the inscription round a tower's clock."""
    stream = site.stream
    if stream.chance(0.6):
        site.box(site.any_of("carved_stone", "carved_stone", "carved_gold", scale=0.6), (3, 3, 0.1), rounding=0.03)
    if stream.chance(0.6):
        shaft = [(0.2, 0), (0.2, 0.15), (0.13, 0.25), (0.11, 3.3), (0.2, 3.45), (0.2, 3.6)]
        x = half - 0.45
        site.lathe(trim, shaft, (-x, -1.95, 0.12), turn=UPRIGHT, copies=2, every=(2 * x, 0, 0), sides=12)
    if stream.chance(0.4):
        what = site.print("label", stream.pick(("ANNO 1887", "TOWN HALL", "TEMPUS FUGIT")))
        site.box(site.any_of("shop_sign"), (2.2, 0.55, 0.08), (0, -2.9, 0.04), what=what)


def _tower_top(site: Site, wall: Material, trim: Material, half: float) -> None:
    """Add what stands on a tower's cornice, about its axis."""
    stream = site.stream
    y = 2.35
    if stream.chance(0.65):
        half, height = half * stream.uniform(0.7, 0.95), stream.uniform(2.6, 4)
        site.box(wall, (2 * half, height, 2 * half), (0, y + height / 2, 0))
        for turn in (-90, 0, 90):
            with site.at((0, y + 0.42 * height, 0), (0, turn, 0)):
                buildings.windows(
                    site, trim, (-0.4 * half, 0, half), (0.48 * half, 0.5 * height), 2, 0.8 * half, is_arched=True
                )
        y += height
        buildings.cornice(site, trim, (0, y, 0), 2 * half, 2 * half, 0.35)
    roof = site.paint(3, "slate", "slate", "verdigris", scale=0.6)
    spire = [(1.45, 0), (0.9, 0.5), (0.02, stream.uniform(1.8, 5))]
    dome = [
        (1, 0),
        (1, 0.3),
        (0.93, 0.7),
        (0.72, 1.05),
        (0.4, 1.3),
        (0.16, 1.4),
        (0.16, 1.8),
        (0.24, 1.85),
        (0.02, 2.3),
    ]
    line, sides = stream.pick(((spire, 4), (spire, 4), (dome, 8), (dome, 24)))
    with site.at((0, y + 0.2, 0), UPRIGHT, half):
        site.lathe(roof, line, turn=(0, 0, 45), sides=sides)
        peak = line[-1][1]
        site.cylinder(site.material("gold"), 0.02, 0.9, (0, 0, peak + 0.3), sides=6)
        site.ball(site.material("gold"), (0.16, 0.16, 0.16), (0, 0, peak + 0.15), sides=10)
        site.box(site.material("gold"), (0.4, 0.03, 0.04), (0, 0, peak + 0.55))
        site.lathe(trim, [(0.13, 0), (0.13, 0.3), (0.18, 0.32), (0, 0.9)], turn=(0, 0, 45), copies=4, ring=1.3, sides=4)


def garden(site: Site) -> None:
    """Build a fence or a garden wall, with plants before it and trees behind."""
    stream = site.stream
    right = 2 * site.reach[0]
    ground = min(-stream.uniform(7, 10), site.eye[1] - 2)
    top = stream.uniform(1.8, 7)
    wall_z = -0.3
    site.slab(site.material("grass"), (-400, ground - 1, -400), (400, ground, 400))
    if stream.chance(0.6):
        wood = site.paint(1, "weathered_wood", scale=2)
        pitch = stream.uniform(0.9, 1.6)
        x = -right
        while (x := x + pitch) < right:
            if site.sees((x, 0, wall_z), -ground):
                site.slab(
                    wood,
                    (x, ground, wall_z - 0.2),
                    (x + 0.94 * pitch, top + stream.uniform(-0.1, 0.1), wall_z - stream.uniform(0, 0.05)),
                    rounding=0.03,
                )
        site.box(wood, (2 * right, 0.7, 0.35), (0, -2.3, wall_z + 0.1), copies=2, every=(0, -4, 0), rounding=0.03)
    else:
        site.slab(
            site.paint(1, "brick", "ashlar", "siding", "concrete", scale=1.3),
            (-right, ground, wall_z - 2),
            (right, top, wall_z),
        )
        site.slab(
            site.any_of("stone_trim"), (-right, top, wall_z - 2.2), (right, top + 0.4, wall_z + 0.25), rounding=0.06
        )
    for x, y, z in site.spots(stream.uniform(3.2, 5), 100, wall_z):
        if one := site.next_instrument("wall", (x, y, z)):
            site.mount(one, (x, y, z + one.depth + 0.02))
        if site.wants_look_alike(0.35):
            add_look_alike(
                site,
                (look_alikes.wheel, look_alikes.round_lamp, look_alikes.dinner_plate),
                (x, y, z),
                stream.uniform(1, 1.5),
            )
        height = stream.uniform(0.5, 0.8) * -ground
        if stream.chance(0.6):
            site.leaves(site.any_of("foliage"), (5, 1.25 * height, 3), (x + 1.5, ground + height / 2, 1.2), 2400, 0.38)
        else:
            household.stand(site, household.potted_plant, (x + 1.5, ground, 2.5), 0.7 * height)
        if stream.chance(0.25):
            site.leaves(site.any_of("foliage"), (1.8, 5, 0.8), (x + stream.pick((-2.1, 2.1)), 1, 0.1), 300, 0.36)
        if stream.chance(0.5):
            buildings.tree(site, (x, ground, -stream.uniform(10, 30)), stream.uniform(18, 30))
