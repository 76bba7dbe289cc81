"""Labels against pixels, for every indicator of the families with layouts. Each is measured alone, in pure red."""

import os
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from dialforge.config.catalog.catalog import load_catalog
from dialforge.spec.appearance import Blur, Grade, Sensor
from dialforge.spec.material import Material
from support import measure
from support.helpers import row_of, sampler

pytestmark = pytest.mark.slow

RED = Material((0.5, 0, 0), unlit=True)
GREY = Material((0.1, 0.1, 0.1), roughness=0.8)
ALL = [name for name, family in load_catalog().sections.families.items() if family.layouts]
# Each takes a bake, so ALL_FAMILIES=1 asks for the others, and ALL_VIEWS=1 for path-traced frames.
FAMILIES = ALL if os.environ.get("ALL_FAMILIES") else ["water_meter", "liquid_thermometer"]
ENGINES = ["plates", "cycles"] if os.environ.get("ALL_VIEWS") else ["plates"]


@cache
def draw_of(family):
    pose = {"yaw_deg": 30, "pitch_deg": 15, "roll_deg": 5, "distance": 1.2}
    return sampler("gauge_clean", families=family, continuous=True, appearance=pose, plates__limit=1, cycles__samples=2)


def in_grey(spec):
    """Return the Spec under white light, with nothing coloured around its face."""
    look = spec.appearance
    housing = replace(spec.style.housing, bezel_material=GREY, body_material=GREY, fittings=(), glass=None)
    light = replace(look.light, hdri="studio.exr", lamps=tuple(replace(one, kelvin=6500.0) for one in look.light.lamps))
    setting = replace(look.setting, parts=(), is_open=False)
    look = replace(look, setting=setting, light=light, grade=Grade(), blur=Blur(), sensor=Sensor())
    return replace(spec, style=replace(spec.style, housing=housing), appearance=look)


def alone(spec, pointer):
    """Return the Spec with this one pointer, on a bare face."""
    style = spec.style
    face = replace(style.face, ground=(0.02,) * 3, major=replace(style.face.major, shape="none"))
    face = replace(face, legends=(), labels=(), screws=(), ornaments=(), grain=None)
    layout = tuple(replace(one, dials=tuple(replace(dial, hub=0.0) for dial in one.dials)) for one in style.layout)
    return replace(spec, style=replace(style, face=face, layout=layout, pointers=(replace(pointer, material=RED),)))


def errors_of(row):
    """Return how far the one pointer's axis and its tip are from their labels, in degrees and pixels."""
    (label,) = row["objects"][0]["pointers"]
    pivot, tip = (measure.to_dial(row, label[key]) for key in ("pivot", "tip"))
    angle, found_tip = measure.find_indicator(row, measure.colourfulness(measure.linear_pixels(row), 0), pivot, tip)
    turn = 0 if label["angle_deg"] is None else measure.turn_between(angle, label["angle_deg"])
    return turn, np.linalg.norm(found_tip - label["tip"])


@pytest.mark.parametrize("engine_name", ENGINES)
@pytest.mark.parametrize("family", FAMILIES)
def test_every_indicator_is_where_its_label_says(family, engine_name):
    draw = draw_of(family)
    specs = [in_grey(spec) for spec in map(draw.spec, range(12)) if spec.style.pointers]
    if engine_name == "cycles":
        # With fewer samples, noise turns the outline of a register's pointer, which is 15 pixels long.
        specs = [replace(specs[0], samples=8 if specs[0].style.layout[0].rule_name == "register" else 2)]
    rows = [row_of(alone(spec, pointer), draw, 0, engine_name) for spec in specs for pointer in spec.style.pointers]
    turn, miss = np.max([errors_of(row) for row in rows], axis=0)
    print(f"\n{engine_name}, {family}: {len(rows)} indicators, at worst {turn:.2f} degrees and {miss:.2f} px")
    assert turn <= 0.5 and miss <= 1


def test_a_level_is_where_its_value_lies_among_the_ticks():
    draw = draw_of("liquid_thermometer")
    for index in range(12):
        row = row_of(in_grey(draw.spec(index)), draw)
        (column,) = row["pointers"]
        assert column["angle_deg"] is None and {tick["angle_deg"] for tick in row["ticks"]} == {None}
        heights = [measure.to_dial(row, tick["point"])[1] for tick in row["ticks"]]
        x, _ = measure.to_dial(row, column["tip"])
        level = measure.to_pixels(row, [x, np.interp(row["value"], [tick["value"] for tick in row["ticks"]], heights)])
        assert np.linalg.norm(level - column["tip"]) <= 1


def straightened(row, window):
    """Return the middle of a drum's window, 40 pixels high, with its digits bright."""
    to_picture = cv2.getPerspectiveTransform(np.float32([(0, 0), (30, 0), (30, 40), (0, 40)]), np.float32(window) - 0.5)
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    grey = cv2.warpPerspective(measure.linear_pixels(row)[..., 1], to_picture, (30, 40), flags=flags)[:, 3:-3]
    return np.abs(grey - np.median(grey))


def test_a_drum_shows_its_digit_and_rolls_as_far_as_its_label_says():
    draw = draw_of("water_meter")
    spec = next(spec for spec in map(in_grey, map(draw.spec, range(40))) if not spec.style.pointers)

    def last_drum(state):
        row = row_of(replace(spec, state=state), draw)
        dial = row["objects"][0]["dials"][0]
        assert dial["shown"] == pytest.approx(state % 0.01)
        return straightened(row, dial["window"])

    at_rest = [last_drum(digit / 1000) for digit in range(10)]
    assert [
        np.argmin([np.abs(last_drum(77.77 + digit / 1000) - one).sum() for one in at_rest]) for digit in (2, 7)
    ] == [2, 7]
    # A digit's pitch is 0.81 of the window's height, so a quarter of a roll lifts it by 8.1 of these pixels.
    rolled = last_drum(0.00325)
    shifts = [np.abs(rolled[8:24] - at_rest[3][8 + shift : 24 + shift]).sum() for shift in range(14)]
    assert np.argmin(shifts) == 8


def test_a_row_has_the_asked_dials_in_its_columns_and_all_in_objects():
    draw = draw_of("water_meter")
    row = row_of(next(spec for spec in map(in_grey, map(draw.spec, range(9))) if spec.style.pointers), draw)
    (meter,) = row["objects"]
    finest_ticks = [tick for tick in meter["ticks"] if tick["dial"] == 0]
    assert all(tick.items() <= own.items() for tick, own in zip(row["ticks"], finest_ticks, strict=True))
    finest = next(pointer for pointer in meter["pointers"] if pointer["dial"] == 0)
    assert row["pointers"][-1].items() <= finest.items()
    assert meter["quantities"][0]["value"] == row["value"] and row["readable"]


def test_a_meter_with_one_dial_out_of_the_picture_is_not_readable():
    draw = draw_of("water_meter")
    spec = in_grey(draw.spec(0))
    (quantity,) = spec.style.layout
    dials = (*quantity.dials[:-1], replace(quantity.dials[-1], centre=(-1.1, 0.4)))
    row = row_of(replace(spec, style=replace(spec.style, layout=(replace(quantity, dials=dials),))), draw)
    assert not row["readable"] and "drum hidden" in row["extra"]
