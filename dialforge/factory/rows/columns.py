"""From a Frame to its row. Labels come from the Spec and the camera."""

import json

from dialforge.config.recipe.keys import Recipe
from dialforge.dataset.schema import Row
from dialforge.engines.frame import Frame
from dialforge.factory.rows.geometry import geometry_columns
from dialforge.factory.rows.severity import View, illum_severity, severity_bucket, view_of
from dialforge.questions.task import PosedQuestion
from dialforge.questions.tasks.read import reading_question
from dialforge.questions.wording import Wording
from dialforge.spec.spec import Spec

_WITHOUT_A_CAMERA = dict.fromkeys(("distance", "focal_mm", "offset_x", "offset_y", "color_temp_k")) | {
    "blur_kind": "box"
}


def sample_row(
    frame: Frame, row_id: str, recipe: Recipe, wording: Wording, question: PosedQuestion | None = None, **extra: object
) -> Row:
    """Return the row of one picture, which asks `question` or else for the reading. Keywords go into its `extra`."""
    spec = frame.spec
    view = view_of(frame)
    light_severity = illum_severity(spec.appearance)
    suffix = "png" if spec.appearance.sensor.jpeg_quality is None else "jpg"
    file_stem = row_id.replace("/", "-")
    fault = frame.verdict.fault
    if fault:
        extra["fault"] = fault
    if spec.style.rule.is_geared and spec.status == "ok":
        extra["carry"] = spec.style.rule.is_at_carry(spec.state)
    if question and question.mistake and spec.status == "ok":
        extra["wrong_answer"] = question.mistake
    row: Row = {
        "id": row_id,
        "image": {"bytes": frame.encode(), "path": f"{file_stem}.{suffix}"},
        "mask": frame.mask_file and {"bytes": frame.mask_file, "path": f"{file_stem}-mask.png"},
        "width": spec.size[0],
        "height": spec.size[1],
        "status": spec.status,
        "readable": not fault,
        "instrument": spec.style.instrument,
        "family": spec.style.family,
        "numerals": spec.style.face.numerals.system.removesuffix("_iv"),
        "engine": recipe.engine,
        "split": recipe.split,
        "condition": recipe.condition,
        "value": spec.state,
        **reading_columns(spec, wording, question),
        **geometry_columns(frame),
        "homography": frame.projection.homography().ravel().tolist(),
        "distortion": frame.projection.distortion and list(frame.projection.distortion),
        "bbox": list(frame.box),
        "appearance": _appearance(frame, view),
        "view_severity": round(view.severity, 4),
        "illum_severity": round(light_severity, 4),
        "state_id": spec.state_id,
        "style_id": spec.style_id,
        "appearance_id": spec.appearance_id,
        "plate_id": spec.plate_id,
        "group_id": spec.group_id,
        "spec": spec.to_json(),
        "extra": json.dumps({**frame.notes, **extra}),
        "view_bucket": severity_bucket(view.severity),
        "illum_bucket": severity_bucket(light_severity),
    }
    return row if spec.status == "ok" else row | _without_reading(spec)


def _without_reading(spec: Spec) -> Row:
    absent = ["value", "interval", "readable"]
    if spec.status == "no_dial":
        absent += ["pointers", "ticks", "homography", "bbox", "numerals"]
        return dict.fromkeys(absent) | {"objects": []}
    return dict.fromkeys(absent)


def reading_columns(spec: Spec, wording: Wording, question: PosedQuestion | None = None) -> Row:
    """Return the columns that bound the reading, and those of a question, which by default asks for it."""
    rule = spec.style.rule
    calibration = rule.calibration
    return {
        "unit": calibration.unit,
        "scale_min": calibration.minimum,
        "scale_max": calibration.maximum,
        "scale_step": calibration.step,
        "rule": spec.style.quantities[0].rule_name,
        "quantity": spec.style.quantities[0].name,
        "period": calibration.period,
        "count_step": calibration.count_step,
        "interval": list(rule.interval(spec.state)),
        **wording.columns(question or reading_question(spec, wording), spec),
    }


def _appearance(frame: Frame, view: View) -> Row:
    look = frame.spec.appearance
    pose = look.pose
    zoom = look.framing.zoom
    columns = {
        "yaw_deg": pose.yaw_deg,
        "pitch_deg": pose.pitch_deg,
        "roll_deg": round(view.roll_deg, 4),
        "tilt_deg": round(view.tilt_deg, 4),
        "distance": round(pose.distance / zoom, 4),
        "focal_mm": round(pose.focal_mm * zoom, 4),
        "offset_x": pose.offset_x,
        "offset_y": pose.offset_y,
        "setting": look.setting.name,
        "lighting": look.light.rig,
        "exposure_ev": look.grade.exposure_ev,
        "color_temp_k": look.grade.color_temp_k,
        "glare": look.light.glare.strength,
        "blur": look.blur.amount,
        "blur_kind": "defocus" if look.blur.motion_deg is None else "motion",
        "noise": look.sensor.noise,
        "jpeg_quality": look.sensor.jpeg_quality,
        "occlusion": frame.occlusion,
        "mirrored": look.is_mirrored,
    }
    return columns | _WITHOUT_A_CAMERA if look.flat else columns
