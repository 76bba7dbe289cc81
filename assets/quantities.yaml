# For each unit, ranges that real instruments come in.
quantities:
  pressure:
    titles: [PRESSURE, PRESSURE GAUGE, HYDRAULIC, AIR, STEAM, WATER, OIL]
    conversions: &pressures {bar: [1, 0], psi: [14.503774, 0], kPa: [100, 0], MPa: [0.1, 0], kgf/cm²: [1.0197162, 0]}
    units:
      bar: [[0, 1], [0, 1.6], [0, 2.5], [0, 4], [0, 6], [0, 10], [0, 16], [0, 25], [0, 40], [0, 60], [0, 100], [0, 160], [0, 250], [0, 400]]
      psi: [[0, 15], [0, 30], [0, 60], [0, 100], [0, 160], [0, 200], [0, 300], [0, 600], [0, 1000], [0, 3000], [0, 5000]]
      kPa: [[0, 10], [0, 60], [0, 100], [0, 250], [0, 400], [0, 1000], [0, 1600]]
      MPa: [[0, 0.1], [0, 0.25], [0, 0.6], [0, 1], [0, 1.6], [0, 2.5], [0, 6], [0, 25]]
      kgf/cm²: [[0, 4], [0, 10], [0, 25], [0, 100]]
      mbar: [[0, 60], [0, 250], [0, 600]]
  compound:
    titles: [COMPOUND, PRESSURE]
    conversions: *pressures
    units:
      bar: [[-1, 0.6], [-1, 1.5], [-1, 3], [-1, 5], [-1, 9]]
      MPa: [[-0.1, 0.3], [-0.1, 0.5], [-0.1, 0.9]]
      kPa: [[-100, 150], [-100, 300], [-100, 500]]
  vacuum:
    titles: [VACUUM]
    conversions: &vacuums {bar: [1, 0], kPa: [100, 0], inHg: [29.529983, 0]}
    units:
      bar: [[-1, 0]]
      kPa: [[-100, 0]]
      inHg: [[-30, 0]]
  temperature:
    conversions: &temperatures {°C: [1, 0], °F: [1.8, 32]}
    units:
      °C: [[0, 60], [0, 100], [0, 120], [0, 200], [-20, 60], [-30, 50], [40, 120], [50, 300]]
      °F: [[0, 250], [-40, 120], [50, 300], [100, 260]]
  voltage:
    units:
      V: [[0, 5], [0, 10], [0, 15], [0, 30], [0, 50], [0, 250], [0, 300], [0, 500], [8, 16], [-10, 10]]
      mV: [[0, 100], [-50, 50]]
      kV: [[0, 12]]
  current:
    units:
      A: [[0, 1], [0, 3], [0, 5], [0, 20], [0, 60], [0, 100], [-30, 30]]
      mA: [[0, 50], [0, 500], [4, 20]]
      µA: [[0, 100], [-50, 50]]
  level:
    units:
      "%": [[0, 100], [0, 120]]
  flow:
    units:
      L/min: [[0, 15], [0, 40], [0, 200]]
      m³/h: [[0, 2.5], [0, 10], [0, 60]]
  speed:
    units:
      km/h: [[0, 60], [0, 120], [0, 160]]
      rpm: [[0, 1500], [0, 3000]]
  suction:
    titles: [VACUUM, SUCTION]
    conversions: *vacuums
    units:
      inHg: [[0, 30]]
      mbar: [[0, 1000], [0, 40], [0, 100]]
      kPa: [[0, 100]]
  weather:
    titles: [THERMOMETER, OUTDOOR]
    conversions: *temperatures
    units:
      °C: [[-30, 50], [-20, 60], [-40, 60], [-10, 50], [-50, 50], [-20, 40]]
      °F: [[-60, 120], [-40, 120], [-60, 140], [-40, 140], [-20, 120], [0, 120]]
  process_heat:
    titles: [THERMOMETER, BIMETAL, OVEN, BOILER]
    conversions: *temperatures
    units:
      °C: [[0, 50], [0, 60], [0, 80], [0, 100], [0, 120], [0, 150], [0, 160], [0, 200], [0, 300], [0, 400], [0, 500], [-20, 60], [50, 350]]
      °F: [[0, 200], [0, 220], [0, 250], [50, 300], [50, 500], [100, 600], [20, 240]]
  humidity:
    titles: [HYGROMETER, HUMIDITY, REL. HUMIDITY]
    units:
      "%": [[0, 100], [20, 100], [10, 90]]
      "% RH": [[0, 100]]
  air_pressure:
    titles: [BAROMETER, ANEROID]
    conversions: {hPa: [1, 0], mmHg: [0.7500616, 0], inHg: [0.02952998, 0]}
    units:
      hPa: [[960, 1060], [950, 1050]]
      inHg: [[28, 31], [27, 32]]
      mmHg: [[720, 800]]
  engine_speed:
    titles: [TACHOMETER, ENGINE]
    units:
      rpm: [[0, 3000], [0, 4000], [0, 5000], [0, 6000], [0, 7000], [0, 8000], [0, 10000], [0, 12000]]
      r/min: [[0, 8000], [0, 2500]]
  road_speed:
    conversions: {km/h: [1, 0], mph: [0.6213712, 0]}
    units:
      km/h: [[0, 80], [0, 120], [0, 140], [0, 160], [0, 200], [0, 240]]
      mph: [[0, 60], [0, 100], [0, 120], [0, 160]]
  engine:
    titles: [OIL, BOOST, WATER, FUEL, TEMP]
    units:
      psi: [[0, 15], [0, 60], [0, 80], [0, 100], [0, 150]]
      bar: [[-1, 2], [0, 7], [0, 10]]
      °F: [[100, 250], [140, 280], [100, 260]]
      V: [[8, 18], [8, 16]]
  weight:
    titles: [NOT FOR TRADE, KITCHEN SCALE]
    units:
      kg: [[0, 2], [0, 5], [0, 10], [0, 20], [0, 25], [0, 50], [0, 100], [0, 120]]
      g: [[0, 500], [0, 1000]]
      lb: [[0, 10], [0, 20], [0, 50], [0, 300]]
  gas_density:
    titles: [SF6 DENSITY, PRESSURE]
    units:
      MPa: [[-0.1, 0.9], [-0.1, 0.9], [-0.1, 0.9], [-0.1, 0.5], [0, 1]]
      bar: [[-1, 9]]
  transformer_heat:
    titles: [OIL TEMPERATURE, WINDING]
    units:
      °C: [[0, 120], [0, 150], [0, 160], [-20, 140], [0, 100]]
  air_speed:
    titles: [AIRSPEED]
    units:
      knots: [[40, 200], [40, 180], [0, 160]]
  room_heat:
    conversions: *temperatures
    units:
      °C: [[-30, 50], [-20, 50], [-10, 50], [-20, 40], [-40, 50]]
      °F: [[-40, 120], [0, 120], [20, 120]]
  boiler_heat:
    units:
      °C: [[0, 120], [20, 120]]
      °F: [[60, 260], [80, 320]]
  boiler_pressure:
    units:
      bar: [[0, 4], [0, 6], [0, 10]]
      psi: [[0, 60], [0, 75], [0, 100]]
  tank_level:
    units:
      "%": [[0, 100]]
      cm: [[0, 30], [0, 50], [0, 100]]
      mm: [[0, 200], [-150, 150], [0, 500]]
      L: [[0, 50], [0, 200]]
  small_flow:
    units:
      L/min: [[0, 5], [0, 10], [0, 15], [2, 20], [0, 1], [10, 100]]
      L/h: [[10, 100], [100, 1000], [0, 400]]
      m³/h: [[0, 2.5], [1, 10]]
      gpm: [[0, 5], [1, 10]]
