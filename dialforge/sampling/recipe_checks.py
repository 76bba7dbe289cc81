"""Checks that need more than one key of a recipe, so that a run fails before it starts rather than at some row."""

import math

from dialforge.errors import suggest
from dialforge.sampling.catalog import Catalog
from dialforge.sampling.draw_state import check_states
from dialforge.sampling.recipe import Recipe, ScaleChoice

SMALLEST_GAUGE_PX = 96
_FLAT_KEYS = ("warp", "artefacts")
_LOST_IN_DIFFUSION = ("blur", "motion_share", "noise", "artefacts")


def find_unused_appearance(recipe: Recipe) -> tuple[str, str] | None:
    """A key that the writer set and the engine would ignore."""
    for key in sorted(recipe.appearance.model_fields_set - {"jpeg_quality"}):
        if recipe.engine == "ctrlclock" and key in _LOST_IN_DIFFUSION:
            return key, "ctrlclock repaints a sharp drawing. Remove it, or ask for it in the prompts."
        if recipe.drawn_by == "synclock" and key not in _FLAT_KEYS:
            return key, "a flat drawing has no camera or light. Use appearance.warp and appearance.artefacts."
        if recipe.drawn_by != "synclock" and key in _FLAT_KEYS:
            return key, f"only flat drawings have it, and this recipe's are made by '{recipe.drawn_by}'. Remove it."
    return None


def find_conflict(recipe: Recipe, catalog: Catalog) -> tuple[str, str] | None:
    """The key at fault and what is wrong with it."""
    if recipe.instrument == "gauge" and recipe.drawn_by == "synclock":
        fix = "Set ctrlclock.source to plates or cycles" if recipe.engine == "ctrlclock" else "Use plates or cycles"
        return "engine", f"the OpenCV drawing has clocks only. {fix} for gauges."
    families = catalog.sections.families
    for name in recipe.families or ():
        if families[name].instrument != recipe.instrument:
            fitting = [other for other, family in families.items() if family.instrument == recipe.instrument]
            return "families", f"'{name}' is not a {recipe.instrument} family. {suggest(name, fitting)}"
    if recipe.instrument == "clock" and recipe.scale != ScaleChoice():
        return "scale", "only gauges have a scale to set."
    if recipe.instrument == "gauge" and recipe.continuous:
        return "continuous", "only clocks can be continuous: a gauge's state falls on a step that can be read."
    if recipe.instrument == "gauge":
        if min(recipe.size) < SMALLEST_GAUGE_PX:
            return "size", f"a gauge's numerals cannot be read under {SMALLEST_GAUGE_PX} pixels. Use that or more."
        for name in recipe.families or ():
            if problem := _scale_does_not_fit(recipe, catalog, name):
                return "scale", problem
    try:
        check_states(recipe)
    except ValueError as error:
        return "states", str(error)
    return None


def _scale_does_not_fit(recipe: Recipe, catalog: Catalog, name: str) -> str | None:
    family, choice = catalog.sections.families[name], recipe.scale
    room = min(form.opening.bottom[0] for form in family.housing.forms)
    for sweep in [choice.sweep_deg] if choice.sweep_deg else family.sweep_deg:
        signed = -sweep if choice.reversed else sweep
        start = -signed / 2 if choice.start_deg is None else choice.start_deg
        lowest = min(math.cos(math.radians(start + signed * part / 72)) for part in range(73))
        if room < 1 and -lowest > room - 0.1:
            return f"a sweep of {sweep:g} degrees from {start:g} leaves the face of '{name}'. Choose other 'families'."
    return None
