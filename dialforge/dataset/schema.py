"""The columns of a dataset. They are a public contract: add to them, but never rename or retype one."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from dialforge.sampling.pairs import ROLES

FORMAT_VERSION = 1
Row = dict[str, Any]

_TEXT = pa.string()
_NUMBER = pa.float64()
_NUMBERS = pa.list_(pa.float64())
IMAGE = pa.struct([("bytes", pa.binary()), ("path", _TEXT)])
_POINTER_FIELDS = [
    ("role", _TEXT),
    ("angle_deg", _NUMBER),
    ("pivot", _NUMBERS),
    ("tip", _NUMBERS),
    ("visibility", _NUMBER),
]
_TICK_FIELDS = [("value", _NUMBER), ("angle_deg", _NUMBER), ("point", _NUMBERS), ("labelled", pa.bool_())]
_QUANTITY = pa.struct(
    [
        *((name, _TEXT) for name in ("name", "rule", "unit")),
        *((name, _NUMBER) for name in ("value", "scale_min", "scale_max")),
        *((name, pa.bool_()) for name in ("readable", "asked")),
    ]
)
_DIAL = pa.struct(
    [
        ("quantity", pa.int32()),
        ("path", _TEXT),
        ("shown", _NUMBER),
        ("centre", _NUMBERS),
        ("window", pa.list_(_NUMBERS)),
    ]
)
_PRINTED_TEXT = pa.struct(
    [
        *((name, _TEXT) for name in ("text", "role")),
        ("dial", pa.int32()),
        ("value", _NUMBER),
        ("quad", pa.list_(_NUMBERS)),
        ("visibility", _NUMBER),
        ("legible", pa.bool_()),
    ]
)
_OBJECT_POINTER = pa.struct(
    [("dial", pa.int32()), *_POINTER_FIELDS, ("pivot_hidden", pa.bool_()), ("tip_hidden", pa.bool_())]
)
_OBJECT_TICK = pa.struct([("dial", pa.int32()), *_TICK_FIELDS, ("hidden", pa.bool_())])
_OBJECT = pa.struct(
    [
        ("instrument", _TEXT),
        ("family", _TEXT),
        ("bbox", _NUMBERS),
        ("asked", pa.bool_()),
        ("quantities", pa.list_(_QUANTITY)),
        ("dials", pa.list_(_DIAL)),
        ("pointers", pa.list_(_OBJECT_POINTER)),
        ("ticks", pa.list_(_OBJECT_TICK)),
        ("texts", pa.list_(_PRINTED_TEXT)),
        ("visibility", _NUMBER),
        ("tag", _TEXT),
    ]
)
APPEARANCE = pa.struct(
    [
        *((name, _NUMBER) for name in ("yaw_deg", "pitch_deg", "roll_deg", "tilt_deg")),
        *((name, _NUMBER) for name in ("distance", "focal_mm", "offset_x", "offset_y")),
        ("setting", _TEXT),
        ("lighting", _TEXT),
        *((name, _NUMBER) for name in ("exposure_ev", "color_temp_k", "glare", "blur")),
        ("blur_kind", _TEXT),
        ("noise", _NUMBER),
        ("jpeg_quality", pa.int32()),
        ("occlusion", _NUMBER),
        ("mirrored", pa.bool_()),
    ]
)

IMAGE_COLUMNS = ("image", "mask")  # a pair has them beside its members, as in `anchor_image`
VALIDATION_SPLITS = ("validation", "val", "valid", "dev")
HELD_OUT_SPLITS = (*VALIDATION_SPLITS, "test", "probe")

# The first release lacked these. An older shard gives nulls to a reader that asks for one by name.
LATER_FIELDS = {
    "hidden": pa.struct([(name, pa.list_(pa.bool_())) for name in ("pivots", "tips", "ticks")]),
    "readable": pa.bool_(),
    "numerals": _TEXT,
    **dict.fromkeys(("task", "language", "steps_request", "decline_request", "rule", "quantity"), _TEXT),
    **dict.fromkeys(("period", "count_step"), _NUMBER),
    "objects": pa.list_(_OBJECT),
    "mask": IMAGE,
}
SAMPLE_FIELDS = [
    ("id", _TEXT),
    ("image", IMAGE),
    ("width", pa.int32()),
    ("height", pa.int32()),
    *((name, _TEXT) for name in ("prompt", "status", "instrument", "family", "engine", "split", "condition")),
    ("value", _NUMBER),
    ("answer", _TEXT),
    ("unit", _TEXT),
    *((name, _NUMBER) for name in ("scale_min", "scale_max", "scale_step")),
    ("interval", _NUMBERS),
    ("pointers", pa.list_(pa.struct(_POINTER_FIELDS))),
    ("ticks", pa.list_(pa.struct(_TICK_FIELDS))),
    *((name, _NUMBERS) for name in ("homography", "distortion", "bbox")),
    ("appearance", APPEARANCE),
    ("view_severity", _NUMBER),
    ("illum_severity", _NUMBER),
    *((name, _TEXT) for name in ("state_id", "style_id", "appearance_id", "plate_id", "group_id")),
    *((name, _TEXT) for name in ("rationale", "spec", "extra", "view_bucket", "illum_bucket")),
    *LATER_FIELDS.items(),
]


def _with_image_features(fields: list[tuple[str, Any]]) -> Any:
    """Return a schema whose image columns Hugging Face `datasets` decodes."""
    features = {name: {"_type": "Image"} for name, column_type in fields if column_type == IMAGE}
    return pa.schema(fields, metadata={"huggingface": json.dumps({"info": {"features": features}})})


def is_image_column(name: str) -> bool:
    """Return whether a column holds pictures or masks, either a sample's own or those of a member of a pair."""
    return name.rpartition("_")[2] in IMAGE_COLUMNS


def sweep_schema(sweep: Mapping[str, Sequence[float | str]]) -> Any:
    """Return the Arrow schema of a sweep over these factors, which are given with their levels."""
    levels = pa.struct(
        [(factor, _TEXT if isinstance(first, str) else _NUMBER) for factor, (first, *_) in sweep.items()]
    )
    return _with_image_features([*SAMPLE_FIELDS, ("series_id", _TEXT), ("levels", levels)])


def schema_of(kind: str) -> Any:
    """Return the Arrow schema of a kind of dataset, such as "sample", "swap" or "triplet"."""
    if kind not in ROLES:
        preference = [("chosen", _TEXT), ("rejected", _TEXT)] if kind == "swap" else []
        return _with_image_features(SAMPLE_FIELDS + preference)
    labels = pa.struct([(name, column_type) for name, column_type in SAMPLE_FIELDS if name not in IMAGE_COLUMNS])
    fields = [("id", _TEXT), ("kind", _TEXT)]
    for role in ROLES[kind]:
        fields += [(f"{role}_image", IMAGE), (role, labels), (f"{role}_mask", IMAGE)]
    if "negative" in ROLES[kind]:
        fields += [("state_gap", _NUMBER), ("margin", _NUMBER), ("negative_look", _TEXT), ("hands_swapped", pa.bool_())]
    return _with_image_features(fields)
