description: Gauges of every family that has one dial, as photographs come; the mix that transfers best
instrument: gauge
condition: wild
families:
  {process: 24, thermometer: 15, garden_thermometer: 16, gas_density: 6, automotive: 6, panel_meter: 6, hygrometer: 5,
   vacuum: 4, barometer: 3, oil_temperature: 3, pressure: 3, speedometer: 3, tachometer: 2, moving_coil: 2,
   contact_gauge: 3, patio_thermometer: 2, poster_thermometer: 2, airspeed: 1, half_circle: 1, weighing_scale: 1}
continuous: true
wear: [0, 0.7]
# Photographs of gauges are taken from nearer, and more squarely, than those of clocks.
appearance: {distance: [1.2, 1.5], yaw_deg: [-40, 40], pitch_deg: [-30, 30], exposure_ev: [-1.3, 0.8], blur: [0, 0.4]}
plates: {mild_view: true}
count: 10_000
size: 448
