"""Sort samples into buckets by the value of a column, so that results can be broken down by it."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.errors import InputError, counted, suggest
from dialforge.common.tables import cell_text, column_key
from dialforge.config.recipe.sweep import combination_count, level_name
from dialforge.dataset.schema import APPEARANCE, SAMPLE_FIELDS
from dialforge.evaluation.eval_set import EvalSet
from dialforge.evaluation.scoring.intervals import FEW_GROUPS
from dialforge.spec.appearance import SEVERITY_BUCKETS

DEFAULT_BREAKDOWNS = ("condition", "view_bucket", "illum_bucket", "family", "numerals", "quantity")
_NO_VALUE = "(none)"
_OTHER_VALUE = "(other)"
_MAX_BUCKETS = 100
_MAX_DISTINCT_NUMBERS = 12  # a numeric column with more is split into quantiles
_QUANTILES = 5
_NATURAL_ORDER = (*SEVERITY_BUCKETS, "clean", "view", "illum", "combined")
_PAIR_COLUMNS = ("state_gap", "margin", "negative_look", "hands_swapped")
# The stored column for each name that `--by` accepts.
_STORED_COLUMNS = {
    **{name: name for name, arrow_type in SAMPLE_FIELDS if not arrow_type.num_fields and name not in ("spec", "extra")},
    **{field.name: f"appearance.{field.name}" for field in APPEARANCE},
    **{f"appearance_{field.name}": f"appearance.{field.name}" for field in APPEARANCE},
}


class Buckets(NamedTuple):
    """The buckets of one column."""

    names: list[str]
    codes: Array  # each sample's position in `names`


def make_breakdowns(eval_set: EvalSet, requested: Sequence[str]) -> dict[str, Buckets]:
    """Return the buckets of the default columns that have any values, of a sweep's factors and of those requested."""
    eval_set.load(DEFAULT_BREAKDOWNS)
    defaults = [name for name in DEFAULT_BREAKDOWNS if eval_set.column(name).null_count < len(eval_set)]
    if len(eval_set.column("language").unique()) > 1:
        defaults.append("language")
    if eval_set.not_readable.any():
        defaults.append("readable")
    breakdowns = _sweep_buckets(eval_set) | {name: _sort_into_buckets(eval_set.values(name)) for name in defaults}
    for name in dict.fromkeys(requested):
        if name not in breakdowns:
            breakdowns[name] = _sort_into_buckets(_requested_values(eval_set, name))
        _warn_of_few_plates(eval_set, name, breakdowns[name])
    return breakdowns


def _sweep_buckets(eval_set: EvalSet) -> dict[str, Buckets]:
    """Return a bucket for each level of each factor, and of crossed factors one for each combination too."""
    sweep = eval_set.dataset.manifest.sweep
    by_factor = {
        factor: Buckets(list(map(level_name, levels)), eval_set.level_numbers(factor))
        for factor, levels in sweep.items()
    }
    if len(sweep) < 2 or combination_count(sweep) > _MAX_BUCKETS:
        return by_factor
    names, codes = zip(*by_factor.values(), strict=True)
    crossed = Buckets(list(map(", ".join, product(*names))), np.ravel_multi_index(codes, list(map(len, names))))
    return by_factor | {", ".join(sweep): crossed}


def _warn_of_few_plates(eval_set: EvalSet, name: str, buckets: Buckets) -> None:
    """Warn if buckets could differ merely because each shows a few scenes of its own. Photographs have no plates."""
    if eval_set.column("plate_id").null_count:
        return
    bucket_of_each_plate, _ = np.unique([buckets.codes, eval_set.codes("plate_id")], axis=1)
    _, plates = np.unique(bucket_of_each_plate, return_counts=True)
    if thin := int((plates < FEW_GROUPS).sum()):
        warnings.warn(
            f"--by {name}: fewer than {FEW_GROUPS} plates are behind {thin} of its {counted(len(plates), 'bucket')}, "
            f"and only {plates.min()} behind the smallest. A plate's rows share a housing, a view and a light, so the "
            "scores may tell more of those. Lower plates.frames_per_plate, or vary the factor with 'dialforge sweep'.",
            stacklevel=1,
        )


