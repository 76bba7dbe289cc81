"""Industrial places: pipework, and a substation."""

import math

from dialforge.sampling.scenes.site import Site
from dialforge.sampling.scenes.things import hardware, look_alikes
from dialforge.sampling.scenes.things.look_alikes import add_look_alike
from dialforge.sampling.scenes.workbench import ACROSS, UPRIGHT
from dialforge.spec.material import Material

_PIPES = ("pipe_paint", "pipe_paint", "switchgear_paint", "galvanised", "galvanised", "steel", "copper", "rusty")


def pipework(site: Site) -> None:
    """Build runs of pipe with gauges, valves and flanges, before a wall with more pipes and a tank."""
    stream = site.stream
    across, down = stream.uniform(3.6, 4.8), stream.uniform(5.8, 7.5)
    right, top = site.reach
    wall_z = -stream.uniform(5, 12)
    wall = site.paint(1, "concrete", "plaster", "brick", "tiles", "machine_paint", scale=3.5)
    site.slab(wall, (-3 * right - 30, -3 * top - 30, wall_z - 1), (3 * right + 30, 3 * top + 30, wall_z))
    _pipes_behind(site, wall_z)

    runs: dict[float, tuple[Material, float, float]] = {}
    for x, y, _ in site.spots(across, down):
        if y not in runs:
            runs[y] = (
                site.paint(2, *_PIPES) if not runs else site.any_of(*_PIPES),
                stream.uniform(0.4, 0.95),
                stream.uniform(-1.6, 0) if runs else -0.3,
            )
            _pipe_run(site, *runs[y], y - 2.7 - runs[y][1], wall_z)
        material, radius, z = runs[y]
        pipe_y = y - 2.7 - radius
        if one := site.next_instrument("stem", (x, y, z), stream.pick((1.0, 1.0, 0.85, 1.15))):
            lift = stream.uniform(-0.2, 0.5)
            with site.mounting(one, (x, y + lift, z - one.stem_z), (0, stream.uniform(-14, 14), 0)):
                hardware.gauge_stem(site, one, y + lift - pipe_y)
            site.cylinder(material, 0.3, 0.7, (x, pipe_y + radius, z), turn=UPRIGHT, sides=12)
            if stream.chance(0.5):
                with site.at((x + across / 2, pipe_y, z), ACROSS):
                    hardware.flange_pair(site, material, radius)
        elif stream.chance(0.5):
            hardware.valve(site, (x, pipe_y, z), radius)
        elif stream.chance(0.5):
            _branch(site, material, (x, pipe_y, z), 0.7 * radius, down)
        elif site.wants_look_alike():
            site.tube(material, [(x, pipe_y, z), (x, y, z), (x, y, z + 0.9)], 0.3, 0.5)
            add_look_alike(site, look_alikes.IN_A_PLANT, (x, y, z + 0.7), stream.uniform(0.9, 1.3))
    if stream.chance(0.3):
        heights = [stream.uniform(-1, 1) * site.half_view[1] for _ in range(2)]
        hardware.cable(site, (-right, heights[0], 1.6), (right, heights[1], 1.6), 0.06, sag=1.5)


def _pipe_run(site: Site, material: Material, radius: float, z: float, y: float, wall_z: float) -> None:
    """Add a pipe across the view, with brackets that hold it off the wall."""
    right = 2 * site.reach[0]
    site.tube(material, [(-right, y, z), (right, y, z)], radius, sides=24)
    pitch = site.stream.uniform(9, 14)
    row = {"copies": math.ceil(2 * right / pitch), "every": (pitch, 0, 0)}
    first = -right + site.stream.uniform(0, pitch)
    site.cylinder(site.material("galvanised"), radius + 0.07, 0.4, (first, y, z), turn=ACROSS, **row)
    site.slab(
        site.material("galvanised"),
        (first - 0.2, y - radius - 0.45, wall_z),
        (first + 0.2, y - radius, z + radius),
        **row,
    )


