"""Photograph Specs, and draw again until they can be read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from dialforge.arrays import Array
from dialforge.engines.effects import develop, encode
from dialforge.engines.frame import Engine
from dialforge.engines.geometry.camera import Camera
from dialforge.engines.legibility import Verdict, judge
from dialforge.errors import InputError
from dialforge.sampling.schedule import MAX_ATTEMPTS, RESTYLES
from dialforge.sampling.spec import Spec


@dataclass(frozen=True, eq=False)
class Sample:
    spec: Spec
    image: bytes
    camera: Camera
    visibilities: tuple[float, ...]
    attempt: int


def photograph(spec: Spec, engine: Engine) -> tuple[Array, Camera, Verdict]:
    frame = engine.render(spec)
    pixels = develop(frame.radiance, spec.appearance)
    return pixels, frame.drawing.camera, judge(spec, frame.drawing, pixels)


def readable_samples(
    indices: Iterable[int], draw: Callable[[int, int], tuple[Spec, ...]], engine: Engine, faults: Counter[str]
) -> Iterator[tuple[int, list[Sample]]]:
    """For each index, the members of its first attempt in which all can be read. They come in no set order.

    `faults` counts why attempts were thrown away.
    """
    history: dict[int, list[str]] = {index: [] for index in indices}
    for attempt in range(MAX_ATTEMPTS + RESTYLES):
        pending = {index: draw(index, attempt) for index in history}
        engine.prepare([spec for specs in pending.values() for spec in specs])
        # Frames of one scene go together, which keeps its plate in the processor's cache or its geometry in Cycles.
        for index in sorted(pending, key=lambda index: pending[index][0].scene.id):
            outcome = _photograph_all(pending[index], engine, attempt)
            if isinstance(outcome, str):
                faults[outcome] += 1
                history[index].append(outcome)
            else:
                del history[index]
                yield index, outcome
        if not history:
            return
    index, reasons = min(history.items())
    raise InputError(
        f"Row {index} could not be read in any of {len(reasons)} attempts, in the end because of this: {reasons[-1]}. "
        "Raise 'size' or 'plates.limit', or allow milder values under 'appearance'."
    )


def _photograph_all(specs: tuple[Spec, ...], engine: Engine, attempt: int) -> list[Sample] | str:
    samples = []
    for spec in specs:
        pixels, camera, verdict = photograph(spec, engine)
        if verdict.fault:
            return verdict.fault
        samples.append(Sample(spec, encode(pixels, spec.appearance.sensor), camera, verdict.visibilities, attempt))
    return samples
