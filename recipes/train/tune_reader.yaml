extends: full_reader
description: Go on training the bundled reader, on instruments of your own
model: bundled
render: {recipe: gauge_wild, count: 2000, plate_count: 16}
finder: {steps: 100, rate: 1e-4}
face: {steps: 600, rate: 3e-4}
text: {steps: 400, rate: 3e-4}
hands: {steps: 300, rate: 3e-4}
