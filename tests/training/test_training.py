"""Whole training runs, and what they refuse."""

import json
import shutil
import subprocess
from collections import Counter

import pyarrow.parquet as pq
import pytest
import torch
import yaml

from dialforge import Reader
from dialforge.answers.parser import parse_time
from dialforge.common.errors import DialforgeError, InputError
from dialforge.dataset.verify import verify
from dialforge.evaluation.answerers import warn_of_untrained_instruments
from dialforge.evaluation.eval_set import EvalSet
from dialforge.evaluation.report.page import write_comparison
from dialforge.evaluation.scoring.marking import headline_accuracy
from dialforge.instruments import clock
from dialforge.models.model_source import find_model
from dialforge.models.questions import Reply
from dialforge.training.run_record import RunRecord
from dialforge.training.stages.mining import choose_rejected
from support.helpers import COMMAND, checksums, imported, rows_of
from support.tiny_families import save_tiny
from support.training_runs import QUICK, Listener, build_trainer, loaded, logged, moved, plan, train, weights

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_tiny("qwen3_vl", tmp_path_factory.mktemp("qwen"))


@pytest.fixture(scope="module")
def small_nano(trunk):
    keys = {"recipe": "nano", "base__trunk": trunk, "base__channels": [8] * 4, "base__width": 32, "base__batch": 4}
    keys |= {"render__recipe": "synclock", "render__count": 24, "render__plate_count": None, "base__checkpoints": 1}
    return keys | {f"held_out__{part}_rows": 8 for part in ("validation", "test", "probe")}


@pytest.fixture(scope="module")
def trisca(small_nano, tmp_path_factory):
    out, listener = tmp_path_factory.mktemp("trisca") / "run", Listener()
    return out, train("trisca", None, [], out, listener=listener, **small_nano), listener.lines


def test_a_bare_run_renders_trains_and_reports(trisca, open_page):
    out, outcome, lines = trisca
    assert [line.split(" into ")[0] for line in lines] == [
        f"Rendering {rows} rows of synclock at 96 px" for rows in ("8 train", "8 validation", "8 test", "14 probe")
    ]
    assert list(outcome.results) == ["base", "stage1", "stage2", "stage3"]
    assert all(result["metrics"]["clock"] and result["probe"]["clock"] for result in outcome.results.values())
    assert all(stage in open_page(outcome.report).inner_text("body") for stage in outcome.results)

    record = json.loads((out / "run.json").read_text())
    assert (
        record["stages"]["stage1"]["data"][0]["rows"] == 8 and len(record["stages"]["stage1"]["data"][0]["hash"]) == 16
    )
    assert logged(out, "stage3", "train/frac_reward_zero_std") and logged(out, "stage2", "eval/accuracy")

    start, base, first = (weights(out / folder) for folder in ("start", "base/model", "stage1/model"))
    assert all("language_model" in name or "lm_head" in name for name in moved(start, base))
    assert not moved(start, base) & moved(base, first) and not moved(
        weights(out / "stage3/model"), weights(out / "model")
    )
    assert type(loaded(out / "model")[0]).__module__.startswith("transformers.")


def test_training_runs_are_compared_stage_by_stage(trisca, tmp_path, open_page):
    (copy := tmp_path / "other/run").mkdir(parents=True)
    shutil.copy(trisca[1].report, copy)
    write_comparison([trisca[0], copy], tmp_path / "both.html")
    names = open_page(tmp_path / "both.html").locator("table.overall tbody th").all_inner_texts()
    assert {"stage3 (other/run)", f"base ({trisca[0].parent.name}/run)"} < set(names) and len(names) == 9
    with pytest.raises(InputError, match="at most 12"):
        write_comparison([copy] * 4, tmp_path / "many.html")


def test_a_mistyped_run_is_pointed_to_and_an_unlearnt_instrument_is_named(trisca, gauges):
    for wrong in (trisca[0].with_name("rum"), trisca[0].parent):
        with pytest.raises(InputError, match=f"Did you mean {trisca[0]}"):
            find_model(str(wrong), {})
    with pytest.warns(UserWarning, match="was not trained on gauges"):
        warn_of_untrained_instruments(find_model(str(trisca[0]), {}), EvalSet.open(gauges, None, None))


def test_a_finished_run_is_kept_and_other_settings_are_refused(trisca, small_nano):
    out, listener = trisca[0], Listener()
    before = checksums(out, "*/model/*")
    # Its own config.yaml is a recipe for the same run.
    train("trisca", None, [], out, recipe=str(out / "config.yaml"), listener=listener, device_batch=2)
    assert listener.lines == [f"{stage}: kept from an earlier run." for stage in ("base", "stage1", "stage2", "stage3")]
    for method, keys, message in (
        ("trisca", {"stage2__rate": 0.5}, "stage2.rate was 0.00075, now 0.5"),
        ("trisca", {"render__seed": 1}, "its data differed"),
        ("trisca", {"stages": "1,3"}, "its starting point differed"),
        ("sft", {}, "holds a run of trisca"),
    ):
        with pytest.raises(InputError, match=message):
            train(method, None, [], out, **small_nano | keys)
    with pytest.raises(InputError, match="not a training run"):
        train("sft", None, [], out / "data", **small_nano)
    assert checksums(out, "*/model/*") == before


