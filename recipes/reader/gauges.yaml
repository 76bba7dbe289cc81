extends: gauge_wild
name: reader_gauges
description: Gauges for the bundled reader
families:
  {process: 13, thermometer: 10, garden_thermometer: 13, gas_density: 11, automotive: 6, panel_meter: 4, hygrometer: 7,
   vacuum: 3, barometer: 8, oil_temperature: 3, pressure: 2, speedometer: 8, tachometer: 3, moving_coil: 3,
   half_circle: 1, weighing_scale: 5}
plates: {frames_per_plate: 120}
count: 16_000
