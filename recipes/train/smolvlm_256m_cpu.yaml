description: SmolVLM-256M, cut down to learn clean clocks on two cores
extends: smolvlm_256m
processor: {size: {longest_edge: 128}, max_image_size: {longest_edge: 128}, image_seq_len: 4}
# At this size, the angles of the hands can be read from the tower's early layers, and not from its last.
tower_layers: 4
gradient_checkpointing: false
max_tokens: 10
prompts: {rotating: "Time?", short: "Time?"}
render: {recipe: clock_clean, count: 4096, size: 128, plate_count: 32}
held_out: {validation_rows: 128, test_rows: 512, probe_rows: 0}
sft:
  epochs: 2
  batch: 8
  rate: 3e-4
  projector_rate: 5e-4
  decay: 0.01
  lora: {rank: 16, alpha: 32, dropout: 0}
  frozen_layers: 2
  cache_frozen: true
  checkpoints: 4
