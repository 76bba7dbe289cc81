description: Gauges from many angles, in soft light
instrument: gauge
condition: view
families: {pressure: 3, half_circle: 2}
count: 1024
size: 448
