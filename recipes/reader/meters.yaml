extends: meter_wild
name: reader_meters
description: Instruments with several indicators or a straight scale, for the bundled reader
families:
  {water_meter: 11, electricity_meter: 6, gas_meter: 5, dial_indicator: 14, stopwatch: 13, compass: 13, weather_station: 7,
   altimeter: 3, thermo_hygrometer: 4, boiler_gauge: 3, liquid_thermometer: 8, flowmeter: 3, sight_glass: 2, edgewise_meter: 2}
plates: {frames_per_plate: 100}
count: 8000
