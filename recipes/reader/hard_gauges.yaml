extends: gauge_wild
name: reader_hard_gauges
description: Gauges with a hidden pivot, or with very small or very large numerals, for the bundled reader
families: {contact_gauge: 3, patio_thermometer: 1}
plates: {frames_per_plate: 125}
count: 3000
