import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from functools import cache
from itertools import zip_longest
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

from dialforge.config.recipe.recipe_files import keyword_layer, load_recipe
from dialforge.dataset.importing.importer import ImportOptions, import_photos
from dialforge.engines.registry import open_engine
from dialforge.evaluation.eval_set import EvalSet
from dialforge.evaluation.evaluator import Evaluation
from dialforge.factory.rows.columns import sample_row
from dialforge.sampling.sampler import Sampler

COMMAND = [sys.executable, "-m", "dialforge"]
HOSTILE = "</script><!--<img src=x onerror='document.title=1'><b id=injected>$data &amp;"
SMALL = ["--recipe", "gauge_combined", "--count", 48, "--size", 128, "--device", "cpu", "--set", "plates.limit=6"]
FLAT = ["--recipe=synclock", "--size=96", "--set=condition=view"]
FLAT_SWEEP = ["--recipe=synclock", "--size=96", "--vary=warp=0,0.1,0.2", "--vary=artefacts=0,1", "--workers=1"]
# Stopping and resuming know nothing of the engine, so the quickest one serves.
LONG = [*FLAT, "--count=600", "--set=shard_rows=30", "--workers=2"]


def dialforge(*arguments, status=0, cwd=None, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    result = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, env=environment)
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def start(*arguments, **variables):
    """The command, still running."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], env=environment, **pipes)


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def load(name, /, **keys):
    """`appearance__glare=0.5` stands for `--set appearance.glare=0.5`."""
    return load_recipe(name, [keyword_layer("test", key.replace("__", "."), value) for key, value in keys.items()])


def sampler(name, /, **keys):
    return Sampler(*load(name, **keys))


@cache
def engine(name):
    return open_engine(name)


def row_of(spec, sampler, index=0, engine_name=None):
    """Render one Spec into the row that a dataset would store, whether or not it can be read."""
    frame = engine(engine_name or sampler.recipe.engine).render(spec)
    return sample_row(frame, "test", sampler.recipe, sampler.wording(index))


def rows_of(folder, split="*"):
    shards = sorted(Path(folder, "data").glob(f"{split}-*.parquet"))
    return [row for shard in shards for row in pq.read_table(shard).to_pylist()]


def checksums(folder, pattern="**/*"):
    files = (path for path in Path(folder).glob(pattern) if path.is_file())
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def shard_checksums(folder):
    return checksums(folder, "data/*")


def rewrite_rows(folder, copy, changes):
    """A copy of a dataset in which the first rows have other values."""
    path = Path(shutil.copytree(folder, copy), "data/train-00000.parquet")
    table = pq.read_table(path)
    rows = [row | change for row, change in zip_longest(table.to_pylist(), changes, fillvalue={})]
    pq.write_table(pa.Table.from_pylist(rows, table.schema), path)
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["shards"][0] |= {"bytes": path.stat().st_size, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    (copy / "manifest.json").write_text(json.dumps(manifest))
    return copy


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def score(data, answers, out, split=None, by=(), name=None):
    """The metrics of `eval --predictions`, for a mapping from id to answer."""
    lines = ({"id": key, "answer": answer} for key, answer in answers.items())
    path = write_lines(out.with_name(f"{out.name}.jsonl"), lines)
    return Evaluation(EvalSet.open(data, split, None), out, name, by).score_file(path)


def photo(path, seed=0, size=(40, 30), **options):
    """Noise that no other seed gives."""
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.random.RandomState(seed).randint(256, size=(*size[::-1], 3), dtype=np.uint8)).save(
        path, **options
    )


def video(path, frames):
    """Save RGB frames as a video of ten a second."""
    import cv2

    codec = "MJPG" if path.suffix == ".avi" else "mp4v"
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), 10, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame[..., ::-1])
    writer.release()
    return path


def imported(folder, labels, **options):
    """A dataset of one made-up photograph for each label. They are named 0.png, 1.png and so on."""
    for number in range(len(labels)):
        photo(folder / "photos" / f"{number}.png", number)
    table = write_lines(folder / "labels.jsonl", ({"file": f"{n}.png"} | one for n, one in enumerate(labels)))
    import_photos(folder / "photos", table, folder / "set", ImportOptions(**options), lambda *_: None)
    return folder / "set"
