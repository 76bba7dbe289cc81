"""Places within arm's reach: a hand, a tabletop, and the stand-in for a backdrop."""

import math

from dialforge.sampling.scenes.site import Site
from dialforge.sampling.scenes.things import hardware, household, look_alikes
from dialforge.sampling.scenes.things.hand import holding_hand
from dialforge.sampling.scenes.things.look_alikes import add_look_alike
from dialforge.spec.place import ORIGIN, PrintKind

_SURFACES = ("wood", "wood", "panelling", "marble", "cloth", "leather", "machine_paint", "concrete", "tiles")


def hand(site: Site) -> None:
    """Build a hand that holds an instrument up, over a table or before whatever lies beyond."""
    one = site.next_instrument("hand", ORIGIN)
    assert one
    with site.mounting(
        one, ORIGIN, (site.stream.uniform(-10, 10), site.stream.uniform(-12, 12), site.stream.uniform(-15, 15))
    ):
        holding_hand(site, one)
    if site.stream.chance(0.6):
        with site.at((0, 0, -site.stream.uniform(4, 9))):
            _table(site)
            for x, y, _ in site.spots(5, 5)[:10]:
                _leave_something(site, (x, y, 0.05), 2.2)


def tabletop(site: Site) -> None:
    """Build a table at z = 0, on which instruments lie among papers, tools and odds and ends."""
    stream = site.stream
    _table(site)
    for number, (x, y, _) in enumerate(site.spots(3.4, 3.4)):
        if number:
            x, y = x + stream.uniform(-0.45, 0.45), y + stream.uniform(-0.45, 0.45)
        if one := site.next_instrument("lying", (x, y, 0), stream.uniform(0.85, 1.1)):
            spin = stream.uniform(-180, 180) if stream.chance(0.12) else stream.uniform(-22, 22)
            site.mount(one, (x, y, one.depth + 0.06), (0, 0, spin))
        _leave_something(site, (x, y, 0.05), 1.5)


def _table(site: Site) -> None:
    stream = site.stream
    right, top = 4 * site.reach + 30
    site.slab(site.paint(1, *_SURFACES, scale=2.5), (-right, -top, -1), (right, 3 * top, 0))
    for sheet in range(stream.below(4)):
        kind: PrintKind = stream.pick(("map", "page", "page", "package"))
        height = stream.uniform(14, 22) if kind == "map" else stream.uniform(7, 11)
        at = (*(stream.uniform(-0.9, 0.9) * half for half in site.half_view), 0.01 * (sheet + 1))
        material = site.any_of("packaging" if kind == "package" else "paper")
        site.box(
            material, (0.75 * height, height, 0.008), at, turn=(0, 0, stream.uniform(-35, 35)), what=site.print(kind)
        )
    if stream.chance(0.3):
        with site.at((stream.uniform(-5, 5), stream.uniform(5, 7), 0), (0, 0, stream.uniform(-15, 15)), scale=8):
            household.keyboard(site)
    if stream.chance(0.3):
        start, end = ((side * site.reach[0], stream.uniform(-1, 1) * site.reach[1], 0.12) for side in (-1, 1))
        hardware.cable(site, start, end, radius=0.08, sag=2)


def _leave_something(site: Site, at: tuple[float, float, float], radius: float) -> None:
    stream = site.stream
    turn = (0, 0, stream.uniform(0, 360))
    if site.wants_look_alike(0.2):
        things = (
            look_alikes.dinner_plate,
            look_alikes.blind_flange,
            look_alikes.wheel,
            look_alikes.digital_display,
            look_alikes.porthole,
        )
        add_look_alike(site, things, at, 0.8 * radius, (0, 0, turn[2] / 6 - 30))
    elif stream.chance(0.6):
        with site.extra(at, radius * stream.uniform(0.9, 1.4), turn):
            stream.pick(household.LYING)(site)


def stand_in(site: Site) -> None:
    """Build a plain wall, which only catches the shadows of what hangs on it."""
    stream = site.stream
    right, top = 4 * site.reach + 30
    site.slab(site.material("stand_in"), (-right, -top, -1), (right, top, 0))
    pitch = 2.9 + 2 * stream.unit() / math.sqrt(site.instruments)
    for number, (x, y, _) in enumerate(site.spots(pitch, pitch)):
        stray = (pitch - 2.7) / 2 if number else 0
        x, y = x + stream.uniform(-stray, stray), y + stream.uniform(-stray, stray)
        if one := site.next_instrument("wall", (x, y, 0), stream.uniform(0.75, 1.05) if number else 1):
            site.mount(one, (x, y, one.depth + 0.02), (0, 0, stream.uniform(-4, 4)))
        if number < site.instruments + 2 and site.wants_look_alike(0.4):
            add_look_alike(site, (*look_alikes.AT_HOME, *look_alikes.IN_A_PLANT, *look_alikes.OUTDOORS), (x, y, 0), 1.1)
