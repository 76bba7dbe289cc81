extends: gauge.yaml
name: benchmark_gauge
split: probe
scale: {min: 0, max: 100, unit: "%", step: 5, label_step: 25, sweep_deg: 180}
states: [30, 35, 40, 45, 50, 55, 60]
states_in_turn: true
