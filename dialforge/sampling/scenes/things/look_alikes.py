"""Things that could be taken for a dial. Each has a radius of about 1, and its back at z = 0."""

from collections.abc import Callable, Sequence

from dialforge.sampling.scenes.site import Site
from dialforge.sampling.scenes.workbench import Point
from dialforge.spec.place import ORIGIN

Thing = Callable[[Site], None]


def add_look_alike(site: Site, things: Sequence[Thing], at: Point, radius: float, turn: Point = ORIGIN) -> None:
    """Add one of these things, which a picture may have or not."""
    with site.extra(at, radius, turn, is_look_alike=True):
        site.stream.pick(things)(site)


def hand_wheel(site: Site) -> None:
    stream = site.stream
    material = site.any_of("wheel_paint", "wheel_paint", "black_plastic", "steel")
    site.torus(material, 1, stream.uniform(0.13, 0.22), (0, 0, 0.5))
    spokes = stream.pick((3, 4, 5, 6))
    site.box(
        material,
        (0.85, 0.13, 0.08),
        (0, 0, 0.48),
        turn=(0, 0, stream.uniform(0, 90)),
        copies=spokes,
        ring=0.48,
        rounding=0.03,
    )
    site.cylinder(material, 0.22, 0.2, (0, 0, 0.46))
    site.cylinder(site.material("brass"), 0.13, 0.14, (0, 0, 0.62), sides=6)
    site.cylinder(site.material("steel"), 0.08, 0.8, (0, 0, 0.35), sides=10)


def blind_flange(site: Site) -> None:
    stream = site.stream
    material = site.any_of("pipe_paint", "steel", "galvanised")
    boss = stream.uniform(0.35, 0.62)
    site.lathe(
        material, [(0, 0.3), (boss, 0.3), (boss + 0.03, 0.22), (0.97, 0.22), (1, 0.19), (1, 0), (0, 0)], sides=36
    )
    bolts = stream.pick((4, 6, 8, 12))
    site.cylinder(site.any_of("steel", "gunmetal"), 0.11, 0.14, (0, 0, 0.28), sides=6, copies=bolts, ring=0.8)
    site.cylinder(site.material("steel"), 0.05, 0.2, (0, 0, 0.34), sides=10, copies=bolts, ring=0.8)


def round_lamp(site: Site) -> None:
    rim = site.any_of("chrome", "black_plastic", "white_plastic", "brass")
    site.lathe(rim, [(0.82, 0.1), (0.84, 0.3), (0.95, 0.3), (1, 0.22), (1, 0)], sides=36)
    site.ball(
        site.any_of("lamp_glass", "lamp_glass", "lit_lamp"),
        (1.7, 1.7, site.stream.uniform(0.4, 0.9)),
        (0, 0, 0.15),
        sides=28,
    )
    if site.stream.chance(0.35):
        arch = [(-0.9, 0, 0.25), (-0.6, 0, 0.65), (0.6, 0, 0.65), (0.9, 0, 0.25)]
        for angle in (0, 90):
            with site.at(ORIGIN, (0, 0, angle)):
                site.tube(rim, arch, 0.03, 0.4, sides=6)


def road_sign(site: Site) -> None:
    site.cylinder(site.material("paper"), 1, 0.04, (0, 0, 0.15), sides=40, what=site.print("road_sign"))


def dinner_plate(site: Site) -> None:
    site.lathe(
        site.any_of("porcelain"), [(0, 0.05), (0.58, 0.05), (0.7, 0.13), (1, 0.19), (0.99, 0.15), (0.6, 0)], sides=40
    )
    trim = site.any_of("glazed", "gold", "blue_paint")
    site.add("torus", trim, (1.88, 1.88, 0.03), (0, 0, 0.18), sides=40)
    if site.stream.chance(0.7):
        site.ball(trim, (0.16, 0.08, 0.04), (0, 0, 0.16), copies=site.stream.pick((8, 12, 16, 24)), ring=0.81, sides=10)
        site.ball(
            site.any_of("glazed"),
            (0.3, 0.14, 0.02),
            (0, 0, 0.05),
            copies=site.stream.pick((5, 6, 8)),
            ring=0.2,
            sides=10,
        )