def test_a_run_goes_on_with_other_data_and_keeps_its_held_out_sets(trisca, small_nano, tmp_path):
    out = shutil.copytree(trisca[0], tmp_path / "run", ignore=shutil.ignore_patterns("stage3"))
    later = plan("trisca", None, [imported(tmp_path, [{"time": "3:10"}])], out, "3", **small_nano)
    assert not later.jobs and later.held_out["test"] == (out / "data/test", "test")
    stages = later.all_stages
    assert RunRecord(later, "nano").starts_from == {stages["base"]: None, stages["stage3"]: stages["stage2"]}


def test_later_stages_start_from_an_earlier_one_and_learn_from_photographs(trisca, tmp_path):
    labels = [{"time": "3:10"}, {"value": 4, "min": 0, "max": 10, "unit": "bar"}, {"time": "7:45"}]
    photographs, out = imported(tmp_path, labels), tmp_path / "run"
    for stages in ("2", "3"):
        train("trisca", trisca[0] / "stage1", [photographs], out, stages, recipe=None)
    record = json.loads((out / "run.json").read_text())["stages"]
    assert list(record) == ["stage2", "stage3"] and record["stage3"]["inputs"]["start"].startswith("stage2")
    assert yaml.safe_load((out / "config.yaml").read_text())["stage2"]["rate"] == 0.00075

    with pytest.raises(InputError, match="stage2 that was not built on this stage1"):
        train("trisca", trisca[0] / "stage1", [trisca[0] / "data/synclock_triplet"], out, "1", recipe=None)
    shutil.rmtree(out / "stage2")
    with pytest.raises(InputError, match=r"stage3 was made with other settings \(its starting point"):
        train("trisca", trisca[0] / "stage1", [photographs], out, "2,3", recipe=None, stage2__rate=0.1)

    (reading,) = Reader(out).read(tmp_path / "photos/1.png", min=0, max=10, unit="bar")
    assert reading.status in ("ok", "unreadable") and (reading.value is None) == (reading.status != "ok")


def test_each_dataset_goes_to_the_stage_that_it_suits(flat_triplets, flat_clocks, flat_swaps, tmp_path):
    photographs = imported(tmp_path, [{"time": "3:10"}])
    given = [photographs, flat_clocks, flat_triplets]
    shared = plan("trisca", "a/b", given, tmp_path / "run").data
    assert shared == {"stage1": [flat_triplets], "stage2": [flat_clocks], "stage3": [photographs]}
    own = plan("trisca", "a/b", given[1:], tmp_path / "run", stage3__data=str(flat_swaps)).data
    assert own["stage3"] == [flat_swaps]
    assert plan("trisca", "a/b", given, tmp_path / "run", "1,2").data["stage2"] == [flat_clocks, photographs]


def test_the_wrong_kind_of_dataset_is_refused_with_the_right_command(flat_clocks, tmp_path):
    gauge = imported(tmp_path, [{"value": 4, "min": 0, "max": 10}])
    for method, data, stages, advice in (
        ("trisca", flat_clocks, None, "dialforge pairs --kind triplet --recipe clock_combined"),
        ("swap-dpo", gauge, None, "dialforge render --recipe clock_combined"),
        ("swap-dpo", flat_clocks, "3", "dialforge pairs --kind swap"),
        ("reader", gauge, None, "dialforge render --recipe gauge_combined"),
        ("trisca", flat_clocks, "4", "has the stages 1,2,3"),
        ("sft", tmp_path / "photos", None, "not a dialforge dataset"),
    ):
        with pytest.raises(InputError, match=advice):
            plan(method, "no/model", [data], tmp_path / "run", stages)
    with pytest.raises(InputError, match="holds gauges, and this run learns clocks"):
        plan("sft", "no/model", [flat_clocks], tmp_path / "run", eval_data=str(gauge))
    with pytest.raises(InputError, match="--eval-data would go unused"):
        plan("sft", "no/model", [gauge], tmp_path / "run", eval_data=str(gauge))
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("kind", "reply", "value", "wanted"),
    [
        ("mined", "08:15", 210, ("08:15", "mistake")),
        ("mined", "It is 3:31.", 210, ("06:18", "swap")),
        ("mined", "03:34", 210, (None, "mistake is too near the truth")),
        ("mined", "25:61", 210, (None, "no valid time in the answer")),
        ("mined", "12:00", 0, (None, "swap equals the truth")),
        ("swap", "08:15", 210, ("06:18", "swap")),
        ("swap", "", 68, (None, "swap is too near the truth")),
    ],
)
def test_mining_rules(kind, reply, value, wanted, flat_clocks, tmp_path):
    mining = plan("swap-dpo", "a/b", [flat_clocks], tmp_path, mining__rejected=kind).settings.mining
    assert choose_rejected({"id": "a", "status": "ok", "value": value}, reply, mining, 0) == wanted


