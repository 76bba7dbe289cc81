description: Clocks from many angles, in soft light
instrument: clock
condition: view
families: {wall: 1}
count: 1024
size: 448