def fan(site: Site) -> None:
    stream = site.stream
    body = site.any_of("white_plastic", "black_plastic", "steel")
    site.lathe(body, [(0.92, 0.02), (0.92, 0.35), (1, 0.35), (1, 0)], sides=36)
    site.cylinder(site.material("rubber"), 0.95, 0.04)
    blades = stream.pick((3, 4, 5, 7))
    site.ball(
        site.any_of("white_plastic", "steel", "bright_paint"),
        (0.8, 1.7 / blades, 0.08),
        (0, 0, 0.15),
        turn=(0, 0, stream.uniform(0, 90)),
        copies=blades,
        ring=0.48,
        sides=12,
    )
    site.cylinder(body, 0.22, 0.4, (0, 0, 0.2))
    site.box(body, (0.75, 0.018, 0.018), (0, 0, 0.36), copies=stream.pick((4, 12, 24)), ring=0.57)
    for radius in (0.45, 0.7):
        site.torus(body, radius, 0.025, (0, 0, 0.37), sides=24)


def wheel(site: Site) -> None:
    stream = site.stream
    tyre = stream.uniform(0.1, 0.45)
    metal = site.any_of("chrome", "steel", "wheel_paint")
    site.torus(site.material("rubber"), 1, tyre, (0, 0, 0.25))
    site.torus(metal, 1.04 - tyre, 0.09, (0, 0, 0.25 + tyre / 4))
    spokes = stream.pick((5, 6, 12, 28))
    site.box(metal, (1 - tyre, 0.55 / spokes, 0.04), (0, 0, 0.3), copies=spokes, ring=(1 - tyre) / 2)
    site.cylinder(metal, 0.13, 0.4, (0, 0, 0.2))


def digital_display(site: Site) -> None:
    case = site.any_of("black_plastic", "white_plastic", "steel")
    if site.stream.chance(0.5):
        site.lathe(
            site.any_of("steel", "chrome", "black_plastic"), [(0.88, 0.3), (0.9, 0.36), (1, 0.33), (1, 0)], sides=36
        )
        site.cylinder(case, 0.9, 0.6)
    else:
        site.box(case, (2, site.stream.uniform(1.4, 2), 0.6), rounding=0.06)
    site.box(site.any_of("lcd", "led"), (1.3, 0.55, 0.02), (0, 0.15, 0.305))
    site.cylinder(
        site.any_of("bright_paint", "gunmetal"), 0.1, 0.06, (-0.35, -0.45, 0.32), copies=3, every=(0.35, 0, 0), sides=12
    )


def large_knob(site: Site) -> None:
    site.cylinder(site.any_of("steel", "white_plastic", "black_plastic"), 1, 0.06, sides=36)
    knob = site.any_of("black_plastic", "chrome", "gunmetal")
    site.lathe(knob, [(0, 0.55), (0.5, 0.55), (0.58, 0.48), (0.62, 0.12), (0.75, 0.03)])
    site.cylinder(knob, 0.08, 0.4, (0, 0, 0.27), copies=14, ring=0.58, sides=6)


def loudspeaker(site: Site) -> None:
    site.lathe(
        site.any_of("chrome", "black_plastic", "white_plastic"),
        [(0.85, 0.2), (0.88, 0.26), (1, 0.22), (1, 0)],
        sides=36,
    )
    site.lathe(
        site.material("rubber"), [(0, 0.16), (0.15, 0.13), (0.25, 0.03), (0.72, 0.18), (0.79, 0.24), (0.86, 0.18)]
    )


def porthole(site: Site) -> None:
    frame = site.any_of("brass", "wood", "gold", "white_plastic")
    site.torus(frame, 1, site.stream.uniform(0.12, 0.3), (0, 0, 0.08))
    site.cylinder(site.any_of("window_glass", "chrome"), 0.9, 0.1, (0, 0, 0.03), sides=36)
    if site.stream.chance(0.5):
        site.box(frame, (0.9, 0.05, 0.05), (0, 0, 0.1), copies=site.stream.pick((4, 6, 8, 12)), ring=0.45)


IN_A_PLANT = (hand_wheel, hand_wheel, blind_flange, digital_display, round_lamp, fan)
ON_A_PANEL = (digital_display, digital_display, large_knob, round_lamp, fan, loudspeaker)
AT_HOME = (dinner_plate, dinner_plate, porthole, fan, round_lamp, loudspeaker, digital_display)
OUTDOORS = (road_sign, wheel, round_lamp, porthole, fan)
