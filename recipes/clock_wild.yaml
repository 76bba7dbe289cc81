description: Clocks of every family, as photographs come; the mix that transfers best
instrument: clock
condition: wild
families:
  {tower: 20, post: 15, decorative: 12, antique: 5, novelty: 4, skeleton: 5, back_lit: 6, station: 8, mantel: 7, wall: 5, alarm: 4, desk: 3,
   wristwatch: 5, pocket_watch: 2, illustration: 2}
wear: [0, 0.8]
plates: {views: 3, mild_view: true}
count: 10_000
size: 448
