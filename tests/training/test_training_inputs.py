"""Training recipes, and the order in which rows are streamed."""

import json

import pytest

from dialforge.common.errors import InputError
from dialforge.config.recipe.recipe_files import assignment_layer, bundled_recipes
from dialforge.training.data.row_stream import RowStream, blocks_of
from dialforge.training.data.training_sets import TrainingSet
from dialforge.training.distributed import count_processes
from dialforge.training.methods import METHODS
from dialforge.training.settings_files import load_settings
from dialforge.training.stages.stage import open_stage
from dialforge.training.training_plan import make_plan
from support.helpers import rows_of


def settings(recipe=None, *assignments, model=None, method="trisca", has_gpu=False):
    return load_settings(method, recipe, model, list(map(assignment_layer, assignments)), has_gpu)


@pytest.mark.parametrize("recipe", sorted(bundled_recipes("train").keys() - {"full_reader", "tune_reader"}))
def test_every_bundled_recipe_makes_a_plan(recipe, tmp_path):
    plan = make_plan("trisca", settings(recipe), [], None, tmp_path, "cpu")
    assert tuple(stage.name for stage in plan.stages[-3:]) == METHODS["trisca"].stages
    assert set(plan.held_out) == {"validation", "test", *(["probe"] if recipe != "smolvlm_256m_cpu" else [])}
    assert plan.jobs[plan.data["stage1"][0]].kind == "triplet" and plan.jobs[tmp_path / "data/test"].kind == "held-out"


def test_the_recipe_follows_the_model_and_the_machine(tmp_path):
    assert (settings().model, settings(has_gpu=True).model) == ("nano", "HuggingFaceTB/SmolVLM-256M-Instruct")
    assert settings(model="NANO", has_gpu=True) == settings(None, "model=nano", has_gpu=True) == settings()
    assert settings(model="google/gemma-3-12b-it").attention == "eager"
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "qwen2_5_vl"}))
    qwen = settings(model=str(tmp_path))
    assert qwen.dpo.lora is None and qwen.sft.lora.rank == 64 and qwen.processor["size"]["shortest_edge"] == 401408
    assert settings(model="some/other").processor == {}
    reader = settings("gauge_view", model="timm/resnet50", method="reader")
    assert reader.render["recipe"][0].endswith("gauge_view.yaml") and reader.reader.trunk == "resnet50"


def test_a_users_recipe_builds_on_the_usual_one(tmp_path):
    (tmp_path / "mine.yaml").write_text("Stage1: {Rate: 1e-4, data: sets/a}\nstage3: {arguments: {beta: 0.04}}")
    mine = settings(str(tmp_path / "mine.yaml"), "stage1.epochs=2")
    assert (mine.model, mine.stage1.rate, mine.stage1.epochs, mine.stage1.batch) == ("nano", 1e-4, 2, 16)
    assert mine.stage1.data == (tmp_path / "sets/a",) and mine.stage3.arguments == {"beta": 0.04}


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("stage1.rat=1", r"--set stage1.rat=1: stage1.rat: unknown key. Did you mean 'rate'"),
        ("dpo.lora.rank=0", "dpo.lora.rank: must be a whole number from 1"),
        ("mining.rejected=swapped", "Did you mean 'swap'"),
        ("base.size=100", "multiple of 32"),
        ("render.cuont=5", "cuont: unknown key"),
    ],
)
def test_wrong_settings_are_named(assignment, message, tmp_path):
    with pytest.raises(InputError, match=message):
        make_plan("sft", settings(None, assignment), [], None, tmp_path, "cpu")


@pytest.mark.parametrize("window_bytes", [1, 100_000, 10**9])
def test_each_epoch_has_every_sample_once_and_any_place_is_reached_at_once(flat_clocks, flat_triplets, window_bytes):
    blocks = blocks_of([TrainingSet.open(folder) for folder in (flat_clocks, flat_triplets)])
    stream, jumping = (RowStream(blocks, ["id", "image"], "seed", window_bytes) for _ in range(2))
    members = [row[role]["id"] for row in rows_of(flat_triplets) for role in ("anchor", "positive", "negative")]
    everything = sorted(members + [row["id"] for row in rows_of(flat_clocks)])
    samples = [stream[position] for position in range(2 * len(everything))]
    first, second = ([one["id"] for one in half] for half in (samples[:132], samples[132:]))
    assert sorted(first) == sorted(second) == everything and first != second
    assert all(one["image"]["path"] == f"{one['id'].replace('/', '-')}.jpg" for one in samples)
    assert all(jumping[position] == samples[position] for position in (200, 3, 131, 132, 70))


@pytest.mark.slow
@pytest.mark.parametrize(("processes", "device_batch"), [(1, 64), (2, 3), (4, 1)])
def test_a_step_has_the_same_samples_however_it_is_shared_out(processes, device_batch):
    from dialforge.training.trainers.batching import BatchLayout

    run = settings(None, f"device_batch={device_batch}", "stage2.batch=12", "stage3.batch=3", "stage3.generations=4")
    for name, wanted in (("stage2", list(range(24, 36))), ("stage3", sorted([6, 7, 8] * 4))):
        layout = BatchLayout.of(open_stage(name, run), 1000, processes)
        passes = range(2 * layout.accumulation, 3 * layout.accumulation)
        batches = [layout.positions(number, rank) for rank in range(processes) for number in passes]
        assert [position for batch in batches for position in batch] == wanted
        assert layout.device_batch <= device_batch


def test_cards_that_cannot_share_a_batch_are_left_out_or_refused(tmp_path):
    plan = make_plan("trisca", settings("smolvlm_256m"), [], None, tmp_path, "cpu")
    assert [count_processes(plan, cards) for cards in (0, 2, 3, 7, 8)] == [1, 2, 2, 4, 8]
    with pytest.raises(InputError, match="among 3 processes"):
        count_processes(make_plan("trisca", settings(None, "processes=3"), [], None, tmp_path, "cpu"), 4)
