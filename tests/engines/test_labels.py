"""Labels against pixels. Only colours and light are changed here, so that each pointer can be told from the rest."""

import os
from dataclasses import replace

import numpy as np
import pytest

from dialforge.config.catalog.catalog import load_catalog
from dialforge.spec.appearance import Blur, Grade, Sensor
from dialforge.spec.material import Material
from dialforge.spec.spec import Spec
from dialforge.spec.style import Hub
from support import measure
from support.helpers import row_of, sampler

pytestmark = pytest.mark.slow

RED, GREEN, BLUE = range(3)
CHANNELS = {"needle": RED, "minute": RED, "hour": GREEN, "second": BLUE}
GREY = Material((0.1, 0.1, 0.1), roughness=0.8)
# Recipe, family, size, yaw, pitch and roll. Two are tilted by the full 60 degrees.
VIEWS = {
    "clock at 60": ("clock_clean", "wall", [448, 448], 60, 0, 15),
    "gauge at 60": ("gauge_clean", "pressure", [448, 448], -45, 45, -20),
    "wide half circle": ("gauge_clean", "half_circle", [480, 360], 25, -30, 5),
    "tall clock": ("clock_clean", "wall", [360, 448], 0, 0, 0),
    "through a lens": ("gauge_clean", "half_circle", [480, 360], 25, -30, 5),
}
LENS = {"skew": 1, "distortion": [-0.2, 0.1], "mirrored": 0.5, "crop": 0.3}
# Each takes a bake, so ALL_FAMILIES=1 asks for them.
FAMILIES = {
    name: (f"{family.instrument}_clean", name, [448, 448], 30, 15, 5)
    for name, family in load_catalog().sections.families.items()
    if os.environ.get("ALL_FAMILIES") and not family.layouts
}
# On an ornate pointer, or a lit one at 60 degrees, the measurement itself strays by as much as the limits allow.
MEASURED_ALONE = {*FAMILIES, "clock at 60", "gauge at 60"}


def marked_row(engine_name, view, index):
    recipe, family, size, yaw, pitch, roll = (VIEWS | FAMILIES)[view]
    pose = {
        "yaw_deg": yaw,
        "pitch_deg": pitch,
        "roll_deg": [roll - 2, roll + 2],
        "offset_x": [0.2, 0.8],
        "focal_mm": [35, 50],
    } | (LENS if view == "through a lens" else {})
    draw = sampler(recipe, families=family, size=size, appearance=pose, plates__limit=1, engine=engine_name)
    spec = draw.spec(index)
    style, look = spec.style, spec.appearance
    housing = replace(style.housing, bezel_material=GREY, body_material=GREY, fittings=(), backing=None)
    face = replace(style.face, ground=(0.02,) * 3, ink=(0.5,) * 3, bands=(), legends=(), screws=())
    face = replace(face, ornaments=(), labels=(), grain=None, other=None, raised=0, numeral_inks=None)
    # Cycles' denoiser tints a bright mark with the colour of a hand that ends on it.
    face = replace(face, minor=replace(face.minor, color=face.ground))
    pointers = tuple(
        replace(one, material=Material(tuple(0.5 * np.eye(3)[CHANNELS[one.role]]), roughness=0.8))
        for one in style.pointers
        if one.role in CHANNELS
    )
    if view in MEASURED_ALONE:
        # Alone, unlit and uncapped: whatever shades or covers part of an ornate pointer pulls the fitted line aside.
        alone = pointers[index % len(pointers)]
        pointers = (replace(alone, material=replace(alone.material, unlit=True)),)
        style = replace(style, hub=replace(style.hub, radius=0))
    style = replace(style, housing=housing, face=face, pointers=pointers, hub=Hub(style.hub.radius, GREY), liquid=None)
    setting = replace(
        look.setting, is_open=False, parts=tuple(replace(part, material=GREY) for part in look.setting.parts)
    )
    lamps = tuple(replace(lamp, kelvin=6500.0) for lamp in look.light.lamps)
    light = replace(look.light, hdri="studio.exr", ambient=0.05, lamps=lamps)
    look = replace(look, setting=setting, light=light, grade=Grade(), blur=Blur(), sensor=Sensor())
    spec = replace(spec, style=style, appearance=look)
    return row_of(spec, draw, index)


