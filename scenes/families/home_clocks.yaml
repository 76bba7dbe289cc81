families:
  decorative: &decorative
    instrument: clock
    settings: {room: 4, masonry: 1, outside_wall: 1, catalogue: 1.5, clutter: 1}
    housing:
      forms:
        - {weight: 8, opening: round}
        - {weight: 1.2, opening: {shape: box, corner: [0.03, 0.6]}}
        - {weight: 1, opening: round, case: {shape: polygon, sides: 8, corner: [0.03, 0.15]}}
        - {weight: 0.4, opening: round, case: {shape: polygon, sides: 6, corner: 0.04}}
        - {weight: 0.6, opening: round, case: {shape: box, corner: [0.03, 0.5]}}
        - {weight: 0.5, opening: {left: [1.1, 1.3]}}
      bezels: {rolled: 3, flat: 2, ogee: 2, stepped: 1, sloped: 1, reeded: 2, dished: 1, domed: 1}
      bezel_width: [0.03, 0.3]
      bezel_height: [0.09, 0.14]
      body_depth: [0.06, 0.25]
      bezel_materials: {wood: 4, black_plastic: 3, carved_wood: 1.5, carved_gold: 1.5, brass: 2, chrome: 1.5, white_plastic: 1.5, bright_paint: 1.5, copper: 1}
      glass: 0.75
      dome: [0, 0.08]
      fittings:
        - {chance: 0.2, plane: face, material: {gold: 2, wood: 1}, parts: [{shape: sphere, size: [0.085, ~, 0.085], at: [0, 1.07, 0.11], copies: 64, around: true}]}
        # A sunburst, or wrought scrolls.
        - {chance: 0.08, material: {gold: 2, wood: 1}, parts: [{shape: gable, size: [0.22, [0.6, 1.1], 0.05], at: [0, 1.5, 0.04], copies: 24, around: true}]}
        - {chance: 0.08, material: cast_iron, parts: [{shape: torus, size: [0.6, ~, 0.05], at: [0, 1.42, 0.04], copies: 12, around: true}]}
    face: &home_face
      palettes: {enamel: 6, white: 5, cream: 4, brass: 2, colored_ink: 1.5, black: 1.5, gold_on_black: 1, vivid: 1, bright: 1, pastel: 0.7, gold_on_white: 0.8, silver: 0.8}
      fonts: [abril_fatface, archivo_narrow, arimo, barlow, barlow_condensed, bodoni_moda, cinzel, jost, montserrat, oswald, roboto_condensed, roboto_slab, saira]
      radius: [0.8, 0.97]
      major: {shapes: {line: 6, dot: 2, wedge: 1.5, diamond: 1}, length: [0.04, 0.1], width: [0.015, 0.05]}
      minor: {shapes: {line: 6, dot: 2, none: 2}, length: [0.03, 0.06], width: [0.006, 0.014]}
      numerals: {arabic: 5.5, roman: 3, roman_iv: 1, none: 0.8}
      numeral_height: [0.12, 0.25]
      stretch: [0.65, 1.2]
      swell: [0, 0.05]
      quarters_only: 0.1
      radial: 0.06
      outside: 0.1
      rails: 0.45
      ring: 0.1
      brand: 0.6
      notes: clock_notes
      decor: {picture: 0.14, lettering: 0.2, centre: 0.2, chapter: 0.2, rings: 0.2, border: 0.15, grain: 0.2, holes: 0.12, cartouches: 0.06, tracery: 0.08, emblem: 0.12, subdials: 0.06, raised: 0.12, spandrels: 0.3}
    pointers: &home_hands
      shapes: {spade: 3, poire: 2, baton: 2, tapered: 2, sword: 1.5, pencil: 1, leaf: 1.5, alpha: 1, moon: 1, breguet: 0.7, filigree: 1.2, cathedral: 0.7, fleur: 0.7, pierced_diamond: 0.7, heart: 0.7, arrow: 0.5, skeleton: 0.7, dauphine: 0.7, bar: 0.7}
      width: [0.026, 0.07]
      tail: [0.07, 0.24]
      hub: [0.03, 0.07]
      second_hand: 0.45
      second_shapes: {hair: 3, paddle: 2, lollipop: 1}
      counterweight: 0.15
      variety: 1
      short_by: [0.02, 0.25]
      hour_share: [0.58, 0.78]
      height: [0.02, 0.05]
      finest_px: 2.2

  # Cuckoo clocks and old turret dials. Their hands are large, fretted, and often not a pair.
  antique:
    <<: *decorative
    only_by_name: true
    settings: {room: 3, masonry: 2, outside_wall: 1, clutter: 1}
    face:
      <<: *home_face
      palettes: {gold_on_black: 5, enamel: 3, brass: 3, cream: 2, dark_centre: 1, light_centre: 1, silver: 1.5, gold_on_white: 1.5, vivid: 1}
      numerals: {roman: 6, roman_iv: 1.5, arabic: 2.5}
      numeral_height: [0.16, 0.3]
      stretch: [0.55, 1.1]
      decor: {chapter: 0.6, centre: 0.4, tracery: 0.35, border: 0.3, holes: 0.25, grain: 0.35, raised: 0.4, lettering: 0.2, motto: 0.08, mural: 0.08, spandrels: 0.6}
    pointers:
      <<: *home_hands
      shapes: {halberd: 2, fretwork: 2, lyre: 1.5, beaded: 1.5, quatrefoil: 1.5, filigree: 1.5, fleur: 1, club: 1, heart: 1, cathedral: 0.7, serpentine: 0.7, whip: 1, spear: 0.7}
      width: [0.04, 0.1]
      tail: [0.08, 0.36]
      mismatched: 0.4
      counterweight: 0.35
      second_hand: 0.1
      hour_share: [0.55, 0.8]
      height: [0.025, 0.08]

  # Clocks for a kitchen or a bar, whose faces are mostly picture and slogan.
  novelty:
    <<: *decorative
    only_by_name: true
    face:
      <<: *home_face
      palettes: {cream: 3, white: 3, vivid: 2, bright: 2, pastel: 1.5, black: 2, brass: 1.5, silver: 1, colored_ink: 1}
      major: {shapes: {line: 3, dot: 3, diamond: 1}, length: [0.02, 0.08], width: [0.012, 0.05]}
      minor: {shapes: {line: 2, dot: 1, none: 4}, length: [0.03, 0.06], width: [0.006, 0.014]}
      numerals: {arabic: 7, roman: 1.5, none: 1}
      numeral_height: [0.09, 0.24]
      quarters_only: 0.3
      rails: 0.1
      decor: {mural: 0.6, motto: 0.5, picture: 0.35, centre: 0.3, grain: 0.3, rings: 0.15}
    pointers:
      <<: *home_hands
      shapes: {open_leaf: 2, open_bar: 1.5, skeleton: 1, spade: 2, baton: 2, tapered: 1.5, poire: 1, alpha: 1, arrow: 1, wire: 0.7}
      mismatched: 0.15
      second_hand: 0.55
      decoy: 0.1

  alarm:
    instrument: clock
    settings: {shelf: 4, catalogue: 1}
    housing:
      bezels: {rolled: 3, crimped: 2, stepped: 1}
      bezel_width: [0.06, 0.16]
      body_depth: [0.5, 0.8]
      bezel_materials: {chrome: 3, brass: 2, copper: 1, bright_paint: 3, black_plastic: 1}
      dome: [0, 0.1]
      fittings:
        # Two bells, a hammer and a handle.
        - chance: 0.8
          plane: middle
          material: {chrome: 3, brass: 2, bright_paint: 1}
          parts:
            - {shape: dome, size: [0.85, ~, 0.36], at: [0.72, 1.2, 0], rotate: [-90, 0, -31]}
            - {shape: dome, size: [0.85, ~, 0.36], at: [-0.72, 1.2, 0], rotate: [-90, 0, 31]}
            - {shape: cylinder, size: [0.07, ~, 0.7], at: [0.68, 1.14, 0], rotate: [-90, 0, -31]}
            - {shape: cylinder, size: [0.07, ~, 0.7], at: [-0.68, 1.14, 0], rotate: [-90, 0, 31]}
            - {shape: box, size: [0.06, 0.5, 0.06], at: [0, 1.2, 0]}
            - {shape: torus, size: [1.7, 1.3, 0.05], at: [0, 1.3, -0.05]}
        - anchor: bottom
          plane: middle
          material: {chrome: 2, brass: 1}
          parts:
            - {shape: cylinder, size: [0.1, ~, 0.75], at: [0.7, 0.08, 0.1], rotate: [90, 0, 28]}
            - {shape: cylinder, size: [0.1, ~, 0.75], at: [-0.7, 0.08, 0.1], rotate: [90, 0, -28]}
    face: &alarm_face
      <<: *home_face
      numerals: {arabic: 8, roman: 1, none: 0.5}
      decor: {subdials: 0.25, picture: 0.15, rings: 0.2, centre: 0.15, emblem: 0.2}
    pointers: &alarm_hands
      <<: *home_hands
      second_hand: 0.6
      decoy: 0.6

  desk:
    instrument: clock
    settings: {shelf: 4, catalogue: 1}
    housing:
      forms:
        - {weight: 2, opening: {shape: box, corner: [0.06, 0.5], left: [1, 1.25]}}
        - {opening: round, case: {shape: box, corner: [0.05, 0.5]}}
        - {opening: {left: [1, 1.3]}}
      bezels: {rolled: 2, flat: 2, domed: 2, sloped: 1}
      bezel_width: [0.07, 0.25]
      body_depth: [0.4, 0.8]
      bezel_materials: {white_plastic: 2, black_plastic: 2, bright_paint: 3, wood: 2, brass: 2}
      fittings:
        - {anchor: bottom, plane: middle, material: {black_plastic: 1, brass: 1}, parts: [{shape: box, size: [[1.2, 2.2], 0.3, 0.7], at: [0, -0.1, 0]}]}
        - {chance: 0.5, anchor: top, plane: middle, material: {black_plastic: 1, chrome: 1}, parts: [{shape: box, size: [0.7, 0.16, 0.25]}]}
    face: *alarm_face
    pointers: *alarm_hands

  mantel:
    instrument: clock
    settings: {shelf: 3, clutter: 1}
    housing:
      forms: [{weight: 4, opening: round}, {opening: {shape: box, corner: [0.02, 0.05]}}]
      bezels: {rolled: 2, ogee: 2, reeded: 2, stepped: 1}
      bezel_width: [0.06, 0.22]
      body_depth: [0.04, 0.1]
      bezel_materials: {brass: 4, gold: 2, carved_gold: 3}
      glass: 0.7
      dome: [0, 0.1]
      fittings:
        - material: &cabinet {wood: 4, marble: 1.5, carved_wood: 2, carved_gold: 3}
          parts:
            - {shape: cylinder, size: [[2.7, 3], ~, 1], at: [0, 0.1, -0.5]}
            - {shape: box, size: [[2.9, 4.4], 1.3, 0.96], at: [0, -0.7, -0.5]}
            - {shape: box, size: [4.6, 0.2, 1.3], at: [0, -1.35, -0.5]}
        # A square case with a pediment and columns.
        - chance: 0.5
          material: *cabinet
          parts:
            - {shape: box, size: [3.1, 3, 1.04], at: [0, 0.1, -0.51]}
            - {shape: gable, size: [3.5, 0.8, 1.3], at: [0, 1.95, -0.5]}
            - {shape: cylinder, size: [0.2, ~, 2.9], at: [-1.45, 0.1, 0.08], rotate: [90, 0, 0], copies: 2, every: [2.9, 0, 0], material: brass}
        - {chance: 0.3, material: carved_gold, parts: [{shape: sphere, size: [[0.25, 0.4], 0.5, 0.3], at: [0, 1.35, 0], copies: 16, around: true}]}
    face:
      <<: *home_face
      palettes: {enamel: 6, cream: 4, brass: 3, silver: 1.5, gold_on_black: 1, gold_on_white: 1}
      numerals: {roman: 6, roman_iv: 0.5, arabic: 3}
      decor: {holes: 0.65, centre: 0.35, chapter: 0.35, border: 0.3, tracery: 0.2, cartouches: 0.15, picture: 0.12, grain: 0.25, cover: 0.12, subdials: 0.1, spandrels: 0.7}
    pointers:
      <<: *home_hands
      shapes: {spade: 3, poire: 3, moon: 2, breguet: 1.5, filigree: 3, fleur: 1.5, pierced_diamond: 1.5, cathedral: 1, club: 1}
      second_hand: 0.08

  wristwatch:
    instrument: clock
    settings: {wrist: 3, catalogue: 1, clutter: 1}
    housing:
      forms: [{weight: 6, opening: round}, {opening: {shape: box, corner: [0.15, 0.6]}}]
      bezels: {domed: 3, rolled: 2, sloped: 1, stepped: 2, crimped: 1}
      bezel_width: [0.08, 0.28]
      bezel_height: [0.1, 0.14]
      body_depth: [0.25, 0.4]
      bezel_materials: {chrome: 4, steel: 3, gold: 2, black_plastic: 1}
      dome: [0, 0.08]
      fittings:
        # The crown and the lugs.
        - anchor: right
          plane: middle
          material: &watch_metal {chrome: 3, gold: 1}
          parts:
            - {shape: thread, size: [0.3, ~, 0.2], at: [0.07, 0, 0], rotate: [0, 90, 0]}
        - plane: middle
          material: *watch_metal
          parts:
            - {shape: box, size: [0.16, 2.9, 0.2], at: [-0.64, 0, -0.04], copies: 2, every: [1.28, 0, 0]}
        - material: {leather: 3, steel: 2, black_plastic: 1}
          parts:
            - {shape: cylinder, size: [2.7, 3.9, 1.12], at: [0, 0, -1.25], rotate: [0, 90, 0]}
        # Links.
        - chance: 0.4
          material: *watch_metal
          parts:
            - {shape: box, size: [0.42, 0.22, 0.2], at: [0, 1.3, -0.2], rotate: [-35, 0, 0], copies: 2, every: [0, 0.24, -0.2]}
            - {shape: box, size: [0.42, 0.22, 0.2], at: [0, -1.3, -0.2], rotate: [35, 0, 0], copies: 2, every: [0, -0.24, -0.2]}
    face:
      <<: *home_face
      palettes: {black: 4, white: 3, silver: 3, deep: 1.5, enamel: 1.5, gold_on_black: 1, gold_on_white: 1, brass: 0.7}
      radius: [0.9, 0.98]
      major: {shapes: {line: 7, dot: 1, wedge: 1}, length: [0.07, 0.14], width: [0.03, 0.07]}
      numerals: {none: 4, arabic: 4, roman: 2}
      numeral_height: [0.12, 0.2]
      quarters_only: 0.3
      brand: 0.95
      notes: watch_notes
      decor: {subdials: 0.35, date: 0.5, emblem: 0.4, raised: 0.5, rings: 0.15, small_print: 0.3}
    pointers:
      <<: *home_hands
      shapes: {dauphine: 3, baton: 2, pencil: 2, sword: 2, skeleton: 2, alpha: 1.5, leaf: 1, cathedral: 0.5, arrow: 0.5}
      width: [0.04, 0.085]
      second_hand: 0.8
      short_by: [0.02, 0.14]

  pocket_watch:
    instrument: clock
    settings: {tabletop: 3, catalogue: 1, clutter: 1}
    housing:
      bezels: {domed: 3, rolled: 2, reeded: 1}
      bezel_width: [0.1, 0.22]
      bezel_height: [0.1, 0.12]
      body_depth: [0.2, 0.3]
      bezel_materials: {gold: 3, chrome: 3, carved_gold: 1, steel: 1}
      dome: [0.03, 0.1]
      fittings:
        # The pendant, its bow, and a chain.
        - anchor: top
          plane: middle
          material: *watch_metal
          parts:
            - {shape: cylinder, size: [0.16, ~, 0.3], at: [0, 0.08, 0], rotate: [90, 0, 0]}
            - {shape: sphere, size: [0.32, 0.24, 0.26], at: [0, 0.28, 0]}
            - {shape: torus, size: [0.7, 0.6, 0.07], at: [0, 0.42, 0]}
            - {shape: torus, size: [0.2, 0.14, 0.035], at: [0.1, 0.72, 0], copies: 16, every: [0.15, [-0.05, 0.03], 0]}
        # An open lid.
        - chance: 0.3
          anchor: left
          material: *watch_metal
          parts:
            - {shape: sphere, size: [2.3, ~, 0.14], at: [-1.05, 0, 0.3], rotate: [0, 18, 0]}
    face:
      <<: *home_face
      palettes: {enamel: 6, cream: 2, brass: 1, silver: 1}
      numerals: {roman: 5, arabic: 5}
      notes: watch_notes
      decor: {subdials: 0.7, rings: 0.3, centre: 0.2, tracery: 0.12}
    pointers:
      <<: *home_hands
      shapes: {poire: 3, spade: 2, breguet: 2, moon: 1, cathedral: 1, filigree: 1}
      second_hand: 0.15

  illustration:
    instrument: clock
    settings: page
    housing:
      forms: [{weight: 6, opening: round}, {opening: {shape: box, corner: [0.1, 0.5]}}, {weight: 0.4, opening: round, case: {shape: polygon}}]
      bezels: flat
      bezel_width: [0.03, 0.22]
      bezel_height: 0.01
      body_depth: 0.02
      bezel_materials: flat_color
      glass: 0
      back_lit: 1
      glow: 0.99
      fittings:
        - chance: 0.3
          material: flat_color
          parts:
            - {shape: dome, size: [0.85, 0.02, 0.4], at: [0.78, 1.22, 0.005], rotate: [-90, 0, -32]}
            - {shape: dome, size: [0.85, 0.02, 0.4], at: [-0.78, 1.22, 0.005], rotate: [-90, 0, 32]}
            - {shape: box, size: [0.14, 0.6, 0.01], at: [0.7, -1.1, 0.005], rotate: [0, 0, 30]}
            - {shape: box, size: [0.14, 0.6, 0.01], at: [-0.7, -1.1, 0.005], rotate: [0, 0, -30]}
    face:
      <<: *home_face
      palettes: {white: 6, colored_ink: 2, pastel: 2, bright: 1, black: 1, vivid: 1}
      brand: 0.05
      notes: ~
      decor: {centre: 0.15, rings: 0.1}
    pointers:
      <<: *home_hands
      shapes: {baton: 2, bar: 2, arrow: 2, pencil: 1, tapered: 2, alpha: 1, spade: 1}
      width: [0.04, 0.09]
      height: 0.018
