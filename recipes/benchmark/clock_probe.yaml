extends: clock.yaml
name: benchmark_clock
split: probe
# Seven states against eight plates in turn, so that no state keeps to one plate.
states: [10:07, 10:08, 10:09, 10:10, 10:11, 10:12, 10:13]
states_in_turn: true
