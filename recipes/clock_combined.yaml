description: Clocks from many angles, with hard light, glare, blur and noise
instrument: clock
condition: combined
families: {wall: 1}
count: 1024
size: 448
