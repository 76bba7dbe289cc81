"""Hash what a seed gives, so that no change alters rows unnoticed.

When rows are meant to change, raise `GENERATOR` in dialforge/version.py and run `make goldens`.
"""

import hashlib
import json
import sys
from functools import partial
from pathlib import Path

from dialforge.config.recipe.benchmark import BENCHMARK_VERSION, benchmark_recipes
from dialforge.config.recipe.recipe_files import bundled_recipes
from dialforge.sampling.row_plan import RowPlan
from dialforge.version import GENERATOR
from support.asking import asked_row
from support.helpers import load, row_of, sampler

STORED = Path(__file__).with_name("goldens.json")
# Rows far apart have other housings and plates, and later attempts have milder looks and then other styles.
ROWS_AND_ATTEMPTS = [(index * 517, attempt) for index in range(24) for attempt in (0, 3, 8, 15)]
# These come from pixels or from hashes of floats, which may differ between processors.
MEASURED = ("image", "visibility", "occlusion", "hidden", "readable")


def digest(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def specs_of(plan):
    return [spec.to_json() for place in ROWS_AND_ATTEMPTS for spec in plan.specs(*place)]


def hash_specs(recipe, kind):
    return digest(specs_of(RowPlan(*load(recipe), kind)))


def hash_benchmark():
    recipes, catalog = benchmark_recipes([], [])
    return digest([specs_of(RowPlan(recipe, catalog, "benchmark")) for recipe in recipes])


def exact_labels(value):
    """Round a row's numbers, and leave out what was measured in its picture."""
    if isinstance(value, dict):
        return {key: exact_labels(item) for key, item in value.items() if key not in MEASURED}
    if isinstance(value, list):
        return [exact_labels(item) for item in value]
    return round(value, 3) + 0.0 if isinstance(value, float) else value


def hash_labels(recipe):
    rows = sampler(recipe, size=[128, 96], plates__limit=1, cycles__samples=1)
    return digest([exact_labels(row_of(rows.spec(index), rows, index)) for index in range(8)])


def hash_questions(recipe):
    rows = sampler(recipe, questions="varied", languages=["en", "de", "zh"])
    return digest([exact_labels(asked_row(rows, index)) for index in range(40)])


HASHERS = {
    **{f"specs of {recipe}": partial(hash_specs, recipe, "sample") for recipe in bundled_recipes()},
    **{
        f"specs of {recipe}, {kind}": partial(hash_specs, recipe, kind)
        for recipe in ("clock_wild", "gauge_wild", "synclock")
        for kind in ("same-state", "neighbor", "triplet", "held-out")
    },
    "specs of clock_wild, swap": partial(hash_specs, "clock_wild", "swap"),
    "benchmark": hash_benchmark,
    **{f"labels of {recipe}": partial(hash_labels, recipe) for recipe in ("clock_wild", "gauge_wild", "synclock")},
    **{
        f"questions of {recipe}": partial(hash_questions, recipe)
        for recipe in ("gauge_wild", "meter_wild", "linear_wild", "synclock")
    },
}


def refusal(stored, current):
    """Say which version must rise before the stored hashes may be replaced, if one must."""
    changed = [name for name, old in stored["hashes"].items() if current["hashes"].get(name, old) != old]
    if changed and current["generator"] <= stored["generator"]:
        return f"These have changed, so raise GENERATOR: {'; '.join(changed)}."
    if "benchmark" in changed and current["benchmark_version"] <= stored["benchmark_version"]:
        return "The benchmark's rows have changed, so raise BENCHMARK_VERSION."
    return None


if __name__ == "__main__":
    hashes = {name: hasher() for name, hasher in HASHERS.items()}
    current = {"generator": GENERATOR, "benchmark_version": BENCHMARK_VERSION, "hashes": hashes}
    if reason := refusal(json.loads(STORED.read_text()), current):
        sys.exit(reason)
    STORED.write_text(json.dumps(current, indent=1) + "\n")
