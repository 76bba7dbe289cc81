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
