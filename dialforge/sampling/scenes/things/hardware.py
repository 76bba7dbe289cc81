"""Pipes, valves, cables, switches and the other things of plants and panels."""

import numpy as np

from dialforge.sampling.scenes.site import Candidate, Site
from dialforge.sampling.scenes.things.look_alikes import add_look_alike, hand_wheel
from dialforge.sampling.scenes.workbench import ACROSS, UPRIGHT, Point
from dialforge.spec.material import Material
from dialforge.spec.place import ORIGIN, PrintKind

_WORDS = ("START", "STOP", "RESET", "FAULT", "RUN", "PUMP 1", "PUMP 2", "AUTO", "MAIN", "ALARM", "FEED", "RETURN")
_NOTICES = ("KEEP VALVE\nOPEN", "DO NOT\nOPERATE", "INSPECTED\nNO. 40771", "TYPE HS 220\nMADE 1998\nNO. 55102")


def word_label(site: Site, at: Point, width: float) -> None:
    """Add a small plate with one word."""
    what = site.print("label", site.stream.pick(_WORDS))
    site.box(site.material("label"), (width, 0.28 * width, 0.03), at, what=what)


def notice(site: Site, at: Point, width: float) -> None:
    """Add a warning sign, a maker's plate or a sheet of paper."""
    turn = (0, 0, site.stream.uniform(-2, 2))
    kind: PrintKind = site.stream.pick(("warning", "label", "page"))
    if kind == "label":
        what = site.print("label", site.stream.pick(_NOTICES))
        site.box(site.any_of("label"), (width, 0.55 * width, 0.03), at, turn=turn, what=what)
    else:
        site.box(site.material("paper"), (0.8 * width, width, 0.02), at, turn=turn, what=site.print(kind))


def screws(site: Site, half_width: float, half_height: float, z: float, radius: float = 0.07) -> None:
    """Add a screw at each corner of a rectangle."""
    for y in (-half_height, half_height):
        at = (-half_width, y, z)
        site.ball(
            site.material("steel"),
            (2 * radius, 2 * radius, radius),
            at,
            copies=2,
            every=(2 * half_width, 0, 0),
            sides=10,
        )


def push_button(site: Site, at: Point, radius: float) -> None:
    """Add a button or a signal lamp in a collar."""
    with site.at(at, scale=radius):
        site.lathe(
            site.material("chrome" if radius < 0.3 else "black_plastic"), [(0.75, 0.35), (0.95, 0.35), (1, 0)], sides=14
        )
        material = site.any_of("signal_plastic", "signal_plastic", "signal_plastic", "lit_lamp")
        site.lathe(material, [(0, 0.62), (0.5, 0.58), (0.74, 0.42), (0.76, 0)], sides=14)


def rotary_switch(site: Site, at: Point) -> None:
    with site.at(at):
        site.box(site.any_of("steel", "black_plastic", "yellow_lacquer"), (1.3, 1.3, 0.1), rounding=0.03)
        handle = site.material("black_plastic")
        site.cylinder(handle, 0.36, 0.4, (0, 0, 0.1), sides=14)
        site.box(handle, (0.24, 1.05, 0.5), (0, 0, 0.35), turn=(0, 0, 45 * site.stream.below(4)), rounding=0.07)


def toggles(site: Site, at: Point, count: int, pitch: float = 0.6) -> None:
    """Add a row of toggle switches."""
    chrome = site.material("chrome")
    with site.at(np.subtract(at, (pitch * (count - 1) / 2, 0, 0)).tolist()):
        site.cylinder(chrome, 0.17, 0.16, sides=6, copies=count, every=(pitch, 0, 0))
        site.cylinder(chrome, 0.055, 0.6, (0, 0.1, 0.28), turn=(-25, 0, 0), sides=10, copies=count, every=(pitch, 0, 0))


def louvres(site: Site, material: Material, at: Point, width: float, rows: int) -> None:
    with site.at(at):
        site.box(site.material("rubber"), (width, 0.3 * rows, 0.02))
        first = (0, 0.15 - 0.15 * rows, 0.06)
        site.box(material, (width + 0.1, 0.24, 0.04), first, turn=(-35, 0, 0), copies=rows, every=(0, 0.3, 0))


def breakers(site: Site, count: int) -> None:
    """Add a box of circuit breakers, which is two units wide."""
    pitch = 1.7 / count
    site.box(site.any_of("white_plastic", "switchgear_paint"), (2, 1.5, 0.9), rounding=0.06)
    first = pitch / 2 - 0.85
    site.box(site.material("porcelain"), (0.92 * pitch, 0.6, 0.2), (first, 0, 0.45), copies=count, every=(pitch, 0, 0))
    site.box(
        site.any_of("signal_plastic", "black_plastic"),
        (0.7 * pitch, 0.12, 0.2),
        (first, 0.05, 0.58),
        copies=count,
        every=(pitch, 0, 0),
    )
    word_label(site, (0, 0.52, 0.46), 0.8)


def junction_box(site: Site, at: Point, size: float, down_to: float) -> None:
    """Add a box on a wall, with conduits that run down from it."""
    stream = site.stream
    height = stream.uniform(0.8, 1.4)
    material = site.any_of("switchgear_paint", "white_plastic", "galvanised")
    with site.at(at, scale=size):
        site.box(material, (1.9, 1.9 * height, 1.2), rounding=0.08)
        site.box(material, (2, 2 * height, 0.2), (0, 0, 0.68), rounding=0.07)
        screws(site, 0.8, height - 0.2, 0.78)
        if stream.chance(0.6):
            notice(site, (0, 0, 0.79), 1.1)
        for x in (-0.5, 0.1, 0.55)[: 1 + stream.below(3)]:
            site.cylinder(site.material("black_plastic"), 0.19, 0.35, (x, -height - 0.1, 0.3), turn=UPRIGHT, sides=6)
            cable(site, (x, -height, 0.3), (x + stream.uniform(-2, 2), (down_to - at[1]) / size, 0.2), 0.1)


