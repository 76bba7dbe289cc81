"""Every loss against a computation by hand, on each of the papers' families."""

import math

import pytest
import torch
import transformers
from PIL import ImageOps

from dialforge.answers.reward import score
from support.tiny_families import FAMILIES, OTHER_FAMILIES, save_tiny
from support.training_runs import Listener, build_trainer, first_step, loaded, logged, moved, train, weights

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=FAMILIES)
def model(request, tmp_path_factory):
    return save_tiny(request.param, tmp_path_factory.mktemp(request.param))


@pytest.fixture(scope="module", params=FAMILIES | OTHER_FAMILIES)
def any_model(request, tmp_path_factory):
    return save_tiny(request.param, tmp_path_factory.mktemp(request.param))


def inputs_for(processor, picture, prompt, response=""):
    content = [{"type": "image"}, {"type": "text", "text": prompt}]
    text = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
    # A model that has a BOS gets exactly one.
    start = processor.tokenizer.bos_token or ""
    text = start + text.removeprefix(start) + response
    return processor(images=[[picture]], text=[text], return_tensors="pt", add_special_tokens=False)


def log_probabilities(vlm, processor, example, key):
    """Return the log probabilities of the response's tokens, from one sample alone: no padding, collator or TRL."""
    picture, prompt = example["images"][0], example["prompt"][0]["content"]
    asked = inputs_for(processor, picture, prompt).input_ids.shape[1]
    inputs = inputs_for(processor, picture, prompt, example[key][0]["content"] + "</s>")
    chances = vlm(**inputs).logits[0, asked - 1 : -1].log_softmax(-1)
    return chances.gather(1, inputs.input_ids[0, asked:, None])[:, 0]


def test_only_the_response_is_supervised_and_the_picture_counts(any_model, flat_clocks, tmp_path):
    trainer = build_trainer(
        "trisca", "stage2", any_model, flat_clocks, tmp_path, device_batch=2, stage2__rationales=0.5
    )
    loss, examples, batches = first_step(trainer)
    vlm, processor = loaded(any_model)
    by_hand = torch.cat([log_probabilities(vlm, processor, example, "completion") for example in examples])
    assert loss == pytest.approx(-by_hand.mean().item(), abs=1e-5)

    supervised = [processor.decode(labels[labels != -100]) for batch in batches for labels in batch["labels"]]
    assert supervised == [example["completion"][0]["content"] + "</s>" for example in examples]
    assert {"Answer:" in text for text in supervised} == {True, False}

    changed = [example | {"images": [ImageOps.invert(example["images"][0])]} for example in examples]
    losses = [trainer.compute_loss(trainer.model, trainer.data_collator(some)).item() for some in (changed, examples)]
    assert abs(losses[0] - losses[1]) > 1e-5


def feature(vlm, processor, picture):
    inputs = processor.image_processor(images=[[picture]], return_tensors="pt")
    if isinstance(vlm, transformers.MllamaForConditionalGeneration):
        tiles = inputs.pop("num_tiles")[0][0]
        tokens = vlm.model.vision_model(**inputs).last_hidden_state[0, 0, :tiles].flatten(0, 1)
    else:
        inputs.pop("num_crops", None)
        tokens = vlm.get_image_features(**inputs).pooler_output[0]
    return tokens.mean(0) / tokens.mean(0).norm()


@pytest.mark.parametrize("answered", ["anchor", "all"])
def test_the_triplet_loss(model, flat_triplets, tmp_path, answered):
    keys = {"device_batch": 2, "steps": 8, "stage1__weight_warmup": 0.5, "stage1__answers": answered}
    trainer = build_trainer("trisca", "stage1", model, flat_triplets, tmp_path, **keys)
    loss, examples, _ = first_step(trainer)
    vlm, processor = loaded(model)
    taught = [*examples, *(other for example in examples for other in example["others"] if answered == "all")]
    answers = torch.cat([log_probabilities(vlm, processor, example, "completion") for example in taught])
    hinges = []
    for example in examples:
        anchor, positive, negative = (
            feature(vlm, processor, member["images"][0]) for member in [example, *example["others"]]
        )
        hinges.append(
            max(
                0,
                math.dist(anchor.tolist(), positive.tolist())
                - math.dist(anchor.tolist(), negative.tolist())
                + example["margin"],
            )
        )
    # The first of the four steps over which the weight rises to 0.1.
    assert max(hinges) > 0.1 and loss == pytest.approx(-answers.mean().item() + 0.025 * sum(hinges) / 4, abs=1e-5)


def test_stage_one_moves_the_tower_alone(model, flat_triplets, tmp_path):
    train("trisca", model, [flat_triplets], tmp_path, "1", gradient_checkpointing=True)
    before, after = weights(model), weights(tmp_path / "model")
    of_language = {name for name in before if "language_model" in name or "lm_head" in name}
    changed = moved(before, after)
    assert of_language and not changed & of_language
    assert any("patch_embed" in name for name in changed) and len(changed) > 0.8 * len(before.keys() - of_language)


