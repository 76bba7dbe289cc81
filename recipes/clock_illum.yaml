description: Clocks from the front, with hard light, glare and blur
instrument: clock
condition: illum
families: {wall: 1}
count: 1024
size: 448
