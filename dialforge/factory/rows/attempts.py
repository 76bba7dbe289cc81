"""Render the Specs of some rows, and try other appearances until each row can be read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from dialforge.common.errors import InputError
from dialforge.config.recipe.keys import Recipe
from dialforge.engines.engine import Engine
from dialforge.engines.frame import Frame
from dialforge.sampling.row_plan import RowPlan
from dialforge.spec.spec import Spec

_FAR_DISTANCE = 2  # a recipe whose dials never fill more than half of the picture means them to be small


def readable_frames(
    indices: Iterable[int],
    plan: RowPlan,
    engine: Engine,
    faults: Counter[str],
    on_attempt: Callable[[int, int], None] | None = None,
) -> Iterator[tuple[int, list[Frame]]]:
    """Yield each index with the packed Frames of its first attempt in which all can be read, in no set order.

    If the recipe keeps unreadable rows, that is always the first attempt, whatever the Frames' verdicts.
    The last attempt is kept too, if it is a whole scene or its dial is too small, which no attempt can mend.
    `faults` counts why attempts were thrown away. With `on_attempt`, no work is done for a row before it is announced.
    """
    faults_so_far: dict[int, list[str]] = {index: [] for index in indices}
    for attempt in range(plan.sampler.attempts):
        sampled = [(index, plan.specs(index, attempt)) for index in faults_so_far]
        # Frames of one scene go together, which keeps its plate in the processor's cache or its geometry in Cycles.
        pending = dict(sorted(sampled, key=lambda row: row[1][0].plate_id or ""))
        engine.prepare([] if on_attempt else [spec for specs in pending.values() for spec in specs])
        for index, specs in pending.items():
            if on_attempt:
                on_attempt(index, attempt)
            is_last = attempt == plan.sampler.attempts - 1
            is_kept = plan.recipe.keeps_unreadable or (is_last and _is_hopeless(plan.recipe, faults_so_far[index]))
            outcome = _render_all(specs, engine, plan, is_kept)
            if isinstance(outcome, str):
                faults[outcome] += 1
                faults_so_far[index].append(outcome)
            else:
                del faults_so_far[index]
                notes = _notes_on_attempt(plan, index, attempt)
                yield index, [replace(frame, notes={**notes, **frame.notes}) for frame in outcome]
        if not faults_so_far:
            return
    index, reasons = min(faults_so_far.items())
    raise InputError(
        f"Row {index} could not be read in any of {len(reasons)} attempts, in the end because of this: {reasons[-1]}. "
        "Raise 'size' or 'plates.limit', or allow milder values under 'appearance'."
    )


def _notes_on_attempt(plan: RowPlan, index: int, attempt: int) -> dict[str, object]:
    """Record which attempt a row is, and where it is easier or other than the recipe asked."""
    notes: dict[str, object] = {"attempt": attempt}
    if ease := plan.view_ease(index, attempt):
        notes["view_narrowed"] = ease
    if plan.is_restyled(index, attempt):
        notes["restyled"] = True
    return notes


def _is_hopeless(recipe: Recipe, faults: list[str]) -> bool:
    """Return whether a recipe asks for dials that are too far away to be read, as a row's faults so far show."""
    is_far = recipe.appearance.distance[0] >= _FAR_DISTANCE and any("small" in fault for fault in faults)
    return bool(recipe.scenery) or (is_far and not recipe.traits.repaints)


def _render_all(specs: tuple[Spec, ...], engine: Engine, plan: RowPlan, is_kept: bool) -> list[Frame] | str:
    """Return the packed Frame of each Spec, or else, unless the row `is_kept`, the first reason why one is not read."""
    frames = []
    for spec in specs:
        if plan.is_single and spec.appearance.shot:
            scene = _about_a_readable_instrument(engine.render(spec))
            frame = scene if is_kept else scene.verdict.fault or scene
            del scene
        else:
            frame = engine.render(spec) if is_kept else engine.render_if_readable(spec)
        if isinstance(frame, str):
            return frame
        frames.append(frame.packed(plan.recipe.has_masks))
        # The next picture can then reuse this one's memory, which is still in the processor's cache.
        del frame
    return frames


def _about_a_readable_instrument(frame: Frame) -> Frame:
    """Return a whole scene with the labels of an instrument that can be read, or else of one that shows well."""
    if not (frame.verdict.fault and frame.instruments):
        return frame
    return frame.about(max(frame.instruments, key=lambda one: (not one.verdict.fault, one.visibility)))