def cable(site: Site, start: Point, end: Point, radius: float, sag: float = 0.0) -> None:
    """Add a cable that wanders a little on its way."""
    stream = site.stream
    length = float(np.linalg.norm(np.subtract(end, start)))
    shares = np.linspace(0, 1, 5)[:, None]
    points = start + shares * np.subtract(end, start) - 4 * sag * shares * (1 - shares) * (0, 1, 0)
    points[1:-1, :2] += [[0.03 * length * stream.uniform(-1, 1) for _ in range(2)] for _ in range(3)]
    site.tube(site.any_of("rubber", "rubber", "cable_sheath"), points.tolist(), radius, length, sides=9)


def flange_pair(site: Site, material: Material, radius: float) -> None:
    """Add two flanges that are bolted together, on a pipe of this radius along z."""
    outer = 1.25 * radius + 0.5
    thickness = 0.2 + 0.06 * radius
    for side in (-1, 1):
        line = [
            (radius, 3 * thickness),
            (1.1 * radius + 0.05, thickness),
            (outer, thickness),
            (outer, 0.02),
            (radius, 0.02),
        ]
        site.lathe(material, [(across, side * along) for across, along in line], sides=24 if radius < 2 else 48)
    count = 4 * round(1 + radius)
    ring = (outer + 1.1 * radius) / 2 + 0.04
    site.cylinder(site.material("steel"), 0.13 + 0.03 * radius, 2 * thickness + 0.36, sides=6, copies=count, ring=ring)
    site.cylinder(
        site.material("gunmetal"), 0.07 + 0.015 * radius, 2 * thickness + 0.7, sides=9, copies=count, ring=ring
    )


def valve(site: Site, at: Point, radius: float) -> None:
    """Add a valve to a pipe that runs across. It has a hand wheel or a lever."""
    stream = site.stream
    body = site.any_of("wheel_paint", "pipe_paint", "brass", "galvanised")
    turn = stream.pick((ORIGIN, ORIGIN, (-35, 0, 0), UPRIGHT))
    with site.at(at):
        site.ball(body, (3.2 * radius, 2.7 * radius, 2.7 * radius))
        for side in (-1, 1):
            with site.at((side * (1.5 * radius + 0.4), 0, 0), ACROSS):
                flange_pair(site, body, radius)
        with site.at(ORIGIN, turn):
            bonnet = [(0.9, 0.8), (0.8, 1.5), (1.1, 1.5), (1.1, 1.8), (0.55, 1.85), (0.3, 2.6), (0, 2.6)]
            site.lathe(body, [(radius * across, radius * along) for across, along in bonnet], sides=16)
            site.cylinder(site.material("steel"), 0.15 * radius, 2 * radius, (0, 0, 2 * radius), sides=10)
            if site.wants_look_alike(0.8):
                add_look_alike(site, (hand_wheel,), (0, 0, 2.4 * radius), 0.6 + 1.1 * radius)
            else:
                lever = (4 * radius, 0.45 * radius, 0.15)
                site.box(site.any_of("wheel_paint"), lever, (1.6 * radius, 0, 2.9 * radius), rounding=0.05)


def gauge_stem(site: Site, one: Candidate, length: float) -> None:
    """Add the nut, the cock and the tube from a mounted gauge down to what lies `length` below its middle."""
    stream = site.stream
    metal = site.any_of("steel", "brass", "galvanised")
    z = one.stem_z
    top = -min(one.foot, length - 0.6)
    site.tube(metal, [(0, -0.8 * one.half_height, z), (0, -length, z)], 0.14)
    site.cylinder(metal, 0.27, 0.3, (0, top, z), turn=UPRIGHT, sides=6)
    middle = (top - length) / 2
    if stream.chance(0.7):
        site.box(site.any_of("brass", "steel"), (0.48, 0.6, 0.45), (0, middle, z), rounding=0.08)
        with site.at((0, middle, z + 0.35), (0, 0, stream.pick((0, 90, 20)))):
            site.cylinder(metal, 0.09, 0.3, sides=10)
            site.box(site.any_of("wheel_paint", "black_plastic"), (0.2, 0.95, 0.07), (0, -0.25, 0.15), rounding=0.03)
    side = stream.pick((-1, 1))
    if site.add_tag((1.15 * side, top - 0.35, z + 0.45), 1.6, (0, 0, stream.uniform(-10, 10))):
        site.tube(site.material("steel"), [(0, top, z + 0.2), (0.5 * side, top - 0.2, z + 0.42)], 0.015, sides=5)


def insulator(site: Site, foot: Point, height: float, radius: float) -> None:
    """Add a ribbed post of porcelain, with a metal cap."""
    ribs = round(height / (0.45 * radius))
    shed = [(0.55 * radius, 0.3 * radius), (radius, 0.04 * radius), (radius, 0), (0.55 * radius, 0)]
    with site.at(foot):
        site.lathe(site.material("insulator"), shed, turn=UPRIGHT, copies=ribs, every=(0, height / ribs, 0), sides=14)
        site.cylinder(site.material("insulator"), 0.56 * radius, height, (0, height / 2, 0), turn=UPRIGHT, sides=14)
        site.cylinder(
            site.material("galvanised"), 0.75 * radius, radius, turn=UPRIGHT, copies=2, every=(0, height, 0), sides=14
        )
