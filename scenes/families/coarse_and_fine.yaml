# A fine scale, and pointers that count its turns.
families:
  dial_indicator:
    instrument: gauge
    only_by_name: true
    settings: {clutter: 3, tabletop: 2, catalogue: 2}
    housing:
      bezels: {rolled: 2, flat: 2, reeded: 1, domed: 1}
      bezel_width: [0.06, 0.13]
      bezel_height: [0.1, 0.13]
      body_depth: [0.4, 0.55]
      bezel_materials: {chrome: 4, black_plastic: 3, steel: 2}
      body_materials: steel
      dome: [0, 0.05]
      fittings:
        # The stem with its plunger, and the cap over the plunger's other end.
        - anchor: bottom
          plane: middle
          material: {chrome: 2, steel: 1}
          parts:
            - {shape: cylinder, size: [0.3, ~, 0.75], at: [0, -0.3, 0], rotate: [90, 0, 0]}
            - {shape: cylinder, size: [0.15, ~, 0.8], at: [0, -1, 0], rotate: [90, 0, 0]}
            - {shape: sphere, size: [0.17, ~, 0.24], at: [0, -1.42, 0], rotate: [90, 0, 0]}
        - {anchor: top, plane: middle, material: {chrome: 3, black_plastic: 1}, parts: [{shape: cylinder, size: [0.28, ~, [0.5, 0.8]], at: [0, 0.15, 0], rotate: [90, 0, 0]}]}
        - {chance: 0.5, plane: middle, material: steel, parts: [{shape: thread, size: [0.22, ~, 0.25], at: [0.84, 0.84, 0], rotate: [90, 0, -45]}]}
    face: &fine_face
      palettes: {meter: 8, cream: 1, aluminium: 1, cockpit: 0.5}
      fonts: [archivo_narrow, arimo, barlow, jost, roboto_condensed, montserrat]
      major: {length: [0.1, 0.13], width: [0.01, 0.016]}
      minor: {length: [0.06, 0.08], width: [0.005, 0.009]}
      numeral_height: [0.085, 0.115]
      stretch: [0.85, 1.05]
      marks_px: 4
      scripts: {latin: 4, chinese: 1}
    pointers: &fine_needle
      shapes: {spear: 3, wire: 2, teardrop: 2, paddle_tail: 2, knife: 1}
      width: [0.03, 0.05]
      tail: [0.2, 0.35]
      hub: [0.045, 0.07]
      finest_px: 2.6
    layouts:
      - weight: 3
        quantities:
          name: travel
          rule: coarse_and_fine
          unit: mm
          unit_text: ["0.01 mm", "0-10 mm  0.01 mm"]
          unit_at: [0, -0.25]
          unit_height: [0.055, 0.07]
          dials:
            - &counter {at: [0, 0.38], radius: 0.25, turn: 10, reversed: true, ring: 0.8, pointer: {width: [0.1, 0.14], hub: [0.08, 0.12]}}
            - &hundredths {radius: 0.97, turn: 1, step: 0.01, multiplier: 0.01, start_deg: [-12, 12], echo: backwards, ring: 0.2}
        print: &maker
          - {kind: maker, at: [0, -0.42], size: [0.6, [0.06, 0.09]], chance: 0.9}
          - {kind: text, at: [0, -0.53], size: [0.5, 0.035], texts: [SHOCK PROOF, JEWELLED, "No. ####"], chance: 0.5}
      - quantities:
          name: travel
          rule: coarse_and_fine
          unit: in
          unit_text: ["0.001 in", "0-1 in  0.001 in"]
          unit_at: [0, 0.3]
          unit_height: [0.055, 0.07]
          dials:
            - {<<: *counter, at: [-0.3, -0.25], turn: 1}
            - {radius: 0.97, turn: 0.1, step: 0.001, multiplier: 0.001, ring: 0.2}
        print:
          - {kind: maker, at: [0, 0.46], size: [0.6, [0.06, 0.09]]}

  stopwatch:
    instrument: gauge
    only_by_name: true
    settings: {clutter: 2, tabletop: 2, catalogue: 2}
    housing:
      bezels: {rolled: 3, domed: 3, ogee: 1}
      bezel_width: [0.08, 0.18]
      bezel_height: [0.1, 0.13]
      body_depth: [0.2, 0.35]
      bezel_materials: {chrome: 7, steel: 1, black_plastic: 1.5, brass: 0.7}
      dome: [0, 0.08]
      fittings:
        # The crown, its bow, and a button.
        - anchor: top
          plane: middle
          material: {chrome: 4, steel: 1}
          parts:
            - {shape: cylinder, size: [0.17, ~, 0.3], at: [0, 0.08, 0], rotate: [90, 0, 0]}
            - {shape: thread, size: [0.34, ~, 0.2], at: [0, 0.3, 0], rotate: [90, 0, 0]}
            - {shape: torus, size: [0.72, ~, 0.06], at: [0, 0.42, 0]}
        - {chance: 0.7, either_side: true, plane: middle, material: {chrome: 4, bright_paint: 1}, parts: [{shape: cylinder, size: [0.18, ~, 0.36], at: [0.73, 0.95, 0], rotate: [90, 0, -38]}]}
    face: {<<: *fine_face, palettes: {white: 6, enamel: 2, cream: 1.5, black: 1}, numeral_height: [0.09, 0.125], major: {length: [0.07, 0.1], width: [0.01, 0.018]}, minor: {length: [0.04, 0.06], width: [0.004, 0.008]}}
    pointers: {<<: *fine_needle, shapes: {wire: 4, hair: 2, teardrop: 1, crescent: 1, spear: 1}, width: [0.018, 0.035]}
    layouts:
      - quantities:
          name: time
          rule: coarse_and_fine
          unit: s
          dials:
            - &minutes {at: [0, 0.37], radius: 0.3, turn: 1800, step: 60, label_step: 300, multiplier: 60, numbers_turn: true, ring: 0.8, red: 0.2,
                        numeral_height: [0.22, 0.28], pointer: {shapes: [spear, spade, tapered], width: [0.09, 0.13], hub: [0.08, 0.12]}}
            - {radius: 0.97, turn: 60, step: [0.2, 0.5, 1], label_step: 5, numbers_turn: true, ring: 0.5}
        print: &watch_print
          - {kind: maker, at: [0, [-0.32, -0.26]], size: [0.6, [0.06, 0.1]], chance: 0.9}
          - {kind: text, at: [0, -0.45], size: [0.5, 0.04], texts: [7 JEWELS, SHOCK RESISTANT, ANTIMAGNETIC], chance: 0.6}
      # Half a minute a turn. The minute dial tells which half, and the red numerals are for the second one.
      - quantities:
          name: time
          rule: coarse_and_fine
          unit: s
          play: 0.06
          dials:
            - {<<: *minutes, turn: 900, step: 30, label_step: 180}
            - {radius: 0.97, turn: 30, step: [0.1, 0.2, 0.5], label_step: 2, numbers_turn: true, echo: second_turn, ring: 0.5}
        print: *watch_print

  altimeter:
    instrument: gauge
    only_by_name: true
    settings: {dashboard: 3, panel: 1, catalogue: 1}
    housing:
      forms: [{weight: 2, opening: round, case: {shape: box, corner: [0.3, 0.45]}}, {opening: round}]
      bezels: {flat: 2, sloped: 3, dished: 1}
      bezel_width: [0.07, 0.13]
      bezel_height: [0.12, 0.16]
      body_depth: [0.03, 0.1]
      bezel_materials: black_plastic
      dome: 0
      fittings:
        # The knob that sets the pressure, and the screws.
        - plane: face
          material: black_plastic
          parts:
            - {shape: thread, size: [0.3, ~, 0.25], at: [-0.93, -0.93, 0.14]}
            - {shape: dome, size: [0.13, ~, 0.05], at: [0.88, 0.88, 0.14], material: {steel: 1, black_plastic: 1}, copies: 4, around: true}
    face: {<<: *fine_face, palettes: cockpit, scripts: ~, numeral_height: [0.17, 0.22], major: {length: [0.13, 0.17], width: [0.025, 0.04]}, minor: {length: [0.07, 0.1], width: [0.012, 0.018]}}
    pointers: *fine_needle
    layouts:
      - quantities:
          name: altitude
          rule: coarse_and_fine
          unit: ft
          unit_text: [100 FEET, ×100 ft]
          unit_at: [0, 0.36]
          unit_height: [0.06, 0.075]
          play: 0.05
          dials:
            - {radius: 0.97, turn: 100000, printed: false, pointer: {shapes: wand, length: [0.96, 0.99], width: [0.08, 0.1], tail: 0.1}}
            - {radius: 0.97, turn: 10000, printed: false, pointer: {shapes: [leaf, alpha, pencil], length: [0.45, 0.55], width: [0.1, 0.13], tail: [0.15, 0.25]}}
            - {radius: 0.97, turn: 1000, step: 20, multiplier: 100, ring: 0, pointer: {shapes: [pencil, sword], length: [0.84, 0.9], width: [0.06, 0.075], hub: [0.07, 0.1]}}
        print:
          - {kind: label, at: [0.43, 0], size: [0.26, 0.2], texts: ["29.#", "30.#"], colors: 0c0c0c, chance: 0.8}
          - {kind: text, at: [[-0.36, -0.3], 0.1], size: [0.3, [0.07, 0.09]], texts: ALT}
          - {kind: maker, at: [0, -0.33], size: [0.5, 0.045], chance: 0.6}

  compass:
    instrument: gauge
    only_by_name: true
    settings: {tabletop: 3, catalogue: 2, clutter: 1}
    housing:
      bezels: {rolled: 3, domed: 2, stepped: 1, reeded: 1}
      bezel_width: [0.07, 0.35]
      bezel_height: [0.1, 0.22]
      body_depth: [0.15, 0.5]
      bezel_materials: {brass: 4, chrome: 4, black_plastic: 2, gold: 1}
      dome: [0, 0.05]
      fittings:
        - chance: 0.6
          anchor: top
          plane: middle
          material: {brass: 1, chrome: 1}
          parts:
            - {shape: cylinder, size: [0.2, ~, 0.26], at: [0, 0.08, 0], rotate: [90, 0, 0]}
            - {shape: torus, size: [0.66, ~, 0.06], at: [0, 0.44, 0]}
    face:
      <<: *fine_face
      palettes: {compass_card: 5, cream: 3, white: 2, brass: 1}
      fonts: [arimo, barlow, jost, roboto_condensed, bodoni_moda, cinzel, roboto_slab]
      scripts: ~
      major: {length: [0.06, 0.09], width: [0.01, 0.018]}
      minor: {length: [0.04, 0.06], width: [0.005, 0.009]}
      numeral_height: [0.06, 0.1]
      radial: 1
      decor: {grain: 0.2, rings: 0.3, tracery: 0.1}
    pointers: {shapes: {north: 3, north_bar: 1, north_leaf: 1.5, north_arrow: 1}, width: [0.07, 0.2], tail: 0.05, hub: [0.05, 0.1], finest_px: 4}
    layouts:
      - quantities:
          name: bearing
          rule: compass
          unit: °
          dials: &card
            {radius: 0.97, turn: 360, step: [2, 5, 10], label_step: 20, start_deg: [-180, 180], ring: 0.5, rose: 0.85,
             letters: [N, NE, E, SE, S, SW, W, NW], pointer: {materials: red_lacquer, length: [0.65, 0.9]}}
      - quantities:
          name: bearing
          rule: compass
          unit: °
          dials: {<<: *card, step: [5, 10], label_step: 30, start_deg: [-25, 25], letters: [N, E, S, W]}
