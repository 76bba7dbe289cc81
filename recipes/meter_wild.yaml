description: Instruments with several indicators, such as meters and stopwatches, as photographs come
instrument: gauge
condition: wild
families:
  {water_meter: 16, electricity_meter: 14, gas_meter: 12, dial_indicator: 12, stopwatch: 12, compass: 10, weather_station: 7,
   altimeter: 6, thermo_hygrometer: 6, boiler_gauge: 5}
continuous: true
carry: 0.5
wear: [0, 0.5]
# Small dials need a near, sharp and fairly square view.
appearance: {distance: [1.05, 1.35], yaw_deg: [-32, 32], pitch_deg: [-28, 28], exposure_ev: [-1.2, 0.8], blur: [0, 0.25], skew: [0, 0.7]}
plates: {mild_view: true}
count: 10_000
size: 448
