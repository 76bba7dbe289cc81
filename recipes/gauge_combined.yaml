description: Gauges from many angles, with hard light, glare, blur and noise
instrument: gauge
condition: combined
families: {pressure: 3, half_circle: 2}
count: 1024
size: 448
