# Colours are sRGB. `repeat` is the length, in dial radii, after which a pattern repeats.
materials:
  # Cases and fittings.
  chrome: {colors: [d8dadc, cfd2d6], roughness: [0.12, 0.22], metallic: 1}
  steel: {colors: [b4b6b8, a3a5a8, c0bfbb], roughness: [0.28, 0.42], metallic: 1}
  brass: {colors: [dcc284, c9ad6c, b49a62], roughness: [0.22, 0.4], metallic: 1}
  copper: {colors: [d08f6a, b87552], roughness: [0.25, 0.42], metallic: 1}
  black_plastic: {colors: [1c1c1e, 242426, 2b2927], roughness: [0.25, 0.5]}
  white_plastic: {colors: [e8e6e0, dedcd4, e2dccb], roughness: [0.3, 0.5]}
  bright_paint: {colors: [b3261e, 1f4f9a, 1f7a4a, d9a514, 2a8a94, c8551b], roughness: [0.22, 0.4]}
  machine_paint:
    colors: [8d9498, b9bbb4, 4f6f5c, 3d5a80, c9c2a8, 565b60, 7d2a24, 7f9a92, b89a2e]
    accents: [4a4038, 5a5652, 5c3f2c]
    pattern: worn
    roughness: [0.35, 0.55]
    repeat: [6, 10]
  meter_grey: {colors: [8d9498, a4a8a6, 6e747a, b4b0a0], pattern: worn, accents: [5a5652], roughness: [0.4, 0.6]}
  blue_paint: {colors: [1f4f9a, 2468b0, 1a3a78], roughness: [0.3, 0.5]}
  brushed_panel: {colors: [a9abad, 909396], pattern: worn, roughness: [0.4, 0.55], metallic: 0.8, repeat: [6, 10]}
  rusty: {colors: [55504c, 6a625a], accents: [7a4424, 8c5028], pattern: blotches, roughness: [0.7, 0.9], repeat: [3, 6]}
  wood: {colors: [8a5a34, 5e3822, b98c56, 74402a, c9a877], pattern: wood, roughness: [0.28, 0.5], repeat: [3, 5]}
  cloth: {colors: [7a2422, 24405e, 2f5238, c7b58a, 33302e, b4682a], roughness: [0.7, 0.9]}
  print: {colors: [8fb0c4, d6c39a, b9c9a3], accents: [3c5a3a, 8a4630, 27354f], pattern: blotches, repeat: [2, 4]}
  cast_iron: {colors: [1b1d1e, 1c2e28, 23262e, 2a2420, 1f4a48], pattern: worn, accents: [34302c], roughness: [0.35, 0.6]}
  gold: {colors: [e6bd5c, d4a444], roughness: [0.2, 0.35], metallic: 1}
  carved_gold: {colors: [d8ac50, b98c3c], accents: [3a2810], pattern: carved, roughness: [0.35, 0.5], metallic: 0.6, repeat: [2.6, 4]}
  carved_wood: {colors: [7a4a2a, 4e2e1a, 9a6a3a], accents: [1c1008], pattern: carved, roughness: [0.35, 0.6], repeat: [2.6, 4]}
  carved_stone: {colors: [c4b8a0, a8a49c, b89c78, a8664a], accents: [4a4238], pattern: carved, roughness: 0.9, repeat: [3, 5]}
  carved_iron: {colors: [2c3032, 2a5a54, 3a3428], accents: [0c0c0c], pattern: carved, roughness: [0.35, 0.55], repeat: [2.6, 4]}
  marble: {colors: [dcd8d0, 2a3a32, 222224, b08a78], accents: [8a8a86], pattern: marble, roughness: [0.15, 0.3], repeat: [4, 7]}
  leather: {colors: [241c18, 5a3420, 1c1c20, 8a5a34, 22304a], pattern: plaster, roughness: [0.45, 0.65], repeat: 4}
  skin: {colors: [e0b090, c89070, 9a6a48, 5e3c28, e8c4a8], pattern: plaster, roughness: [0.5, 0.65], repeat: 5}

  # Props that can be mistaken for the instrument, or for its print.
  small_dial: {colors: [eeeeea, e6dcc0], accents: 141414, pattern: dial, roughness: 0.3}
  small_clock: {colors: [eeeeea, e6dcc0], accents: 141414, pattern: clock, roughness: 0.3}
  led: {colors: 101010, accents: [ff3a20, 40f060, ffb020], pattern: display, unlit: true}
  lcd: {colors: [9aa890, a8b4b0], accents: 1a1e1a, pattern: display, roughness: 0.3}
  sign: {colors: [e4e0d4, d8b830, b4b6b8], accents: [161616, 8a1a14], pattern: sign}
  gilt_sign: {colors: [1b1d1e, 1c2e28, 401818], accents: d8b458, pattern: sign}

  # Illustrations.
  flat_color: {colors: [d8402c, 2a6ab8, 2c9a60, f0b020, 30343c, 1a1a1a, 8a5a34, e87aa0, 7a54b0, a8acb0], unlit: true}
  flat_paper: {colors: [ffffff, ffffff, f6f0dc, cfe8f0, f8d8c8, d4ecd0, 3a4460], unlit: true}

  # Walls.
  plaster:
    colors: [dcd8cd, d9cdb4, b9c4c4, a9b79c, cbb39a, 8f9dad, e2e0dc, b9806a, d8c382, 6f7f80]
    pattern: plaster
    roughness: [0.75, 0.95]
  wallpaper: {colors: [d8d0b8, c2ccc0, d6c2b8], accents: [a9a285, 8ea0a0, e6e0d0], pattern: stripes, roughness: 0.85}
  panelling: {colors: [9a6c42, 6d452a, c2a070, 8b8378], pattern: planks, roughness: [0.45, 0.7], repeat: [6, 9]}
  brick: {colors: [9a4f38, 7e4434, b07a52, c2a678, 6c5a54], accents: [b5ad9e, 8c867c], pattern: brick, roughness: 0.9, repeat: [7, 11]}
  tiles: {colors: [e0e0da, b9d0cc, d8ccb0, 5f8a80], accents: [8f8c84, b8b4aa], pattern: tiles, roughness: [0.15, 0.3], repeat: [7, 10]}
  concrete: {colors: [9c9a94, aaa59a, 85868a], pattern: concrete, roughness: [0.8, 0.95]}
  ashlar: {colors: [c8bca4, b0aca4, d4c8a8, a8846a, 8a8478, dcd8d0], accents: [5c564c, 7a705c], pattern: stone, roughness: 0.9, repeat: [5, 9]}
  small_brick: {colors: [9a4f38, 7e4434, b0644a, b89468], accents: [b5ad9e, 8c867c], pattern: brick, roughness: 0.9, repeat: [2.5, 5]}
  siding: {colors: [dcdcd8, 8ea0b4, 6d452a, 9a3428, 44503c], pattern: planks, roughness: [0.5, 0.8], repeat: [3, 7]}
  slate: {colors: [4a4e54, 3c6a60, 7a4030], accents: 222426, pattern: brick, roughness: 0.6, repeat: [2.5, 4]}

  # The things in whole scenes. A print is in the accent on the colour.
  switchgear_paint: {colors: [c4c6c0, a8aeac, d4d0c0, 8e9a98, b4c0c4, dcdcd8], roughness: [0.3, 0.5]}
  pipe_paint: {colors: [9a2018, 1f4f9a, 2c6a44, c8a020, 8d9498, b9bbb4, 24262a, dcdcd8, 6e747a], roughness: [0.3, 0.5]}
  wheel_paint: {colors: [a81c14, a81c14, 1c4490, 1c1c1e, 24683c, d0a018], roughness: [0.3, 0.45]}
  galvanised: {colors: [a4a8aa, 8c9092], roughness: [0.4, 0.55], metallic: 0.7}
  rubber: {colors: [141414, 1c1c1c], roughness: [0.5, 0.75]}
  cable_sheath: {colors: [8a8c8e, d8d8d0, 8a2018, 24408a, 6a4428, b8a820], roughness: [0.35, 0.5]}
  signal_plastic: {colors: [c01810, 148a38, d8a810, 1c44a0, e0e0d8, 18181a], roughness: [0.12, 0.3]}
  lit_lamp: {colors: [ff4828, 50ff78, ffc030, fff4d8], unlit: true}
  daylight: {colors: [f4f8ff, ffffff, d8e8ff], unlit: true}
  lamp_glass: {colors: [e8e8e0, f0e4c0, d8dce0], roughness: [0.1, 0.25]}
  window_glass: {colors: [3a444c, 242c34, 56626c], roughness: [0.05, 0.12], metallic: 0.6}
  window_frame: {colors: [e4e2dc, dcd4c0, 4a3828, e4e2dc], roughness: [0.35, 0.5]}
  bottle_glass: {colors: [14381c, 402008, 1c3858, a8b8b4], roughness: [0.05, 0.12]}
  porcelain: {colors: [ecebe6, e8e0cc], roughness: [0.1, 0.25]}
  glazed: {colors: [24488a, 2a6a6a, 9a3424, d0b070, 44502c, 28282c, a8bcc8], roughness: [0.1, 0.3]}
  terracotta: {colors: [b0603c, 98543a], roughness: 0.85}
  insulator: {colors: [5c2c1c, 8a9094, 9a4030, d8d8d0], roughness: [0.12, 0.3]}
  dashboard_trim: {colors: [1c1c1e, 2a2a2c, 3c3a38, 6a5c48], pattern: plaster, roughness: [0.4, 0.6], repeat: 5}
  stone_trim: {colors: [d8d0bc, c4bcac, e4e0d8, a89c88], roughness: 0.85}
  verdigris: {colors: [5c9a88, 487a6c, 54585c], roughness: 0.6}
  weathered_wood: {colors: [8a7a64, a8875c, 6a5a48, d0d0c8, 4a5c44], pattern: wood, roughness: 0.85, repeat: [3, 5]}
  foliage: {colors: [3c6424, 54782c, 2c4c24, 6c8434, 9a7428], roughness: [0.45, 0.6]}
  grass: {colors: [4c6c2c, 68783c], accents: [34441c, 6a5c3c], pattern: blotches, roughness: 0.9}
  bark: {colors: [44382c, 5c5448], roughness: 0.9}
  glove: {colors: [3c78c0, e0dcd0, 2c2c30], roughness: [0.5, 0.8]}
  nail: {colors: [e0b4a4, d0a08c], roughness: 0.3}
  stand_in: {colors: 8a8a8a, roughness: 1}
  paper: {colors: [ecebe6, e8e0c8, e0e4e4], accents: [1c1c20, 24304c], roughness: 0.8}
  label: {colors: [ecebe6, ecebe6, e4c820, c4c6c8], accents: [141414, 141414, 7a1410], roughness: 0.7}
  shop_sign: {colors: [1c2e28, 5c1414, 18244c, 1b1d1e], accents: [ecebe6, d8b458]}
  packaging: {colors: [e0dcd0, d8b020, b82820, 2458a0, 2c7a48, a8845c, e88c28], accents: [141414, f4f4f0], roughness: [0.35, 0.6]}

  # Pointers. None is a pure metal, which would vanish wherever it mirrors something of the face's brightness.
  black_lacquer: {colors: [161616, 1e1e20], roughness: [0.38, 0.55]}
  blued_steel: {colors: [161d36, 24252c], roughness: [0.35, 0.45], metallic: 0.7}
  bronze: {colors: [4e3a1e, 3f3020], roughness: [0.38, 0.5], metallic: 0.6}
  red_lacquer: {colors: [c4170f, b01414], roughness: [0.38, 0.55]}
  orange_lacquer: {colors: [f2571a, f58a14], roughness: [0.38, 0.55]}
  white_lacquer: {colors: [ecebe6, e6e4d4], roughness: [0.38, 0.55]}
  gilt: {colors: [ecc870, e0b860], roughness: [0.35, 0.45], metallic: 0.5}
  silvered: {colors: [dcdee0], roughness: [0.35, 0.45], metallic: 0.5}
  old_gold: {colors: [b48c34, a07828, c09c48], roughness: [0.35, 0.5], metallic: 0.4}
  gunmetal: {colors: [55575a, 44464a, 6a6c6e], roughness: [0.3, 0.45], metallic: 0.6}
  blue_lacquer: {colors: [1c3c9a, 16508a], roughness: [0.38, 0.55]}
  green_lacquer: {colors: [1a9a44, 28a838], roughness: [0.38, 0.55]}
  red_spirit: {colors: [c01818, a81420, d82a18], roughness: [0.2, 0.35]}
  blue_spirit: {colors: [1c3cb0, 14287a], roughness: [0.2, 0.35]}
  oil: {colors: [b87814, 8a5410, c89a28], roughness: [0.15, 0.3]}
  dyed_water: {colors: [3a8ab8, 2c8a6a, 6a8a9a], roughness: [0.15, 0.3]}
  yellow_lacquer: {colors: [f0d020, d8e890], roughness: [0.38, 0.55]}
