extends: clock_wild
name: reader_clocks
description: Clocks for the bundled reader
families:
  {tower: 18, post: 13, decorative: 16, skeleton: 5, back_lit: 6, station: 7, mantel: 7, wall: 5, alarm: 4, desk: 3,
   wristwatch: 10, pocket_watch: 4, illustration: 2}
plates: {views: 2, frames_per_plate: 100}
count: 14_000
size: 320
