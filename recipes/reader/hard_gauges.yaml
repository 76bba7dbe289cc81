extends: gauge_wild
name: reader_hard_gauges
description: Gauges with a hidden pivot, a busy face or odd numerals, and compasses, for the bundled reader
families:
  {contact_gauge: 22, gas_density: 5, poster_thermometer: 10, patio_thermometer: 5, airspeed: 6, speedometer: 4, barometer: 6,
   panel_meter: 3, moving_coil: 4, weighing_scale: 3, thermo_hygrometer: 2, compass: 14}
plates: {views: 2, frames_per_plate: 125}
count: 10_000
seed: 1