def test_the_dpo_loss(any_model, flat_swaps, tmp_path):
    trainer = build_trainer("swap-dpo", "dpo", any_model, flat_swaps, tmp_path, device_batch=2, dpo__lora__dropout=0)
    assert first_step(trainer)[0] == pytest.approx(math.log(2), abs=1e-6)
    trainable = {name: weight for name, weight in trainer.model.named_parameters() if weight.requires_grad}
    assert not any("lm_head" in name or "embed_tokens" in name for name in trainable)
    for weight in trainable.values():
        weight.data += 0.03 * torch.randn_like(weight)
    loss, examples, _ = first_step(trainer)

    reference, processor = loaded(any_model)

    def gain(example, key):
        return (
            log_probabilities(trainer.model, processor, example, key)
            - log_probabilities(reference, processor, example, key)
        ).sum()

    margins = torch.stack([gain(example, "chosen") - gain(example, "rejected") for example in examples])
    assert loss == pytest.approx((1 + (-0.3 * margins).exp()).log().mean().item(), abs=1e-5)
    assert abs(loss - math.log(2)) > 1e-3

    rates = {group["lr"]: group["params"] for group in trainer.create_optimizer().param_groups if group["weight_decay"]}
    names = {id(weight): name for name, weight in trainable.items()}
    assert all("modules_to_save" in names[id(weight)] for weight in rates[1e-5])
    assert {"vis" in names[id(weight)] for weight in rates[2e-6]} == {True, False}


def test_dpo_widens_its_margin_and_merges(model, flat_swaps, tmp_path):
    keys = {"steps": 3, "dpo__batch": 24, "device_batch": 24, "dpo__rate": 1e-3, "dpo__lora__dropout": 0}
    train("swap-dpo", model, [flat_swaps], tmp_path, "3", **keys)
    margins = logged(tmp_path, "dpo", "train/rewards/margins")
    assert logged(tmp_path, "dpo", "train/loss")[0] == pytest.approx(math.log(2), abs=1e-4)
    assert margins[0] == 0 and margins == sorted(margins) and margins[-1] > 1e-3
    assert not (tmp_path / "model/adapter_config.json").exists() and moved(weights(model), weights(tmp_path / "model"))


def test_the_grpo_loss(any_model, flat_clocks, tmp_path, monkeypatch):
    trainer = build_trainer(
        "trisca", "stage3", any_model, flat_clocks, tmp_path, device_batch=2, stage2__rationales=0, stage3__sigma=0.3
    )
    vlm, processor = loaded(any_model)
    replies = ["3:00", "09:41", "12:15", "no"]
    sample = trainer._generate_single_turn

    def scripted(*arguments, **options):
        """An untrained model writes no time, so it really samples, and then these take the place of what it wrote."""
        tokens = [processor.tokenizer(reply + "</s>", add_special_tokens=False).input_ids for reply in replies]
        return tokens, *sample(*arguments, **options)[1:]

    monkeypatch.setattr(trainer, "_generate_single_turn", scripted)
    trainer.state.max_steps = 2
    first_step(trainer)

    examples = [trainer.setup.examples[position] for position in (0, 0, 1, 1)]
    rewards = torch.tensor(
        [score(reply, example["answer"], sigma=0.3).overall for reply, example in zip(replies, examples, strict=True)]
    )
    groups = rewards.view(2, 2)
    advantages = ((groups - groups.mean(1, keepdim=True)) / (groups.std(1, keepdim=True) + 1e-4)).flatten()
    means = [
        log_probabilities(vlm, processor, example | {"reply": [{"content": reply}]}, "reply").mean()
        for reply, example in zip(replies, examples, strict=True)
    ]
    # On policy the loss is 0 whatever the model, and all that it says is in its gradient.
    (-(advantages * torch.stack(means)).mean()).backward()
    for (name, by_hand), weight in zip(vlm.named_parameters(), trainer.model.parameters(), strict=True):
        if by_hand.grad is not None:
            assert torch.allclose(weight.grad, by_hand.grad, atol=1e-5, rtol=1e-3), name
    assert advantages.abs().min() > 0.5 and trainer._metrics["train"]["frac_reward_zero_std"] == [0]


def test_weights_move_at_the_papers_rate_under_bf16(model, flat_clocks, tmp_path):
    loaded(model)[0].bfloat16().save_pretrained(half := tmp_path / "half")
    loaded(model)[1].save_pretrained(half)
    train("trisca", half, [flat_clocks], tmp_path / "run", "2", precision="bf16", steps=1, stage2__batch=1)
    before, after = (
        torch.cat([weight.flatten() for weight in weights(folder).values()])
        for folder in (half, tmp_path / "run/model")
    )
    steps = (after - before).abs()
    assert (before.dtype, after.dtype) == (torch.bfloat16, torch.float32)
    assert steps[steps > 0].median() == pytest.approx(2e-7, rel=0.2) and (steps > 0).float().mean() > 0.5
    # In bf16 itself, nearly all of it would have been lost.
    assert (after.bfloat16() != before).float().mean() < 0.1


def test_a_resumed_run_equals_an_unbroken_one(model, flat_clocks, tmp_path):
    for name, lora in (("whole", False), ("adapter", {"rank": 2, "dropout": 0.3})):
        keys = {"steps": 3, "sft__checkpoints": 3, "sft__batch": 2, "sft__rate": 1e-3, "sft__lora": lora}
        train("sft", model, [flat_clocks], tmp_path / name, **keys)
        with pytest.raises(KeyboardInterrupt):
            train("sft", model, [flat_clocks], tmp_path / f"{name}2", listener=Listener(("sft", 2)), **keys)
        train("sft", model, [flat_clocks], tmp_path / f"{name}2", listener=Listener(("sft", 0)), **keys)
        unbroken, resumed = (weights(tmp_path / run / "model") for run in (name, f"{name}2"))
        assert moved(weights(model), unbroken) and not moved(unbroken, resumed)
