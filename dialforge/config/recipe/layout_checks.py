"""Decide what a recipe may ask of a family that has layouts, and find the keys that do not go with one."""

from dialforge.config.catalog.catalog import Sections
from dialforge.config.catalog.family_models import FamilyModel
from dialforge.config.catalog.layout_models import LaidOutQuantityModel, LayoutModel
from dialforge.config.recipe.keys import Recipe, ScaleChoice
from dialforge.instruments.rules import RULES
from dialforge.instruments.scale import format_number
from dialforge.questions.language import ENGLISH


def askable(layout: LayoutModel, choice: ScaleChoice, sections: Sections) -> list[int]:
    """Return the places of a layout's quantities that a row may ask about, if its recipe fixes this much of a scale."""
    counted = {number: quantity for number, quantity in enumerate(layout.quantities) if not quantity.test}
    if choice.unit is None:
        return list(counted)
    return [number for number, quantity in counted.items() if _can_have(quantity, choice, len(counted) == 1, sections)]


def _can_have(quantity: LaidOutQuantityModel, choice: ScaleChoice, is_alone: bool, sections: Sections) -> bool:
    if not quantity.measures:
        return (choice.min, choice.max, choice.unit, choice.step) == (0, quantity.dials[0].turn, quantity.unit, None)
    # Beside others, the unit says which quantity is meant.
    return is_alone or any(choice.unit in sections.quantities[name].units for name in quantity.measures)


def layout_problem(recipe: Recipe, name: str, sections: Sections) -> tuple[str, str] | None:
    """Return the key of a recipe that does not go with one of its families' layouts, and what is wrong with it."""
    family = sections.families[name]
    choice = recipe.scale
    if recipe.traits.repaints:
        return "families", f"{recipe.engine} can check only a face with one round dial, which '{name}' is not."
    if min(recipe.size) < family.least_side_px and not recipe.scenery:
        return "size", f"the dials of '{name}' cannot be read under {family.least_side_px} pixels. Use that or more."
    if choice.sweep_deg or choice.start_deg is not None or choice.reversed:
        return "scale", f"the layouts of '{name}' place its scales. Remove sweep_deg, start_deg and reversed."
    if not any(askable(layout, choice, sections) for layout in family.layouts):
        return "scale", f"'{name}' has no such scale. It has {_scales_of(family, sections)}."
    for language in recipe.languages:
        if missing := _missing_words(family, language, sections):
            return "languages", f"'{language}' cannot ask about '{name}'. {missing}"
    return None


def _scales_of(family: FamilyModel, sections: Sections) -> str:
    scales: list[str] = []
    for quantity in (quantity for layout in family.layouts for quantity in layout.quantities if not quantity.test):
        if quantity.measures:
            scales += (f"any range in {unit}" for name in quantity.measures for unit in sections.quantities[name].units)
        else:
            scales.append(f"0 to {format_number(quantity.dials[0].turn or 0)} {quantity.unit}")
    return ", ".join(dict.fromkeys(scales))


def _missing_words(family: FamilyModel, language_name: str, sections: Sections) -> str | None:
    language = sections.languages[language_name]
    for key in sorted(filter(None, (RULES[name].wording_key for name in family.rule_names))):
        if key not in language.rules:
            return f"Give it the block rules.{key}."
    for layout in family.layouts:
        counted = [quantity for quantity in layout.quantities if not quantity.test]
        for quantity in counted if len(counted) > 1 and language_name != ENGLISH else ():
            if quantity.name not in language.quantities and language_name not in quantity.called:
                return f"Give the quantity '{quantity.name}' the key called: {{{language_name}: ITS NAME}}."
    return None
