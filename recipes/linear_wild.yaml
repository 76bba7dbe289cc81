description: Instruments with a straight scale, such as liquid thermometers, as photographs come
extends: meter_wild
families: {liquid_thermometer: 9, flowmeter: 4, sight_glass: 4, edgewise_meter: 3}
