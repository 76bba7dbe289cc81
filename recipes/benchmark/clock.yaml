name: benchmark_clock
instrument: clock
families: wall
split: test
count: 128
# Few frames a plate, since confidence intervals resample by housing.
plates: {frames_per_plate: 8}
