# Within a palette every ink and every pointer must stand out from every ground and every tint.
palettes:
  white: &light
    grounds: [f0f0ee, ebecee, f1efe8, e6e7e3]
    inks: [141414, 1b1b1e, 1a1f30]
    accents: [b01818, 1a3f8f, 1d6a3c]
    tints: [d8d8d4, e4dcc4, d0dae2]
    pointers: {black_lacquer: 8, red_lacquer: 1.5, blued_steel: 1}
    second_hands: {red_lacquer: 4, black_lacquer: 1}
    hubs: {brass: 2, steel: 2, black_lacquer: 1}
  cream:
    <<: *light
    grounds: [ece2c6, e6d8b4, efe8d4, dfd0a8]
    inks: [1c1814, 2e2016]
    accents: [8e2016, 3a2a18]
    tints: [d8c498, f2ecdc]
    pointers: {black_lacquer: 6, blued_steel: 2, bronze: 2}
  aluminium:
    <<: *light
    grounds: [c6c8ca, d0d0cc]
    tints: [b4b6b8, e2e2e0]
  pastel:
    <<: *light
    grounds: [cfe2dc, f0d8d0, d4deee, f0e6a8]
    tints: [f2f2ee]
    pointers: black_lacquer
  black: &dark
    grounds: [1a1a1c, 222326, 26241f]
    inks: [eeeeea, e6e2d0, e8d49a]
    accents: [f0642a, e8c24a, 7ec8e8]
    tints: [343538, 101012]
    pointers: {white_lacquer: 5, orange_lacquer: 2, gilt: 1, silvered: 1}
    second_hands: {orange_lacquer: 2, red_lacquer: 1, white_lacquer: 1}
    hubs: {black_lacquer: 2, steel: 1, brass: 1}
  deep:
    <<: *dark
    grounds: [1c2f52, 1e4034, 5c1c1e]
    accents: [e8c24a]
    pointers: {white_lacquer: 3, gilt: 2, silvered: 1}
    second_hands: {white_lacquer: 1, gilt: 1}
  enamel:
    <<: *light
    grounds: [f0f0ee, e8e4d8, dcdcd8, e4d8b8, d0d4d8, c8c0ac]
    accents: [8e2016, 9a7428, 1a3f8f, 5a5a58]
    tints: [d8d8d4, d8c498, b8bcc0, f4f4f0]
    centres: [d8c498, b0b4b8, c89a5a, a8bcd0, f4f4f0, b88a6a]
    pointers: {black_lacquer: 10, blued_steel: 1.5, bronze: 1.5, old_gold: 1.5, gunmetal: 1}
    second_hands: {red_lacquer: 3, black_lacquer: 2, old_gold: 1}
  colored_ink:
    <<: *light
    inks: [1a3f8f, a01c18, 1d5a3c, 5a3418, 55575a, 2a6a9a]
    accents: [b01818, 141414, 1a3f8f]
    pointers: {black_lacquer: 4, red_lacquer: 3, blue_lacquer: 1, gunmetal: 1}
  gold_on_white:
    <<: *light
    inks: [94701e, 806028]
    accents: [141414, a88438]
    pointers: {old_gold: 3, black_lacquer: 1, bronze: 1}
    second_hands: {old_gold: 1, black_lacquer: 1}
  brass:
    <<: *light
    grounds: [cfb070, c8a060, d0a078, bca87c, c49450]
    accents: [5a1a10, 3a2a18]
    tints: [dcc898, d0d0cc, b89050]
    pointers: {black_lacquer: 5, blued_steel: 1, bronze: 1}
  bright:
    <<: *light
    grounds: [f0c830, f08c3c, 68c898, 78b8e8, f0a0b0, b8d860]
    accents: [141414, 6a1410]
    tints: [f2f2ee, f4ecc8]
    pointers: {black_lacquer: 5, blued_steel: 1}
  silver:
    <<: *light
    grounds: [c6c8ca, b4b6b8, dcdcda, c8c0b0]
    inks: [2a2c30, 4a4c50, 6a5424]
    pointers: {gunmetal: 2, black_lacquer: 2, old_gold: 1, blued_steel: 1}
  opal:
    <<: *light
    grounds: [f4f2e8, f6e8b8, f4d890, e4f0e4, dce8f8]
    tints: [d8d0b0, e8c880]
    pointers: black_lacquer
  gold_on_black: &gilded
    <<: *dark
    grounds: [161618, 22242a, 1c2a4a, 2a2420, 30343a, 24386a]
    inks: [dcb85c, d0a850, e4cc8c, c8b888]
    accents: [c89c40, b8b4a8]
    tints: [101012, 2c3038]
    centres: [101012, 24448a, 5c1c1e, 3c4048]
    pointers: {gilt: 6, white_lacquer: 1, silvered: 1}
    second_hands: {gilt: 1}
  # Only gold shows both on the ring and on the middle of these two.
  dark_centre:
    <<: *light
    centres: [1a1a1c, 24304e, 34383c, 4a1c18]
    pointers: {old_gold: 3, gilt: 1}
  light_centre:
    <<: *gilded
    centres: [e4e4e0, c8d4e0, a8acb0]
    pointers: old_gold
  vivid:
    <<: *dark
    grounds: [b0241c, 1c48a8, 1c6a44, 5a2c80, 6a3c1c, 50545a]
    accents: [f0d040, f0f0ec]
    tints: [202024]
    pointers: {white_lacquer: 3, gilt: 2, yellow_lacquer: 1, silvered: 1}
    second_hands: {white_lacquer: 1, gilt: 1}
  garden:
    <<: *light
    grounds: [f0f0ee, ecece4, e8e8c8, e0e4e8]
    inks: [141414, 141414, 1a1f30, 1c4a34]
    pointers: {red_lacquer: 6, black_lacquer: 3, orange_lacquer: 1}
  dashboard:
    <<: *dark
    inks: [eeeeea, eeeeea, d0e8a0, f0c070]
    accents: [f04a2a, 58a8e8, 70d060]
    pointers: {orange_lacquer: 4, red_lacquer: 3, white_lacquer: 3, yellow_lacquer: 0.5}
    hubs: {black_lacquer: 4, steel: 1}
  meter:
    <<: *light
    grounds: [f0f0ee, e8e8e2, dcdcd8, ece8d8]
    pointers: black_lacquer
    hubs: {black_lacquer: 3, steel: 1, brass: 1}
  board:
    <<: *light
    grounds: [d8b478, c8a060, e0c898, c89a68]
    inks: [141414, 2e2016]
    accents: [a01410, 14286a]
  cockpit:
    <<: *dark
    inks: [eeeeea, e6e2d0]
    pointers: white_lacquer
    hubs: black_lacquer
  compass_card:
    <<: *dark
    inks: [eeeeea, e6e2d0]
    accents: [58e048, 40d8b0, eeeeea]
    pointers: {white_lacquer: 3, silvered: 1}
