extends: clock.yaml
name: benchmark_gauge
instrument: gauge
families: half_circle