def _branch(site: Site, material: Material, at: tuple[float, float, float], radius: float, length: float) -> None:
    x, y, z = at
    site.tube(material, [at, (x, y + 0.55 * length, z), (x, y + 0.55 * length, z - 14)], radius, 2.5 * radius, sides=16)
    with site.at((x, y + 0.3 * length, z), UPRIGHT):
        hardware.flange_pair(site, material, radius)


def _pipes_behind(site: Site, wall_z: float) -> None:
    """Crowd the wall with upright pipes, boxes, signs and a tank."""
    stream = site.stream
    right, top = site.reach + 4
    x = -right
    while (x := x + stream.uniform(1.2, 5)) < right:
        radius = stream.pick((0.15, 0.2, 0.35, 0.6, 1.0))
        z = stream.uniform(wall_z + radius, -3 - radius)
        y = stream.uniform(-0.6, 0.6) * top
        material = site.any_of(*_PIPES, "white_plastic")
        if stream.chance(0.4):
            end = x + stream.pick((-2, 2)) * right
            site.tube(material, [(x, -2 * top, z), (x, y, z), (end, y, z)], radius, 3 * radius + 0.4, sides=16)
            continue
        site.tube(material, [(x, -2 * top, z), (x, 2 * top, z)], radius, sides=16)
        if radius > 0.3 and site.sees((x, y, z), 2):
            with site.at((x, y, z), (0, 0, 90)):
                hardware.valve(site, (0, 0, 0), radius)
    if stream.chance(0.5):
        radius = stream.uniform(4, 8)
        tank = [
            (radius, -3 * top),
            (radius, 0),
            (0.9 * radius, 0.25 * radius),
            (0.55 * radius, 0.48 * radius),
            (0, 0.56 * radius),
        ]
        at = (stream.uniform(-0.6, 0.6) * right, stream.uniform(0, 0.6) * top, -3 - radius)
        site.lathe(site.paint(3, *_PIPES, scale=2), tank, at, turn=UPRIGHT, sides=48)
    for x, y, z in site.spots(7, 8, wall_z)[:14]:
        at = (x + stream.uniform(-2, 2), y + stream.uniform(-2, 2), z + 0.05)
        if stream.chance(0.35):
            hardware.junction_box(site, at, stream.uniform(0.9, 1.8), -2 * top)
        elif stream.chance(0.4):
            hardware.notice(site, at, stream.uniform(2.5, 4))


def substation(site: Site) -> None:
    """Build the flanged vessels of gas-insulated switchgear, with gauges on blocks, before insulators and radiators."""
    stream = site.stream
    right, top = site.reach
    paint = site.paint(1, "switchgear_paint", scale=2)
    radius = stream.uniform(3.2, 6)
    axis_z = -2.4 - 1.25 * radius
    pitch = stream.uniform(4.6, 6)
    if stream.chance(0.6):
        _vessel(site, paint, (0, stream.uniform(-1, 0.2) * radius, axis_z), ACROSS, radius, right)
    else:
        for x in (-2.9 * radius, 0, 2.9 * radius):
            _vessel(site, paint, (x + pitch / 2, 0, axis_z), UPRIGHT, radius, top)
    _yard(site, axis_z - radius - 4)

    metal = site.material("galvanised")
    site.slab(metal, (-right, -3.75, -1.6), (right, -3.1, -0.9), rounding=0.04)
    site.cylinder(
        site.material("steel"), 0.16, 0.3, (-right, -3.42, -0.85), sides=6, copies=math.ceil(right), every=(2, 0, 0)
    )
    for x, y, _ in site.spots(pitch, 100):
        if one := site.next_instrument("stem", (x, y, 0)):
            with site.mounting(one, (x, y, -0.5 - one.stem_z), (0, stream.uniform(-15, 15), 0)):
                hardware.gauge_stem(site, one, 2.7)
                side = stream.pick((-1, 1))
                hose = [(0.8 * side, 0, one.stem_z), (2.0 * side, 0, one.stem_z), (2.0 * side, -3.4, -1.4)]
                site.tube(site.any_of("rubber", "steel"), hose, stream.uniform(0.15, 0.26), 1.0)
                if stream.chance(0.5):
                    hardware.notice(site, (-1.9 * side, 0, one.stem_z), 1.3)
                    site.box(site.material("black_plastic"), (1.9, 0.8, 0.5), (-1.55 * side, 0, one.stem_z - 0.27))
            with site.at((x, -3, -0.5)):
                block = site.any_of("steel", "switchgear_paint", "yellow_lacquer", "wheel_paint")
                site.box(block, (1.5, 1.2, 1.2), rounding=0.08)
                site.cylinder(block, 0.85, 0.3, (0, 0.7, 0), turn=UPRIGHT)
                site.cylinder(site.any_of("brass", "steel"), 0.3, 1.6, sides=6)
                hardware.screws(site, 0.55, 0.42, 0.6, 0.11)
                site.tube(
                    site.any_of("copper", "steel"),
                    [(0, 0, 0), (0, -1.8, 0), (1.6, -1.8, 0), (1.6, -1.8, axis_z)],
                    0.12,
                    0.5,
                )
        elif site.wants_look_alike():
            site.tube(paint, [(x, y, -1.2), (x, y, axis_z)], 0.6)
            add_look_alike(
                site, (look_alikes.blind_flange, look_alikes.hand_wheel), (x, y, -1.2), stream.uniform(1, 1.5)
            )
        else:
            hardware.junction_box(site, (x, y - 0.8, -1.7), stream.uniform(0.9, 1.5), -2 * top)


