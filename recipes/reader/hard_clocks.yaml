extends: clock_wild
name: reader_hard_clocks
description: Clocks with ornate hands or busy faces, for the bundled reader
families: {antique: 10, novelty: 6, tower: 4, post: 2, wristwatch: 2, skeleton: 1}
plates: {views: 2, frames_per_plate: 125}
count: 12_000
size: 320
seed: 1
