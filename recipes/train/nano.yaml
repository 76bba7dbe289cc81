description: A small trunk and a tiny decoder that learn clocks on two cores
model: nano
gradient_checkpointing: false
device_batch: 64
answer_batch: 64
max_tokens: 48
processes: 1
distributed: ddp

render:
  recipe: clock_clean
  count: 18432
  size: 96
  plate_count: 32
  pairs: {vary: [style, pose, light], negative_look: [anchor, positive]}

# Adapters reach linear layers only, and this trunk has none. So SFT trains the whole model.
sft: {epochs: 1, batch: 32, rate: 3e-3, warmup: 0.05, decay: 0.01, lora: false, checkpoints: 4}
mining: {rows: 6144}
dpo: {epochs: 0.5, batch: 32, rate: 1e-4, projector_rate: 5e-5, lora: {rank: 8, alpha: 8}, checkpoints: 4}

stage1: {epochs: 1.5, batch: 16, rate: 7.5e-4, weight: 0.5, answers: all, warmup: 0.05, decay: 0.01, checkpoints: 4}
stage2: {epochs: 2.25, batch: 32, rate: 7.5e-4, warmup: 0.05, decay: 0.01, rationales: 0.1, checkpoints: 4}
stage3: {steps: 60, batch: 8, rate: 2e-5, sigma: 0.03, checkpoints: 4}
