description: Gauges from the front, in soft light
instrument: gauge
condition: clean
families: {pressure: 3, half_circle: 2}
count: 1024
size: 448