def test_swap_dpo_from_sft_to_pairs_to_dpo(model, flat_clocks, tmp_path):
    # It learns to answer with one time, which is the whole of what mining needs.
    keys = {"sft__lora": False, "sft__rate": 0.01, "steps": None, "sft__steps": 100, "dpo__steps": 2, "sft__batch": 2}
    keys |= {"eval_data": str(flat_clocks), "held_out__validation_rows": 8, "sft__checkpoints": 2, "dpo__rate": 1e-3}
    keys |= {"prompts__rotating": "Now?"}
    outcome = train("swap-dpo", model, [flat_clocks], out := tmp_path / "run", **keys)
    pairs = rows_of(out / "pairs")
    assert not verify(out / "pairs").problems and len(pairs) + sum(outcome.mining["dropped"].values()) == 60
    assert Counter(json.loads(row["extra"])["rejected_from"] for row in pairs) == outcome.mining["kept"]
    assert all(clock.distance(row["value"], clock.parse_time(row["rejected"])) > 5 for row in pairs)
    mistakes = [row for row in pairs if json.loads(row["extra"])["rejected_from"] == "mistake"]
    replied = [parse_time(json.loads(row["extra"])["reply"]) for row in mistakes]
    assert mistakes and replied == [clock.parse_time(row["rejected"]) for row in mistakes]

    record = json.loads((out / "run.json").read_text())["stages"]
    scores = {int(step): score for step, score in record["sft"]["validation"].items()}
    assert list(scores) == [50, 100] and record["sft"]["chosen_step"] == max(
        scores, key=lambda step: (scores[step], step)
    )
    assert record["dpo"]["merge"] == {"answers": 8, "unchanged": 8}

    train("swap-dpo", out / "sft", [flat_clocks], tmp_path / "random", "2", mining__rejected="random", mining__rows=50)
    gaps = [
        clock.distance(row["value"], clock.parse_time(row["rejected"])) for row in rows_of(tmp_path / "random/pairs")
    ]
    assert len(gaps) == 50 and min(gaps) > 5 and len(set(gaps)) > 30
    with pytest.raises(DialforgeError, match=r"kept no pair \(no valid time in the answer: 4\)"):
        train("swap-dpo", model, [flat_clocks], tmp_path / "none", "2", mining__rows=4)


def test_the_best_checkpoint_is_the_result(model, flat_clocks, tmp_path, monkeypatch):
    scores = iter([0.2, 0.7, 0.1, 0.3])
    monkeypatch.setattr("dialforge.training.validation.Validation.accuracy", lambda *_: next(scores))
    keys = {"eval_data": str(flat_clocks), "held_out__validation_rows": 1, "sft__lora": False}
    train("sft", model, [flat_clocks], tmp_path, steps=4, sft__checkpoints=4, **keys)
    second, last = (weights(tmp_path / f"sft/checkpoints/checkpoint-{step}") for step in (2, 4))
    assert not moved(second, weights(tmp_path / "model")) and moved(second, last)


def test_grpo_rewards_what_eval_accepts(model, tmp_path):
    gauge = imported(tmp_path, [{"value": 4, "min": 0, "max": 10, "unit": "bar"}])
    trainer = build_trainer("trisca", "stage3", model, gauge, tmp_path / "run", stage3__format_weight=0)
    replies = ["4 bar", "4", "4 psi", "about 58 psi (4 bar)"]
    examples = [trainer.setup.examples[0]] * len(replies)
    completions = [[{"role": "assistant", "content": reply}] for reply in replies]
    prompts = [example["prompt"] for example in examples]
    rewards = trainer._calculate_rewards(examples, prompts, completions, [[0]] * len(replies))
    eval_set = EvalSet.open(gauge, None, None)
    accuracies = [headline_accuracy(eval_set, [Reply(eval_set.ids[0], reply)]) for reply in replies]
    assert rewards.flatten().tolist() == accuracies == [1, 1, 0, 1]