def _requested_values(eval_set: EvalSet, name: str) -> list[Any]:
    """Return each sample's value of what `--by` names: a stored column, a key of `extra`, or a pair's column."""
    key = column_key(name)
    roles = eval_set.dataset.roles
    # In imported data, what the user's own table calls `lighting` comes before our column of that name.
    search_extras = key not in _STORED_COLUMNS or eval_set.dataset.manifest.imported_from
    extras = [_flattened(extra) for extra in eval_set.extras] if search_extras else []
    extra_keys = {extra_key for extra in extras for extra_key in extra}
    for extra_key in (key.removeprefix("extra_"), key):
        if extra_key in extra_keys:
            return [extra.get(extra_key) for extra in extras]
    if key in _STORED_COLUMNS:
        return eval_set.values(_STORED_COLUMNS[key])
    if key == "role" and roles:
        return list(roles) * len(eval_set.rows)
    if key in _PAIR_COLUMNS and "negative" in roles:
        return [value for value in eval_set.pair_values(key) for _ in roles]
    valid = {column for column in _STORED_COLUMNS if not column.startswith("appearance_")} | extra_keys
    raise InputError(f"--by: the data has no column '{name}'. {suggest(name, valid)}")


def _flattened(extra: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in extra.items():
        key = prefix + column_key(name)
        flat |= _flattened(value, f"{key}_") if isinstance(value, dict) else {key: value}
    return flat


def _sort_into_buckets(values: list[Any]) -> Buckets:
    values = _in_one_spelling([", ".join(map(cell_text, cell)) if isinstance(cell, list) else cell for cell in values])
    counts = Counter(values)
    del counts[None]
    numbers = {value: number for value in counts if (number := _as_number(value)) is not None}
    # Whole numbers often name things, such as rooms, so more of them get a bucket each.
    limit = _MAX_BUCKETS if all(str(value).isdigit() for value in counts) else _MAX_DISTINCT_NUMBERS
    make_buckets = _quantile_buckets if len(numbers) == len(counts) > limit else _category_buckets
    names, bucket_of = make_buckets(counts, numbers)
    codes = {name: code for code, name in enumerate(dict.fromkeys([*names, _NO_VALUE]))}
    return Buckets(list(codes), np.array([codes[bucket_of.get(value, _NO_VALUE)] for value in values]))


def _in_one_spelling(values: list[Any]) -> list[Any]:
    """Replace texts that differ only in letter case with the first of them."""
    first_spelling: dict[str, str] = {}
    texts = (value for value in dict.fromkeys(values) if isinstance(value, str))
    replacements = {text: first_spelling.setdefault(text.casefold(), text) for text in texts}
    return [replacements.get(value, value) for value in values]


def _quantile_buckets(counts: Counter[Any], numbers: Mapping[Any, float]) -> tuple[list[str], dict[Any, str]]:
    """Return the names of ranges that hold equally many samples, and each value's range."""
    all_numbers = np.repeat(list(numbers.values()), list(counts.values()))
    edges = np.unique(np.quantile(all_numbers, np.linspace(0, 1, _QUANTILES + 1), method="nearest"))
    names = [f"{low:.6g} to {high:.6g}" for low, high in pairwise(edges)] or [f"{edges[0]:g}"]
    positions = np.searchsorted(edges[1:-1], list(numbers.values()), side="right")
    return names, {value: names[position] for value, position in zip(numbers, positions, strict=True)}


def _category_buckets(counts: Counter[Any], numbers: Mapping[Any, float]) -> tuple[list[str], dict[Any, str]]:
    """Return the names of a bucket for each common value and one for the rest, and each value's bucket."""

    def sort_key(value: Any) -> tuple[int, float, str]:
        rank = _NATURAL_ORDER.index(value) if value in _NATURAL_ORDER else len(_NATURAL_ORDER)
        return rank, numbers.get(value, 0), str(value)

    common = sorted((value for value, _ in counts.most_common(_MAX_BUCKETS)), key=sort_key)
    names = {value: cell_text(value) for value in common}
    return [*names.values(), _OTHER_VALUE], dict.fromkeys(counts, _OTHER_VALUE) | names


def _as_number(value: Any) -> float | None:
    with suppress(TypeError, ValueError):
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
        if np.isfinite(number):
            return number
    return None
