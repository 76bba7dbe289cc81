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


def readable_frames(
    indices: Iterable[int],
    plan: RowPlan,
    engine: Engine,
    faults: Counter[str],
    on_attempt: Callable[[int, int], None] | None = None,
) -> Iterator[tuple[int, list[Frame]]]:
    """Yield each index with the packed Frames of its first attempt in which all can be read, in no set order.

    If the recipe keeps unreadable rows, that is always the first attempt, whatever the Frames' verdicts.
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
            outcome = _render_all(specs, engine, plan.recipe)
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


def _render_all(specs: tuple[Spec, ...], engine: Engine, recipe: Recipe) -> list[Frame] | str:
    """Return the packed Frame of each Spec, or else the first reason why one cannot be read."""
    frames = []
    for spec in specs:
        frame = engine.render(spec) if recipe.keeps_unreadable else engine.render_if_readable(spec)
        if isinstance(frame, str):
            return frame
        frames.append(frame.packed(recipe.has_masks))
        # The next picture can then reuse this one's memory, which is still in the processor's cache.
        del frame
    return frames