def stands_clear(pointer, row):
    """Wholly in sight, and crossed by no other pointer or its tail."""
    gaps = [
        measure.turn_between(pointer["angle_deg"], other["angle_deg"])
        for other in row["pointers"]
        if other is not pointer
    ]
    x, y = pointer["tip"]
    is_in_frame = 0 < x < row["width"] and 0 < y < row["height"]
    return is_in_frame and pointer["visibility"] == 1 and all(30 < gap < 150 for gap in gaps)


def pointer_errors(row, is_ornate=False):
    picture = measure.linear_pixels(row)
    for pointer in row["pointers"]:
        if stands_clear(pointer, row):
            angle, tip = measure.find_pointer(row, measure.colourfulness(picture, CHANNELS[pointer["role"]]), is_ornate)
            pivot, end = (measure.to_dial(row, pointer[key]) for key in ("pivot", "tip"))
            from_ends = np.degrees(np.arctan2(*(end - pivot)))
            turn = max(measure.turn_between(angle, pointer["angle_deg"]), measure.turn_between(angle, from_ends))
            yield turn, np.linalg.norm(tip - pointer["tip"])


# A path-traced frame takes a quarter of a minute, so ALL_VIEWS=1 asks for the rest of them.
TRACED = list(VIEWS | FAMILIES) if os.environ.get("ALL_VIEWS") else ["clock at 60"]


@pytest.mark.parametrize(
    ("engine_name", "wanted", "view"),
    [*(("plates", 40, one) for one in VIEWS | FAMILIES), *(("cycles", 2, one) for one in TRACED)],
)
def test_pointers_and_marks_are_where_their_labels_say(engine_name, wanted, view):
    errors, rows = [], []
    for index in range(200):
        # The plates engine finds the rows worth measuring, since a path-traced frame takes seconds.
        row = marked_row("plates", view, index)
        if any(stands_clear(pointer, row) for pointer in row["pointers"]):
            rows.append(row if engine_name == "plates" else marked_row(engine_name, view, index))
            errors += pointer_errors(rows[-1], view in MEASURED_ALONE)
        if len(errors) >= wanted:
            break
    turn, miss = np.max(errors, axis=0)
    print(f"\n{engine_name}, {view}: {len(errors)} pointers, at worst {turn:.2f} degrees and {miss:.2f} px")
    assert len(errors) >= wanted
    assert turn <= 0.5 and miss <= 1.0

    # The angles above were read through the homography, so it must in turn agree with the printed marks.
    for row in rows[:10]:
        brightness = measure.linear_pixels(row).min(axis=2)
        main = [tick for tick in row["ticks"] if (tick["labelled"] if row["unit"] else tick["value"] % 60 == 0)]
        # The search must reach past both edges of a mark, and a station clock's are broad.
        reach = max(0.035, 0.8 * Spec.from_json(row["spec"]).style.face.major.width)
        found = [(measure.find_mark_angle(row, brightness, tick["point"], reach), tick["angle_deg"]) for tick in main]
        assert np.median([measure.turn_between(*pair) for pair in found]) <= 0.2


def test_the_measure_notices_a_small_error():
    rows = (marked_row("plates", "wide half circle", index) for index in range(20))
    row = next(row for row in rows if stands_clear(row["pointers"][0], row))
    needle = row["pointers"][0]
    needle["angle_deg"] += 1
    needle["tip"] = np.add(needle["tip"], 1.5)
    ((turn, miss),) = pointer_errors(row)
    assert turn > 0.5 and miss > 1
