extends: scene_wild
name: reader_scenes
description: Whole scenes for the bundled reader
plates: {frames_per_plate: 50}
count: 2000
size: 512
