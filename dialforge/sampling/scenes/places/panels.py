"""Places in which instruments sit on an upright board: a control panel, a dashboard and a meter cupboard."""

import math

from dialforge.sampling.scenes.site import Site
from dialforge.sampling.scenes.things import hardware, look_alikes
from dialforge.sampling.scenes.things.look_alikes import add_look_alike
from dialforge.sampling.scenes.workbench import ACROSS, UPRIGHT, Point
from dialforge.spec.material import Material


def control_panel(site: Site) -> None:
    """Build a row of steel cabinets, whose doors have instruments, lamps and switches."""
    stream = site.stream
    across, down = stream.uniform(2.9, 3.5), stream.uniform(3.4, 3.9)
    paint = site.paint(
        1, "switchgear_paint", "switchgear_paint", "machine_paint", "brushed_panel", "black_plastic", scale=2
    )
    right, top = site.reach
    columns, rows = 2 + stream.below(4), 2 + stream.below(3)
    first_column, first_row = stream.below(columns), stream.below(rows)
    # A wide view may show where the cabinets end.
    roof = (2 * rows - first_row - 0.5) * down if stream.chance(0.5) else (rows - first_row - 0.5) * down
    site.slab(
        site.paint(2, "plaster", "concrete", "tiles", scale=3),
        (-3 * right, -3 * top, -9),
        (3 * right, 4 * top + roof, -8),
    )
    site.slab(site.material("rubber"), (-2 * right, -2 * top, -8), (2 * right, roof - 0.1, -0.3))
    door_width, door_height = columns * across, rows * down
    for door in range(-math.ceil(right / door_width) - 1, math.ceil(right / door_width) + 2):
        left = door * door_width - (first_column + 0.5) * across
        site.tube(
            site.material("galvanised"),
            [(left + 2, roof, -4), (left + 2, 4 * top + roof, -4)],
            0.4,
            copies=3,
            every=(1.1, 0, 0),
        )
        for level in range(math.ceil((roof + top) / door_height) + 1):
            with site.at((left + door_width / 2, roof - (level + 0.5) * door_height, 0)):
                if site.sees((0, 0, 0), door_width):
                    _cabinet_door(site, paint, door_width, door_height)

    for x, y, _ in site.spots(across, down):
        if y > roof - 1:
            continue
        if one := site.next_instrument("panel", (x, y, 0), stream.pick((1.0, 1.0, 1.0, 0.8))):
            with site.mounting(one, (x, y + 0.2, min(one.depth, stream.uniform(0.06, 0.4)))):
                site.add_tag((0, -one.half_height - 0.42, -0.02), 1.8)
            if site.wants_look_alike(0.3):
                add_look_alike(site, look_alikes.ON_A_PANEL, (x, y + 0.2, 0), 1.1)
        elif site.wants_look_alike(0.14):
            add_look_alike(site, look_alikes.ON_A_PANEL, (x, y, 0), stream.uniform(0.8, 1.15))
        else:
            with site.at((x, y, 0)):
                _controls(site, paint)


def _cabinet_door(site: Site, paint: Material, width: float, height: float) -> None:
    site.box(paint, (width - 0.12, height - 0.12, 0.5), (0, 0, -0.25), rounding=0.07)
    hardware.screws(site, width / 2 - 0.3, height / 2 - 0.3, 0, 0.1)
    site.cylinder(
        site.material("steel"),
        0.12,
        0.9,
        (-width / 2, -0.3 * height, 0.05),
        turn=UPRIGHT,
        copies=2,
        every=(0, 0.6 * height, 0),
        sides=10,
    )
    site.box(site.material("black_plastic"), (0.28, 1.3, 0.4), (width / 2 - 0.3, 0, 0.05), rounding=0.08)


