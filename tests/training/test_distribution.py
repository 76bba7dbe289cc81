"""Two processes, under DDP and under FSDP, train as one does, and either goes on from the other's checkpoints."""

from dataclasses import replace

import pytest
import torch

from dialforge.training.methods import METHODS, STAGES
from dialforge.training.stages.stage import ModelStage, stage_class
from support.tiny_families import FAMILIES, save_tiny
from support.training_runs import weights
from support.two_processes import Training, run_on_two_processes

pytestmark = pytest.mark.slow
# A full reader's examples and losses are made for a whole batch, so a split batch gives it other gradients.
FULL_READER = METHODS["full-reader"].stages
MODEL_STAGES = [name for name in STAGES if issubclass(stage_class(name), ModelStage) and name not in FULL_READER]
RESUMED = ("whole", "adapter")


def distributions_of(stage):
    """The compact reader refuses FSDP."""
    return ["ddp"] if stage == "reader" else ["ddp", "fsdp"]


def settings_of(stage, **keys):
    """Return settings under which rounding stays small. Adam would blow up a gradient that is next to nothing."""
    own = {"rate": 1e-2, "arguments__adam_epsilon": 1e-3} | keys
    return {"device_batch": 1} | {f"{stage}__{key}": value for key, value in own.items()}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return {family: save_tiny(family, tmp_path_factory.mktemp(family)) for family in FAMILIES}


@pytest.fixture(scope="module")
def stages(models, trunk, flat_clocks, flat_triplets, flat_swaps):
    """Return two steps of every stage. Between them they have tied and untied heads, adapters and validation."""
    validated = {"eval_data": str(flat_clocks), "held_out__validation_rows": 2, "gradient_checkpointing": True}
    nano = settings_of("base", trunk=trunk, channels=[8] * 4, width=32, batch=4, checkpoints=1)
    # Batch normalisation sees one forward pass, so one process must have passes of the same size as two.
    reader = settings_of("reader", trunk=trunk, channels=[8] * 3, rate=1e-5) | {"device_batch": 2}
    stage2 = settings_of("stage2", checkpoints=2, rationales=0) | validated
    stage3 = settings_of("stage3", sigma=0.3) | {"stage2__rationales": 0}
    trainings = [
        Training("sft", "base", None, flat_clocks, nano | {"recipe": "nano"}),
        Training("sft", "sft", models["gemma3"], flat_clocks, settings_of("sft", lora=False)),
        Training("swap-dpo", "dpo", models["qwen2_5_vl"], flat_swaps, settings_of("dpo", lora=False)),
        Training("trisca", "stage1", models["qwen3_vl"], flat_triplets, settings_of("stage1", weight=1)),
        Training("trisca", "stage2", models["qwen2_5_vl"], flat_clocks, stage2),
        Training("trisca", "stage3", models["mllama"], flat_clocks, stage3),
        Training("reader", "reader", None, flat_clocks, reader | validated | {"recipe": "reader"}),
    ]
    return {training.stage: training for training in trainings}


@pytest.fixture(scope="module")
def resumed(models, flat_clocks, flat_swaps):
    """Return four steps with a checkpoint after each, of a whole model and of an adapter."""
    whole = settings_of("sft", lora=False, checkpoints=4) | {"steps": 4}
    adapter = settings_of("dpo", lora__dropout=0, checkpoints=4) | {"steps": 4}
    return {
        "whole": Training("sft", "sft", models["qwen3_vl"], flat_clocks, whole),
        "adapter": Training("swap-dpo", "dpo", models["qwen2_5_vl"], flat_swaps, adapter),
    }


@pytest.fixture(scope="module")
def runs(stages, resumed, tmp_path_factory):
    """Do all that needs two processes, and return the folder of the runs."""
    folder = tmp_path_factory.mktemp("runs")
    together = []
    for name, training in stages.items():
        for distribution in distributions_of(name):
            together.append(replace(training, out=folder / distribution / name, with_fsdp=distribution == "fsdp"))
    for name, training in resumed.items():
        training = replace(training, out=folder / "resumed" / name)
        replace(training, stop_after=1).run()
        together += [replace(training, with_fsdp=True, stop_after=step) for step in (2, 3)]
    run_on_two_processes(together, folder)
    return folder


@pytest.mark.parametrize("stage", MODEL_STAGES)
def test_ddp_and_fsdp_give_the_gradients_of_one_process(stage, stages, runs, tmp_path):
    replace(stages[stage], out=tmp_path).run()
    alone = torch.load(tmp_path / "gradients.pt")
    assert len(alone) == 2
    for distribution in distributions_of(stage):
        together = torch.load(runs / distribution / stage / "gradients.pt")
        for step, (wanted, got) in enumerate(zip(alone, together, strict=True)):
            # A gradient that is zero in theory, as that of a key's bias is, holds nothing but rounding.
            rounding = 1e-6 * max(gradient.norm() for gradient in wanted.values())
            assert rounding > 0 and got.keys() == wanted.keys()
            errors = {name: (got[name] - wanted[name]).norm() for name in wanted}
            wrong = {
                name: float(error / wanted[name].norm())
                for name, error in errors.items()
                if not error <= 1e-3 * wanted[name].norm() + rounding
            }
            assert not wrong, (distribution, step)


@pytest.mark.parametrize("name", RESUMED)
def test_a_run_goes_from_one_process_to_fsdp_and_back(name, resumed, runs, tmp_path):
    training = resumed[name]
    out = runs / "resumed" / name
    assert (out / training.stage / "checkpoints/checkpoint-3/optimizer.bin").is_file()
    replace(training, out=out).run()
    assert len(torch.load(out / "gradients.pt")) == 1

    replace(training, out=tmp_path).run()
    start = weights(training.model)
    unbroken = weights(tmp_path / training.stage / "model")
    assert max((unbroken[key] - start[key]).abs().max() for key in start) > 1e-3
    torch.testing.assert_close(weights(out / training.stage / "model"), unbroken, atol=1e-5, rtol=0)