def _vessel(
    site: Site, paint: Material, at: tuple[float, float, float], turn: tuple[float, ...], radius: float, reach: float
) -> None:
    """Add a long vessel with flanged joints, hatches and labels."""
    stream = site.stream
    with site.at(at, turn):
        site.cylinder(paint, radius, 5 * reach + 20, sides=64)
        along = -reach - 6
        while (along := along + stream.uniform(1.5, 2.8) * radius) < reach + 6:
            with site.at((0, 0, along)):
                hardware.flange_pair(site, paint, radius)
    for _ in range(4):
        along = stream.uniform(-reach, reach)
        spot = (at[0] + along * (turn == ACROSS), at[1] + along * (turn != ACROSS), at[2] + radius + 0.1)
        if site.wants_look_alike():
            site.cylinder(paint, 0.3 * radius, 1.2, spot)
            add_look_alike(site, (look_alikes.blind_flange,), (*spot[:2], spot[2] + 0.5), 0.42 * radius)
        else:
            hardware.notice(site, spot, 2.2)


def _yard(site: Site, z: float) -> None:
    """Add what stands behind the switchgear: a radiator, steel frames, insulators and gravel."""
    stream = site.stream
    right, top = 1.5 * site.reach + 10
    ground = min(-16, site.eye[1] - 6)
    steel = site.paint(2, "galvanised", "switchgear_paint", scale=3)
    site.slab(site.material("concrete", 4), (-900, ground - 1, -260), (900, ground, 40))
    left = stream.uniform(-right, 0)
    site.box(
        steel, (0.3, -2 * ground, 7), (left, stream.uniform(-6, 2), z - 4), copies=24, every=(0.9, 0, 0), rounding=0.12
    )
    for _ in range(7):
        x, depth = stream.uniform(-2, 2) * right, z - stream.uniform(8, 70)
        height = stream.uniform(-2, 0.5 * top)
        site.slab(steel, (x - 1, ground, depth - 1), (x + 1, height, depth + 1))
        hardware.insulator(site, (x, height, depth), stream.uniform(14, 26), stream.uniform(1.6, 2.4))
    for level in range(2):
        y, depth = stream.uniform(0.2, 1) * top, z - 40 - 30 * level
        site.box(steel, (8 * right, 0.6, 0.6), (0, y, depth), copies=2, every=(0, 5, 0))
        for lean in (-45, 45):
            site.box(
                steel,
                (0.35, 7, 0.35),
                (-4 * right + lean / 18, y + 2.5, depth),
                turn=(0, 0, lean),
                copies=round(0.8 * right),
                every=(10, 0, 0),
            )
