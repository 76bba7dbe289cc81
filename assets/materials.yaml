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
  brushed_panel: {colors: [a9abad, 909396], pattern: worn, roughness: [0.4, 0.55], metallic: 0.8, repeat: [6, 10]}
  rusty: {colors: [55504c, 6a625a], accents: [7a4424, 8c5028], pattern: blotches, roughness: [0.7, 0.9], repeat: [3, 6]}
  wood: {colors: [8a5a34, 5e3822, b98c56, 74402a, c9a877], pattern: wood, roughness: [0.28, 0.5], repeat: [3, 5]}
  cloth: {colors: [7a2422, 24405e, 2f5238, c7b58a, 33302e, b4682a], roughness: [0.7, 0.9]}
  print: {colors: [8fb0c4, d6c39a, b9c9a3], accents: [3c5a3a, 8a4630, 27354f], pattern: blotches, repeat: [2, 4]}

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

  # Pointers. None is a pure metal, which would vanish wherever it mirrors something of the face's brightness.
  black_lacquer: {colors: [161616, 1e1e20], roughness: [0.38, 0.55]}
  blued_steel: {colors: [161d36, 24252c], roughness: [0.35, 0.45], metallic: 0.7}
  bronze: {colors: [4e3a1e, 3f3020], roughness: [0.38, 0.5], metallic: 0.6}
  red_lacquer: {colors: [c4170f, b01414], roughness: [0.38, 0.55]}
  orange_lacquer: {colors: [f2571a, f58a14], roughness: [0.38, 0.55]}
  white_lacquer: {colors: [ecebe6, e6e4d4], roughness: [0.38, 0.55]}
  gilt: {colors: [ecc870, e0b860], roughness: [0.35, 0.45], metallic: 0.5}
  silvered: {colors: [dcdee0], roughness: [0.35, 0.45], metallic: 0.5}
