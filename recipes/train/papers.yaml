# Every training recipe starts from this one. A setting that the papers do not give is marked as ours.
description: The papers' settings, which every other training recipe starts from
model: Qwen/Qwen3-VL-4B-Instruct
seed: 0
precision: auto
gradient_checkpointing: true
device_batch: 4
answer_batch: 16
max_tokens: 256
# The Swap-DPO paper used zero3, which rounds the weights to bf16 between stages.
distributed: fsdp

render: {recipe: clock_combined, count: 24576, size: 448}
held_out: {validation_rows: 256, test_rows: 512, probe_rows: 252, plates: 16}

prompts:
  rotating:
    - >-
      Read the most prominent analog clock in the picture. Its short, thick hand gives the hour and its long hand the
      minutes; leave any second hand aside. Take the hour that the short hand last passed, and the nearest minute.
      Reply as HH:MM. If there is no analog clock, reply NO CLOCK.
    - >-
      What time is on the analog clock that stands out most? Hours come from the shorter, thicker hand, and seconds do
      not count. Between two hours choose the earlier one, and round to the nearest minute. Write only HH:MM, or
      NO CLOCK if the picture has none.
    - >-
      Find the main analog clock and tell its time in the form HH:MM. The stubby hand is the hour hand: when it lies
      between two numerals, use the lower. Give the closest minute, and pay no attention to a second hand. With no
      clock in sight, answer NO CLOCK.
  short: What time does the main analog clock show? Reply as HH:MM, or NO CLOCK if there is none.

# Swap-DPO. Ours: the rate of SFT, which the paper does not give, and the rank of its adapter.
sft: {epochs: 10, batch: 256, rate: 1e-4, lora: {rank: 64, alpha: 64, dropout: 0.05}}
mining: {rejected: mined, tolerance: 2, least_gap: 5, max_tokens: 16}
dpo: {epochs: 4, batch: 256, rate: 2e-6, projector_rate: 1e-5, beta: 0.3, lora: {rank: 64, alpha: 64, dropout: 0.05}}

# TriSCA. Ours: the batches, the length of the weight's warm-up, and all of stage 3 but its epochs and rate.
stage1: {epochs: 3, batch: 128, rate: 2e-5, weight: 0.1, weight_warmup: 0.1, answers: anchor}
stage2: {epochs: 3, batch: 128, rate: 2e-7, rationales: 1}
stage3: {epochs: 3, batch: 16, rate: 2e-7, generations: 8, temperature: 1, sigma: 0.1, format_weight: 0.1}

# nano, and the warm-up of its decoder.
base:
  trunk: resnet18.a1_in1k
  channels: [32, 64, 128, 128]
  size: 96
  width: 96
  layers: 2
  steps: 700
  batch: 64
  rate: 4e-3
  decay: 0.01
  rationales: 0.3
  checkpoints: 2

reader: {trunk: resnet18.a1_in1k, channels: [32, 48, 96], epochs: 2, batch: 32, rate: 4e-3, warmup: 0.05, decay: 0.05, checkpoints: 4}

# The full reader's networks. The finder and the face network have `reader.trunk`. The text network's batch is of rows.
finder: {steps: 7500, batch: 16, rate: 1.5e-3, warmup: 0.03, decay: 0.02, checkpoints: 10}
face: {steps: 20_000, batch: 16, rate: 2e-3, warmup: 0.02, decay: 0.02, checkpoints: 20}
text: {steps: 18_000, batch: 6, rate: 3e-3, warmup: 0.03, decay: 0.05, checkpoints: 10}
hands: {steps: 6400, batch: 32, rate: 3e-3, warmup: 0.03, decay: 0.05, checkpoints: 10}
