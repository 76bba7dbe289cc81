description: Clocks from the front, in soft light
instrument: clock
condition: clean
families: {wall: 1}
count: 1024
size: 448
