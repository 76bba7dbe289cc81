import json

import numpy as np
import pytest
import torch

from dialforge import InputError, Reader
from dialforge.common.plane import project, signed_turn
from dialforge.models.full.losses import face_loss
from dialforge.models.full.networks import new_network
from dialforge.models.full.onnx_files import load_weights
from dialforge.reader.networks import outputs
from dialforge.reader.networks.views import from_cells
from dialforge.reader.networks.weights import Network, config_of, find_full_reader
from dialforge.training.data.full_reader import face_examples, labels
from dialforge.training.data.full_reader.hands_examples import hands_example
from dialforge.training.data.full_reader.text_examples import text_example
from dialforge.training.methods import method_meant
from support.helpers import checksums, dialforge, rows_of
from support.training_runs import Listener, plan, train

pytestmark = pytest.mark.slow

BUNDLED = find_full_reader(None)
SMALL_BATCHES = {f"{name}__{key}": 2 for name in outputs.NETWORKS for key in ("batch", "checkpoints")}


@pytest.mark.parametrize("name", outputs.NETWORKS)
def test_the_bundled_files_go_back_into_pytorch(name):
    network = new_network(name, config_of(BUNDLED)["trunk"], is_pretrained=False).eval()
    load_weights(network, BUNDLED / f"{name}.onnx")
    rng = np.random.default_rng(0)
    shape = (3, 360, 64, 3) if name == "hands" else (1, 96, 160, 3)
    lines = rng.standard_normal((3, 24, 80, 3), np.float32)
    pictures = lines if name == "text" else rng.integers(256, size=shape, dtype=np.uint8)
    with torch.no_grad():
        expected = network(torch.from_numpy(pictures))
    for ours, theirs in zip(Network(BUNDLED, name)(pictures), expected, strict=True):
        assert ours == pytest.approx(theirs.numpy(), abs=2e-3)


def test_a_face_example_has_its_needle_where_its_ray_points(gauges):
    checked = 0
    for number, row in enumerate(rows_of(gauges)[:30]):
        example = face_examples.face_example(row, np.random.default_rng(number))
        if np.isfinite(angle := example["ray_angles"][2]):
            x, y, radius = example["ray_dial"]
            point = np.array(
                [x + 0.4 * radius * np.sin(np.radians(angle)), y - 0.4 * radius * np.cos(np.radians(angle))]
            )
            column, line = np.rint(project(np.linalg.inv(from_cells((56, 56))), point)).astype(int)
            checked += example["heat"][outputs.HEAT_MAPS.index("needle"), line, column] > 0.6
    assert checked >= 25


def test_the_bundled_hands_network_agrees_with_its_examples(clocks):
    examples = [hands_example(row, np.random.default_rng(number)) for number, row in enumerate(rows_of(clocks)[:30])]
    (logits,) = Network(BUNDLED, "hands")(np.stack([example["pictures"] for example in examples]))
    errors = signed_turn(2.0 * logits.argmax(axis=-1) - [example["angles"] for example in examples])
    assert (np.abs(errors) < 5).mean() > 0.8


def test_a_stage_that_the_data_has_nothing_for_is_left_out(gauges, clocks, tmp_path):
    for data, names in ((gauges, ["finder", "face", "text"]), (clocks, ["finder", "face", "hands"])):
        planned = plan("full-reader", "bundled", [data], tmp_path, recipe=None)
        assert [stage.name for stage in planned.stages] == names and any("left out" in note for note in planned.notes)


def test_a_text_example_spells_its_row(gauges):
    row = rows_of(gauges)[0]
    example = text_example(row, np.random.default_rng(0))
    spelt = np.split(example["characters"], np.cumsum(example["lengths"])[:-1])
    printed = {outputs.in_alphabet(text["text"]) for text in row["objects"][0]["texts"]}
    assert {"".join(outputs.ALPHABET[number] for number in line) for line in spelt} <= printed | {""}
    assert len(spelt) == len(example["pictures"]) and labels.kind_of(row["objects"][0]) == "gauge"


def test_print_without_labels_is_not_taught_as_blank(gauges):
    row = rows_of(gauges)[0]
    row["objects"][0]["texts"] = None
    batch = torch.utils.data.default_collate([face_examples.face_example(row, np.random.default_rng(0))])
    maps = torch.zeros(1, len(outputs.FACE_MAPS), 56, 56, requires_grad=True)
    face_loss(maps, batch["shifts"], torch.zeros(1, len(outputs.KINDS)), batch=batch).backward()
    untaught = [name for name, gradient in zip(outputs.HEAT_MAPS, maps.grad[0], strict=False) if not gradient.any()]
    assert untaught == list(outputs.TEXTS)


def test_the_bundled_reader_goes_on_training_and_resumes(gauges, tmp_path):
    arguments = ("full-reader", "bundled", [gauges], tmp_path, "2,3")
    with pytest.raises(KeyboardInterrupt):
        train(*arguments, recipe=None, listener=Listener(stop_at=("face", 2)), **SMALL_BATCHES)
    train(*arguments, recipe=None, **SMALL_BATCHES)

    before, after = (checksums(folder, "*.onnx") for folder in (BUNDLED, tmp_path / "model"))
    assert {name for name in before if before[name] != after[name]} == {"face.onnx", "text.onnx"}
    assert json.loads((tmp_path / "run.json").read_text())["stages"]["face"]["steps"] == 2
    assert b"site-packages" not in (tmp_path / "model/face.onnx").read_bytes()
    assert Reader(tmp_path).read(rows_of(gauges)[0]["image"]["bytes"], min=0, max=1)[0].instrument == "gauge"


@pytest.mark.thorough
def test_a_new_reader_cannot_read_until_it_has_all_its_networks(gauges, clocks, trunk, tmp_path):
    keys = SMALL_BATCHES | {"reader__trunk": trunk}
    train("full-reader", None, [gauges, clocks], tmp_path, "1", recipe="full_reader", **keys)
    with pytest.raises(InputError, match="no face network"):
        Reader(tmp_path)
    train("full-reader", None, [gauges, clocks], tmp_path, recipe="full_reader", **keys)
    assert Reader(tmp_path).read(np.zeros((50, 50), np.uint8))[0].status != "ok"


def test_which_reader_a_command_means(gauges, flat_clocks, tmp_path):
    for recipe, model, meant in (
        (None, None, "reader"),
        ("full_reader", None, "full-reader"),
        (None, "bundled", "full-reader"),
    ):
        settings = plan("reader", model, [gauges], tmp_path, recipe=recipe).settings
        assert method_meant("reader", settings.networks) == meant
    with pytest.raises(InputError, match="plates and cycles"):
        plan("full-reader", "bundled", [flat_clocks], tmp_path, recipe=None)
    rendered = plan("full-reader", None, [], tmp_path, recipe="full_reader").jobs
    assert [job.recipes[0].size[0] for job in rendered.values()] == [320, 320, 448, 448, 448, 512]


def test_eval_takes_the_bundled_reader(clocks, tmp_path):
    dialforge("eval", "--data", clocks, "--model", "bundled", "--limit", 12, "--out", tmp_path)
    assert json.loads((tmp_path / "metrics.json").read_text())["clock"]["overall"]["tol2"] > 0.6
    lines = [json.loads(line) for line in (tmp_path / "predictions.jsonl").read_text().splitlines()]
    assert all(0 <= line["confidence"] <= 1 for line in lines if line["parsed"] is not None)
