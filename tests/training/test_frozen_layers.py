"""`frozen_layers`, `cache_frozen` and `tower_layers`: what stays as it was, and that the cache changes no result."""

import re

import pytest
import torch

from dialforge.common.errors import InputError
from dialforge.models.model_source import find_model
from dialforge.models.vlm import load_chat_processor
from dialforge.training.trainers.frozen_layers import check_cacheable, freeze_first_layers
from support.tiny_families import FAMILIES, OTHER_FAMILIES, save_tiny
from support.training_runs import Listener, build_trainer, first_step, moved, plan, train, weights

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return {family: save_tiny(family, tmp_path_factory.mktemp(family)) for family in ("smolvlm", "gemma3", "llava")}


@pytest.mark.parametrize("family", FAMILIES | OTHER_FAMILIES)
def test_the_first_layer_and_the_embeddings_before_it_are_frozen(family):
    model, _ = (FAMILIES | OTHER_FAMILIES)[family]()
    freeze_first_layers(model, 1, "sft")
    frozen = {name for name, weight in model.named_parameters() if not weight.requires_grad}
    in_tower = {name for name, _ in model.named_parameters() if re.search(r"\.(visual|vision_\w+)\.", name)}
    before = {name for name in in_tower if re.search(r"embed|pre_layrnorm|layernorm_pre", name) and "post" not in name}
    first = {name for name in in_tower if re.search(r"(?<!global_transformer)\.(layers|blocks)\.0\.", name)}
    assert before and first and frozen == before | first


def loss_and_gradients(trainer):
    """Also count how often the tower's first layer did its arithmetic."""
    calls = []
    (norm,) = (module for name, module in trainer.model.named_modules() if name.endswith("layers.0.layer_norm1"))
    trainer.model.zero_grad()
    with norm.register_forward_hook(lambda *_: calls.append(1)):
        loss, _, _ = first_step(trainer)
    learning = {name: weight.grad for name, weight in trainer.model.named_parameters() if weight.grad is not None}
    return loss, learning, len(calls)


@pytest.mark.parametrize(
    ("family", "method", "stage", "layers", "keys"),
    [
        ("smolvlm", "sft", "sft", 2, {"sft__lora__dropout": 0}),
        ("smolvlm", "trisca", "stage1", 2, {}),
        ("smolvlm", "swap-dpo", "dpo", 1, {"dpo__lora": False}),
        ("gemma3", "sft", "sft", 1, {"sft__lora": False}),
    ],
)
def test_the_cache_gives_the_same_loss_and_gradients(
    family, method, stage, layers, keys, models, flat_triplets, flat_swaps, tmp_path
):
    arguments = (method, stage, models[family], flat_swaps if stage == "dpo" else flat_triplets, tmp_path)
    keys = keys | {f"{stage}__frozen_layers": layers, "device_batch": 2}
    loss, gradients, calls = loss_and_gradients(build_trainer(*arguments, **keys))
    assert calls and any(gradient.any() for gradient in gradients.values())

    trainer = build_trainer(*arguments, **keys, **{f"{stage}__cache_frozen": True})
    cold = loss_and_gradients(trainer)
    warm = loss_and_gradients(trainer)
    damaged_file = min(tmp_path.glob(f"{stage}/frozen_outputs/*/*"))
    damaged_file.write_bytes(damaged_file.read_bytes()[:-4])
    mended = loss_and_gradients(trainer)
    for cached_loss, cached_gradients, _ in (cold, warm, mended):
        assert cached_loss == pytest.approx(loss, abs=1e-6)
        torch.testing.assert_close(cached_gradients, gradients, atol=1e-6, rtol=1e-4)
    assert cold[2] > 0 and (warm[2], mended[2]) == (0, 1)


def test_a_run_on_small_pictures_resumes_with_its_cache_and_then_removes_it(models, flat_clocks, tmp_path):
    small = {"do_image_splitting": False, "max_image_size": {"longest_edge": 16}, "image_seq_len": 1}
    # These steps go twice through the data. Adam would blow up the rounding of a gradient that is next to nothing.
    keys = {"steps": 4, "sft__batch": 30, "device_batch": 30, "sft__checkpoints": 2, "gradient_checkpointing": True}
    keys |= {"sft__lora": False, "sft__rate": 0.1, "sft__arguments__optim": "sgd", "sft__frozen_layers": 2}
    keys |= {"processor": small}
    arguments = ("sft", models["smolvlm"], [flat_clocks])
    plain, cached = tmp_path / "plain", tmp_path / "cached"
    train(*arguments, plain, **keys)
    with pytest.raises(KeyboardInterrupt):
        train(*arguments, cached, listener=Listener(("sft", 3)), sft__cache_frozen=True, **keys)
    assert len(list(cached.glob("sft/frozen_outputs/*/*"))) == 60
    with pytest.raises(InputError, match=r"sft\.frozen_layers was 2, now 1"):
        train(*arguments, cached, **keys | {"sft__frozen_layers": 1})
    train(*arguments, cached, sft__cache_frozen=True, **keys)
    assert not (cached / "sft/frozen_outputs").exists()

    result = weights(cached / "model")
    torch.testing.assert_close(result, weights(plain / "model"))
    changed = " ".join(moved(weights(models["smolvlm"]), result))
    assert "encoder.layers.2" in changed and not re.search(r"encoder\.layers\.[01]|vision_model\.embed", changed)
    # `eval` and `read` load the processor like this, and so give the model pictures of the size that it learnt.
    processor = load_chat_processor(find_model(str(cached), {}))
    assert (processor.image_seq_len, processor.image_processor.max_image_size["longest_edge"]) == (1, 16)
    assert not processor.image_processor.do_image_splitting


def test_a_short_tower_keeps_its_first_layers_and_loads_like_any_model(models, flat_clocks, tmp_path):
    arguments = ("sft", models["smolvlm"], [flat_clocks])
    train(*arguments, tmp_path / "run", tower_layers=2, sft__frozen_layers=1)
    before, after = weights(models["smolvlm"]), weights(tmp_path / "run/model")
    assert before.keys() - after.keys() == {name for name in before if "encoder.layers.2" in name} != set()
    changed = " ".join(moved(after, before))
    assert "encoder.layers.1" in changed and "encoder.layers.0" not in changed
    with pytest.raises(InputError, match="has only 3 layers, not 4"):
        train(*arguments, tmp_path / "too_long", tower_layers=4)
    with pytest.raises(InputError, match="and this is llava"):
        train("sft", models["llava"], [flat_clocks], tmp_path / "other", tower_layers=1)


def test_what_cannot_be_frozen_or_cached_is_refused(models, flat_clocks, tmp_path):
    for keys, message in (
        ({"sft__cache_frozen": True}, "cache_frozen needs frozen_layers"),
        ({"reader__frozen_layers": 1}, "the compact reader has no vision tower"),
    ):
        with pytest.raises(InputError, match=message):
            plan("sft", "no/model", [flat_clocks], tmp_path, **keys)
    for keys, message in (
        ({"sft__frozen_layers": 3}, "has only 2 layers, not 3"),
        ({"sft__frozen_layers": 1, "sft__cache_frozen": True}, "and this is llava"),
    ):
        with pytest.raises(InputError, match=message):
            build_trainer("sft", "sft", models["llava"], flat_clocks, tmp_path, **keys)
    with pytest.raises(InputError, match="distributed=ddp"):
        check_cacheable(OTHER_FAMILIES["smolvlm"]()[0], is_sharded=True, stage_name="sft")
