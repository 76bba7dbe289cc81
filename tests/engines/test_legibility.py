from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from dialforge.common.errors import InputError
from dialforge.engines.legibility.verdict import judge
from dialforge.engines.traced.traced_engine import develop
from dialforge.factory.rows.attempts import readable_frames
from dialforge.factory.rows.row_source import RowSource
from dialforge.sampling.row_plan import RowPlan
from dialforge.spec.appearance import Blur, Grade, Lens, Obstacle, Sensor
from dialforge.spec.material import Material
from dialforge.spec.style import Part
from support.helpers import engine, load, sampler

pytestmark = pytest.mark.slow

BOTH = pytest.mark.parametrize("recipe", ["clock_clean", "gauge_clean"])


def easy(recipe, index=0):
    return sampler(recipe, size=192, plates__limit=1, families="wall" if "clock" in recipe else "pressure").spec(index)


def verdict(spec, **look):
    return engine("plates").render(replace(spec, appearance=replace(spec.appearance, **look))).verdict


@BOTH
def test_clean_pictures_pass(recipe):
    assert sum(verdict(easy(recipe, index)).fault is not None for index in range(60)) <= 2


@BOTH
def test_darkness_fails(recipe):
    found = verdict(easy(recipe), grade=Grade(exposure_ev=-8), sensor=Sensor(noise=0.4))
    assert "darkness" in found.fault and max(found.visibilities) < 0.5


@BOTH
def test_heavy_blur_fails(recipe):
    assert all("blur" in verdict(easy(recipe, index), blur=Blur(4.0)).fault for index in range(10))


@BOTH
def test_glare_that_covers_a_pointer_fails(recipe):
    spec = easy(recipe)
    frame = engine("plates").light(spec)
    x, y = frame.pointers.pixel.T
    frame.radiance[y.min() : y.max(), x.min() : x.max()] += 4
    found = judge(spec, frame, develop(spec, frame))
    assert "glare" in found.fault and min(found.visibilities) < 0.2


def test_a_washed_out_unit_fails_though_the_needle_shows():
    spec = replace(easy("gauge_clean"), state=np.median(easy("gauge_clean").style.scale.readings()))
    frame = engine("plates").light(spec)
    (unit,) = (patch for patch in frame.artwork.patches if patch.kind == "unit")
    x, y = frame.camera.project_face(np.array([unit.x, unit.y])).astype(int)
    frame.radiance[y - 10 : y + 10, x - 18 : x + 18] = spec.style.face.ground
    assert judge(spec, frame, develop(spec, frame)).fault.startswith("unit")


def test_a_faint_needle_fails_only_beside_a_bold_set_point():
    spec = easy("gauge_clean")
    face = replace(spec.style.face, ground=(0.8,) * 3, ink=(0.01,) * 3, bands=())
    grey = replace(spec.style.pointers[0], material=Material((0.35,) * 3, unlit=True), width=0.08)
    decoy = replace(grey, role="decoy", material=Material((0.0,) * 3, unlit=True), height=0.008)
    spec = replace(spec, state=spec.style.scale.readings()[2])
    for pointers, fault in (((grey,), None), ((decoy, grey), "needle outshone by the set point")):
        assert verdict(replace(spec, style=replace(spec.style, face=face, pointers=pointers))).fault == fault


@BOTH
def test_a_dial_that_is_too_far_fails(recipe):
    spec = easy(recipe)
    assert verdict(spec, pose=replace(spec.appearance.pose, distance=10)).fault


@pytest.mark.parametrize("engine_name", ["plates", "cycles"])
def test_a_deep_bezel_hides_the_near_side_only(engine_name):
    spec = easy("clock_clean")
    housing = replace(spec.style.housing, bezel_height=0.4, profile=((0, 0), (0, 1), (1, 1), (1, -0.1)), smooth=False)
    look = replace(spec.appearance, pose=replace(spec.appearance.pose, yaw_deg=55))
    spec = replace(spec, style=replace(spec.style, housing=housing), appearance=look)
    near, far = (engine(engine_name).render(replace(spec, state=time)).verdict for time in (15, 45))
    assert near.fault == "minute hand hidden" and near.visibilities[1] < 0.7
    assert far.visibilities[1] > 0.9


