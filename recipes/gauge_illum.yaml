description: Gauges from the front, with hard light, glare and blur
instrument: gauge
condition: illum
families: {pressure: 3, half_circle: 2}
count: 1024
size: 448
