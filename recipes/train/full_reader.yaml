description: The full reader from its pretrained trunk, as the bundled one was trained
model: nano
networks: full
device_batch: 64
answer_batch: 8
processes: 1
distributed: ddp
reader: {trunk: mobilenetv4_conv_small.e2400_r224_in1k}
# Each of these recipes has a count and a size of its own.
render:
  recipe:
    - ../reader/clocks.yaml
    - ../reader/hard_clocks.yaml
    - ../reader/gauges.yaml
    - ../reader/hard_gauges.yaml
    - ../reader/meters.yaml
    - ../reader/scenes.yaml
  count: ~
  size: ~
held_out: {validation_rows: 0, test_rows: 128, probe_rows: 0, plates: 16}
