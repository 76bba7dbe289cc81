extends: nano
description: nano on half-circle gauges, whose scale it must tell from the picture
render: {recipe: gauge_clean, families: half_circle, count: 24576, size: 128}
base: {size: 128, layers: 3, steps: 2500, rate: 3e-3, rationales: 0.1}
max_tokens: 64
stage1: {epochs: 1}
stage2: {epochs: 2, rationales: 0.15}