def test_a_solid_in_front_hides_the_pointer_in_the_picture_too():
    spec = easy("clock_clean")
    board = Part("box", (1.2, 3.0, 0.05), (0.75, 0.0, 0.3), (0.0, 0.0, 0.0), Material((0.1, 0.3, 0.1)))
    look = replace(spec.appearance, setting=replace(spec.appearance.setting, parts=(board,)))
    first, second = (engine("plates").light(replace(spec, state=time, appearance=look)) for time in (130, 200))
    assert (first.radiance[:, 125:] == second.radiance[:, 125:]).all()
    assert verdict(replace(spec, state=195), setting=look.setting).fault == "hour hand hidden"


def test_an_obstacle_is_measured_and_fails_only_the_pointer_under_it():
    spec, bar = easy("clock_clean"), Obstacle("bar", 0.65, 90, 0.5, (0.1, 0.1, 0.1), 0.002, 0)
    look = replace(spec.appearance, obstacles=(bar,))
    under, clear = (engine("plates").render(replace(spec, state=time, appearance=look)) for time in (45, 15))
    assert under.verdict.fault == "minute hand hidden" and clear.verdict.visibilities[1] == 1
    # The part of a unit circle between the lines at 0.4 and 0.9.
    assert clear.occlusion == pytest.approx(0.233, abs=0.03)


def test_a_crop_hides_the_pointer_that_it_cuts():
    spec, lens = easy("clock_clean"), Lens(crop=(0.25, 0))
    assert verdict(replace(spec, state=15), lens=lens).fault == "minute hand hidden"
    kept = engine("plates").render(replace(spec, state=45, appearance=replace(spec.appearance, lens=lens)))
    left, _, right, _ = kept.box
    assert kept.verdict.visibilities[1] == 1 and (right - 192) / (right - left) == pytest.approx(0.25, abs=0.01)


def test_a_mirrored_clock_needs_numerals():
    spec = easy("clock_clean")
    for system, fault in (("arabic", None), ("none", "mirrored, with no numerals")):
        face = replace(spec.style.face, numerals=replace(spec.style.face.numerals, system=system))
        assert verdict(replace(spec, style=replace(spec.style, face=face)), lens=Lens(mirrored=True)).fault == fault


def test_overlapping_hands_are_never_a_reason():
    for index in range(30):
        spec = easy("clock_clean", index)
        if verdict(replace(spec, state=130)).fault is None:
            for time in (0, 65, 131, 327, 393, 589):
                assert verdict(replace(spec, state=time), second_hand_deg=time % 60 * 6.0).fault is None


def test_an_unreadable_row_is_drawn_again_and_a_hopeless_one_says_why():
    def dark_until(last):
        def draw(index, attempt):
            spec = easy("gauge_clean", index)
            return (replace(spec, appearance=replace(spec.appearance, grade=Grade(-9.0 * (attempt < last)))),)

        plan = RowPlan(*load("gauge_clean"))
        plan.specs = draw
        return plan

    faults = Counter()
    ((_, (sample,)),) = readable_frames([0], dark_until(3), engine("plates"), faults)
    assert (sample.notes["attempt"], faults.total()) == (3, 3)
    with pytest.raises(InputError, match=r"Row 0 could not be read in any of \d+ attempts.*darkness"):
        list(readable_frames([0], dark_until(99), engine("plates"), faults))


def test_a_tip_just_beyond_the_frame_fails():
    spec = replace(easy("clock_clean"), state=15)

    def cropped(share):
        frame = engine("plates").render(replace(spec, appearance=replace(spec.appearance, lens=Lens(crop=(share, 0)))))
        (minute_hand,) = (one for one in spec.indicators if one.pointer.role == "minute")
        _, (tip_x, _) = frame.projection.pivot_and_tip(minute_hand)
        return tip_x - spec.size[0], frame.verdict.fault

    outcomes = [cropped(share) for share in np.arange(0.02, 0.25, 0.002)]
    assert {fault for beyond, fault in outcomes if beyond > 0.75} == {"minute hand hidden"}
    assert None in {fault for beyond, fault in outcomes if beyond < 0}


def test_dials_that_are_too_far_to_read_are_kept_and_say_so():
    keys = {"appearance__distance": [6, 8], "size": 96, "plates__limit": 1, "cycles__samples": 1}
    (row,) = RowSource(*load("gauge_wild", **keys)).render_rows([0], engine("plates"))
    assert (row["status"], row["readable"]) == ("ok", False)
    assert row["objects"][0]["quantities"][0]["value"] == row["value"]