@pytest.mark.parametrize("fault", ["swapped", "damaged"])
@pytest.mark.parametrize("stage", ["sft", "pairs"])
def test_a_shard_that_is_not_the_manifests_stops_the_run(stage, fault, model, tmp_path):
    data = imported(tmp_path / "ours", [{"time": "3:10"}])
    (shard,) = data.glob("data/*.parquet")
    if fault == "swapped":
        (other,) = imported(tmp_path / "other", [{"time": "7:45"}]).glob("data/*.parquet")
        shutil.copy(other, shard)
    else:
        # One bit of the picture, which planning does not read.
        columns = pq.read_metadata(shard).row_group(0).to_dict()["columns"]
        (picture,) = [column for column in columns if column["path_in_schema"] == "image.bytes"]
        content = bytearray(shard.read_bytes())
        content[picture["data_page_offset"] + picture["total_compressed_size"] // 2] ^= 1
        shard.write_bytes(content)
    with pytest.raises(InputError, match=f"{shard.name}.*dialforge verify"):
        train("swap-dpo", model, [data], tmp_path / "run", stage)
    assert not list(tmp_path.glob("run/**/*.safetensors")) and not (tmp_path / "run/pairs").exists()


def test_a_checkpoint_that_cannot_be_resumed_whole_is_refused(model, flat_clocks, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train("sft", model, [flat_clocks], tmp_path, listener=Listener(("sft", 2)), sft__checkpoints=2)
    checkpoint = tmp_path / "sft/checkpoints/checkpoint-1"
    (checkpoint / "optimizer.pt").unlink()
    with pytest.raises(InputError, match="lacks the optimiser's state"):
        train("sft", model, [flat_clocks], tmp_path, sft__checkpoints=2)
    (checkpoint / "zero_to_fp32.py").touch()
    with pytest.raises(InputError, match="written with DeepSpeed"):
        train("sft", model, [flat_clocks], tmp_path, sft__checkpoints=2)


@pytest.mark.thorough
def test_two_processes_that_resume_a_torn_run_train_the_same_model_as_one(model, flat_triplets, tmp_path):
    # Adam would blow up the rounding of a gradient that is next to nothing.
    keys = {"steps": 4, "device_batch": 1, "stage1__checkpoints": 4, "stage1__weight": 1}
    keys |= {
        f"{stage}__{key}": value
        for stage in ("stage1", "stage2")
        for key, value in (("rate", 0.1), ("arguments__optim", "sgd"))
    }
    flags = [f"--set={key.replace('__', '.')}={json.dumps(value)}" for key, value in (QUICK | keys).items()]
    # The command gives this as --dtype, and would refuse to resume if that set anything else.
    keys["precision"] = "fp32"
    one, two = tmp_path / "one", tmp_path / "two"
    train("trisca", model, [flat_triplets], one, "1,2", **keys)

    # What a kill leaves: whole checkpoints, and one that was being written.
    with pytest.raises(KeyboardInterrupt):
        train("trisca", model, [flat_triplets], two, "1,2", listener=Listener(("stage1", 2)), **keys)
    shutil.copytree(two / "stage1/checkpoints/checkpoint-1", torn := two / "stage1/checkpoints/checkpoint-2")
    (torn / "trainer_state.json").write_text('{"global_st')
    command = ["train", "trisca", "--recipe=papers", f"--model={model}", f"--data={flat_triplets}", f"--out={two}"]
    result = subprocess.run(
        [*COMMAND, *command, "--stages=1,2", "--device=cpu", "--set=processes=2", "--dtype=float32", *flags],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0 and "stage1: 1/4" in result.stderr and result.stdout.count("model ") == 1, (
        result.stderr
    )

    assert json.loads((two / "run.json").read_text())["stages"]["stage2"]["device"] == "2 x CPU, fp32"
    start, alone, together = (weights(folder) for folder in (model, one / "model", two / "model"))
    assert max((alone[name] - start[name]).abs().max() for name in start) > 1e-2
    assert all(torch.allclose(alone[name], together[name], atol=1e-5) for name in start)


def test_varied_questions_are_trained_on_rewarded_and_scored(model, varied_triplets, tmp_path):
    sizes = {"held_out__test_rows": 12, "held_out__probe_rows": 0}
    outcome = train("trisca", model, [varied_triplets], tmp_path / "run", stages="3", **sizes)
    test_rows = rows_of(tmp_path / "run/data/test")
    assert len({row["language"] for row in test_rows}) > 1
    assert set(outcome.results["stage3"]["metrics"]["tasks"]) == {row["task"] for row in test_rows} - {"read"}

    trainer = build_trainer("trisca", "3", model, varied_triplets, tmp_path / "other")
    samples = [row["anchor"] | {"image": row["anchor_image"]} for row in rows_of(varied_triplets)]
    examples = [trainer.setup.stage.example(sample, 0, "{prompt}") for sample in samples]
    columns = {name: [example[name] for example in examples] for name in examples[0]}
    assert set(trainer.state_reward(columns.pop("prompt"), [one["rationale"] for one in samples], **columns)) == {1}
