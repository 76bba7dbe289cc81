"""How close a plates frame is to the cycles frame of the same Spec, before camera effects.

python benchmarks/fidelity.py [--keep FOLDER] [--picture docs/images/fidelity.jpg]
"""

import argparse
import io
import statistics
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from dialforge.common.arrays import Array
from dialforge.common.files import short_hash
from dialforge.config.recipe.recipe_files import keyword_layer, load_recipe
from dialforge.dataset.contact_sheet import contact_sheet
from dialforge.engines.light import LUMINANCE
from dialforge.engines.registry import EngineOptions, open_engine
from dialforge.engines.traced.exposure import to_srgb
from dialforge.factory.hardware import local_slots
from dialforge.runtime.devices import Device
from dialforge.runtime.local import run_tasks
from dialforge.runtime.messages import Channel
from dialforge.sampling.sampler import Sampler
from dialforge.spec.spec import Spec

RECIPES = ("clock_combined", "gauge_combined")
SHADOW_DEPTH = 0.03  # a pixel is in shadow where the pointers take this much of its light


class Comparison(NamedTuple):
    name: str
    box_db: float
    pointers_db: float
    plates: bytes
    cycles: bytes


def psnr(first: Array, second: Array) -> float:
    return float(-10 * np.log10(np.mean((first - second) ** 2)))


def png(image: Array) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(np.round(image * 255).astype(np.uint8)).save(buffer, "PNG")
    return buffer.getvalue()


def without_pointers(spec: Spec) -> Spec:
    specks = tuple(replace(one, length=0.01, tail=0.01, width=0.001, collar=0.005) for one in spec.style.pointers)
    return replace(spec, style=replace(spec.style, pointers=specks, hub=replace(spec.style.hub, radius=0.001)))


@dataclass(frozen=True)
class Compare:
    reference_samples: int
    kept: Path  # the folder of the Cycles pictures

    def start(self, device: Device, channel: Channel) -> Callable[[tuple[str, Spec]], Comparison]:
        plates, cycles = (
            open_engine("plates", EngineOptions(device)),
            open_engine("cycles", EngineOptions(device)),
        )

        def path_traced(spec: Spec) -> Array:
            spec = replace(spec, samples=self.reference_samples)
            path = self.kept / f"{short_hash(spec.to_json())}.npy"
            if not path.exists():
                np.save(path, cycles.light(spec).radiance)
            return np.load(path)

        def compare(task: tuple[str, Spec]) -> Comparison:
            name, spec = task
            frame = plates.light(spec)
            ours = to_srgb(frame.radiance)
            reference = to_srgb(path_traced(spec))
            camera = frame.camera
            left, top, right, bottom = camera.pixel_window(camera.box_of(spec.style.housing))
            # The mask comes from two plates frames, which unlike two path-traced ones differ by no noise.
            shaded = frame.radiance @ LUMINANCE < (1 - SHADOW_DEPTH) * (
                plates.light(without_pointers(spec)).radiance @ LUMINANCE
            )
            mask = cv2.dilate((shaded | (frame.pointers.slot > 0)).astype(np.uint8), np.ones((3, 3))) > 0
            box_db = psnr(ours[top:bottom, left:right], reference[top:bottom, left:right])
            return Comparison(name, box_db, psnr(ours[mask], reference[mask]), png(ours), png(reference))

        return compare


def of_combined_recipes(count: int) -> Iterator[tuple[str, Spec]]:
    for name in RECIPES:
        # One frame a plate gives each Spec its own scene. None is left out for being hard to read.
        sampler = Sampler(*load_recipe(name, [keyword_layer("benchmark", "plates.frames_per_plate", 1)]))
        yield from ((f"{name} {index}", sampler.spec(index)) for index in range(count // len(RECIPES)))


def of_families(recipe_names: list[str]) -> Iterator[tuple[str, Spec]]:
    for recipe_name in recipe_names:
        for name in load_recipe(recipe_name, [])[0].families or ():
            layers = [keyword_layer("benchmark", key, name) for key in ("name", "families")]
            yield name, Sampler(*load_recipe(recipe_name, layers)).spec(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--specs", type=int, default=12)
    parser.add_argument("--families", nargs="+", metavar="RECIPE", help="one Spec of each family of these recipes")
    parser.add_argument("--reference-samples", type=int, default=64)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the Cycles pictures, which take a minute each")
    parser.add_argument("--picture", type=Path, help="the best, two middling and the worst Spec, side by side")
    arguments = parser.parse_args()

    tasks = list(of_families(arguments.families) if arguments.families else of_combined_recipes(arguments.specs))
    slots = local_slots("cycles", tasks=len(tasks))
    with tempfile.TemporaryDirectory() as scratch:
        kept = arguments.keep or Path(scratch)
        kept.mkdir(parents=True, exist_ok=True)
        results = list(run_tasks(Compare(arguments.reference_samples, kept), tasks, slots))
    results.sort(key=lambda result: -result.box_db)

    for result in results:
        print(f"{result.name:<20} box {result.box_db:5.1f} dB   pointers and shadows {result.pointers_db:5.1f} dB")
    for label, scores in (("box", [r.box_db for r in results]), ("pointers", [r.pointers_db for r in results])):
        print(f"{label}: median {statistics.median(scores):.1f} dB, worst {min(scores):.1f} dB")
    if arguments.picture:
        shown = [results[round(share * (len(results) - 1))] for share in (0, 1 / 3, 2 / 3, 1)]
        tiles = [(one.plates, f"plates, {one.box_db:.1f} dB") for one in shown] + [
            (one.cycles, "cycles") for one in shown
        ]
        arguments.picture.write_bytes(contact_sheet(tiles, len(shown)))


if __name__ == "__main__":
    main()