def _controls(site: Site, paint: Material) -> None:
    """Fill one cell of a panel with something that is not an instrument, or leave it bare."""
    stream = site.stream
    kind = stream.weighted(
        {"buttons": 5, "lamps": 2, "switch": 3, "toggles": 1.5, "louvres": 1, "notice": 1.5, "bare": 3}
    )
    if kind == "buttons":
        for x in (-0.7, 0.7):
            hardware.push_button(site, (x, -0.2, 0), 0.36)
            hardware.word_label(site, (x, 0.55, 0), 1.1)
    elif kind == "lamps":
        for number in range(6):
            hardware.push_button(site, (0.85 * (number % 3 - 1), 0.9 * (number // 3) - 0.6, 0), 0.24)
        hardware.word_label(site, (0, 1.05, 0), 1.4)
    elif kind == "switch":
        hardware.rotary_switch(site, (0, -0.2, 0))
        hardware.word_label(site, (0, 0.85, 0), 1.3)
    elif kind == "toggles":
        hardware.toggles(site, (0, -0.2, 0), 3 + stream.below(2))
        hardware.word_label(site, (0, 0.6, 0), 1.4)
    elif kind == "louvres":
        hardware.louvres(site, paint, (0, 0, 0), 2.2, 4 + stream.below(4))
    elif kind == "notice":
        hardware.notice(site, (0, 0, 0), 2.1)


def dashboard(site: Site) -> None:
    """Build the instrument panel of a car, a boat or an aircraft, under a hood and behind a wheel."""
    stream = site.stream
    rows = 1 if site.instruments <= 4 else 2
    columns = math.ceil(site.instruments / rows)
    pitch = stream.uniform(2.45, 2.8)
    # The first instrument is at the origin, in about the middle of its row.
    middle = (0.5 * pitch * ((columns + 1) % 2), -0.5 * pitch * (rows - 1))
    half_width, half_height = columns * pitch / 2 + 0.5, rows * pitch / 2 + 0.45
    right, top = site.reach
    trim = site.paint(1, "dashboard_trim", "dashboard_trim", "leather")
    board = site.paint(2, "black_plastic", "black_plastic", "dashboard_trim", "dashboard_trim", "wood", "brushed_panel")
    cells = [
        (middle[0] + (column - (columns - 1) / 2) * pitch, -row * pitch)
        for row in range(rows)
        for column in range(columns)
    ]
    for x, y in sorted(cells, key=lambda cell: math.hypot(*cell)):
        size = 1.0 if rows > 1 or abs(x - middle[0]) < pitch else stream.uniform(0.6, 0.85)
        if one := site.next_instrument("panel", (x, y, 0), size):
            with site.mounting(one, (x, y, 0.08)):
                hardware.screws(site, 0.95 * one.half_width, 0.95 * one.half_height, -0.07, 0.07 * (rows - 1) + 0.01)
        if site.wants_look_alike(0.4):
            add_look_alike(
                site, (look_alikes.fan, look_alikes.digital_display, look_alikes.loudspeaker), (x, y, 0), size
            )

    with site.at((*middle, 0)):
        site.box(board, (2 * half_width, 2 * half_height, 0.4), (0, 0, -0.2))
        hood = [
            (-half_width, -half_height),
            (-half_width, half_height),
            (half_width, half_height),
            (half_width, -half_height),
        ]
        line = [(x, y, 0.0, 0.42) for x, y in hood]
        site.add("tube", trim, (1, 1, stream.uniform(1.5, 3)), line=line, rounding=1.6, sides=16)
        ledge = half_height + stream.uniform(-0.3, 0.3)
        site.slab(trim, (-2 * right, -3 * top, -14), (2 * right, ledge - 0.9, -0.12), rounding=0.1)
        site.add("cylinder", trim, (9, 2.2, 4 * right), (0, ledge - 0.9, -4.62), turn=ACROSS, sides=32)
        for lamp in range(2 * columns):
            at = (0.5 * pitch * (lamp + 0.5) - columns * pitch / 2, 0.22 - half_height, 0)
            site.box(site.any_of("lit_lamp", "signal_plastic", "gunmetal"), (0.3, 0.16, 0.05), at, rounding=0.02)
        site.box(site.any_of("lcd", "led"), (1.5, 0.5, 0.1), (0, -half_height - 0.55, -0.08))
        for side in (-1, 1):
            _beside_the_dials(site, trim, (side * (half_width + 2.2), 0, -0.1))
            _beside_the_dials(site, trim, (side * (half_width + 5.6), -1.2, -0.1))
            hardware.toggles(site, (side * 0.6 * half_width, -half_height - 0.8, -0.1), 3)
        if stream.chance(0.65) and site.eye[2] > 8:
            _steering_wheel(site, half_height)


def _beside_the_dials(site: Site, trim: Material, at: Point) -> None:
    if site.wants_look_alike():
        add_look_alike(site, (look_alikes.fan, look_alikes.large_knob, look_alikes.loudspeaker), at, 1.0)
    else:
        hardware.louvres(site, trim, at, 2.4, 5)
    for button in (-1, 0, 1):
        hardware.push_button(site, (at[0] + 0.8 * button, at[1] - 1.8, at[2]), 0.3)


def _steering_wheel(site: Site, half_height: float) -> None:
    """Add a wheel through whose upper half the driver sees the dials."""
    radius = 2 * half_height + site.stream.uniform(1.2, 2.6)
    leather = site.material("leather")
    with site.at((0, -half_height - 1.9, 2.8), (-12, 0, site.stream.uniform(-18, 18))):
        site.torus(leather, radius + 0.8, 0.72, sides=64)
        site.ball(site.material("dashboard_trim"), (3.6, 2.8, 1.6), sides=28)
        site.box(site.any_of("steel", "black_plastic"), (2 * radius + 0.5, 0.8, 0.3), (0, -0.2, -0.1), rounding=0.12)
        site.cylinder(site.material("chrome"), 0.4, 0.1, (0, 0, 0.78))
        site.cylinder(site.material("black_plastic"), 0.9, 3, (0, -0.3, -1.6))


def meter_cupboard(site: Site) -> None:
    """Build a board of meters in a niche, with their cables, pipes and fuses."""
    stream = site.stream
    across, down = stream.uniform(3.1, 3.9), stream.uniform(4.2, 5)
    right, top = site.reach
    half_width = across * (1 + stream.below(2) + site.instruments // 4 + 0.62)
    half_height = down * (0.7 + (site.instruments > 2) + stream.below(2))
    wall = site.paint(1, "brick", "concrete", "plaster", "siding", scale=2.5)
    site.slab(wall, (-3 * right, -3 * top, -2.4), (3 * right, 3 * top, -1.9))
    site.slab(
        site.paint(2, "wood", "switchgear_paint", "black_plastic", "panelling", scale=2),
        (-half_width, -half_height, -2),
        (half_width, half_height, -1.6),
    )
    frame = site.paint(3, "white_plastic", "switchgear_paint", "wood", scale=2)
    site.box(
        frame,
        (0.3, 2 * half_height, 2.6),
        (-half_width, 0, -0.7),
        copies=2,
        every=(2 * half_width, 0, 0),
        rounding=0.05,
    )
    site.box(
        frame,
        (2 * half_width + 0.3, 0.3, 2.6),
        (0, -half_height, -0.7),
        copies=2,
        every=(0, 2 * half_height, 0),
        rounding=0.05,
    )
    for x, y, _ in site.spots(across, down):
        if abs(x) > half_width - 1.5 or abs(y) > half_height - 2:
            if stream.chance(0.25) and abs(x) > half_width + 1.2:
                hardware.junction_box(site, (x, y, -1.7), 0.8, -2 * top)
        elif one := site.next_instrument("board", (x, y, 0)):
            with site.mounting(one, (x, y, 0)):
                _meter_base(site, one.half_width, one.half_height, one.depth)
            _meter_tails(site, (x, y - 1.6, -1.2), -half_height)
        elif site.wants_look_alike(0.3):
            add_look_alike(
                site, (look_alikes.digital_display, look_alikes.hand_wheel, look_alikes.round_lamp), (x, y, -1.6), 1.15
            )
        elif stream.chance(0.6):
            with site.extra((x, y, -1.3), 1.35):
                hardware.breakers(site, 4 + stream.below(5))
            _meter_tails(site, (x, y - 0.9, -1.3), -half_height)
        else:
            hardware.notice(site, (x, y, -1.58), 2.3)
    for _ in range(stream.below(4)):
        heights = [stream.uniform(-half_height, half_height) for _ in range(2)]
        hardware.cable(site, (-half_width, heights[0], -1.4), (half_width, heights[1], -1.4), 0.09, sag=1.5)


def _meter_base(site: Site, half_width: float, half_height: float, depth: float) -> None:
    body = site.any_of("black_plastic", "switchgear_paint", "white_plastic", "galvanised")
    site.slab(
        body,
        (-half_width - 0.12, -half_height - 1.0, -1.6),
        (half_width + 0.12, half_height + 0.25, -min(depth, 1.3)),
        rounding=0.14,
    )
    site.box(body, (2 * half_width, 0.75, 1.3), (0, -half_height - 0.62, -0.95), rounding=0.08)
    site.add_tag((0, -half_height - 0.62, -0.29), min(1.7, 1.8 * half_width))


def _meter_tails(site: Site, start: Point, down_to: float) -> None:
    x, y, z = start
    if site.stream.chance(0.35):
        bend = site.stream.pick((-1.4, 1.4))
        pipe = [(x, y + 0.5, z), (x, y - 1, z), (x + bend, y - 1, z), (x + bend, down_to, z)]
        site.tube(site.any_of("copper", "galvanised", "yellow_lacquer"), pipe, 0.24, 0.5)
        return
    for offset in (-0.6, -0.2, 0.2, 0.6):
        hardware.cable(site, (x + offset, y + 0.3, z - 0.2), (x + 1.5 * offset + 1, down_to, -1.5), 0.085)
