# A liquid, a float or a pointer moves along a line.
families:
  liquid_thermometer:
    instrument: gauge
    only_by_name: true
    settings: {outside_wall: 3, room: 3, catalogue: 2, garden: 1}
    housing:
      forms: {opening: {shape: box, corner: [0.03, 0.2], left: [0.3, 0.38]}}
      bezels: {flat: 2, rolled: 2, domed: 1}
      bezel_width: [0.02, 0.05]
      bezel_height: [0.01, 0.025]
      body_depth: [0.03, 0.08]
      bezel_materials: {white_plastic: 4, wood: 4, steel: 1, black_plastic: 1, brass: 1}
      glass: 0
      fittings:
        # The two clips that hold the tube.
        - {chance: 0.6, plane: face, material: {steel: 2, brass: 1}, parts: [{shape: box, size: [0.085, 0.02, 0.03], at: [0, -0.75, 0.01], copies: 2, every: [0, 1.53, 0]}]}
    face: &straight_face
      palettes: {white: 5, board: 3, cream: 1.5, aluminium: 1, colored_ink: 1}
      fonts: [archivo_narrow, arimo, barlow, barlow_condensed, jost, oswald, roboto_condensed, roboto_slab]
      major: {length: [0.07, 0.09], width: [0.008, 0.013]}
      minor: {length: [0.035, 0.05], width: [0.004, 0.007]}
      numeral_height: [0.06, 0.08]
      stretch: [0.75, 1]
      marks_px: 3.8
      decor: {grain: 0.25}
    pointers: &indicator {shapes: edgewise, finest_px: 2.8}
    layouts:
      - quantities:
          name: temperature
          measures: room_heat
          dual: 0.7
          unit_height: [0.07, 0.09]
          dials:
            {path: line, at: [0, 0.02], length: 1.42, tube: [0.028, 0.036], tube_colors: [f0f0ec, e4e8e8, f0e8a0], both_sides: 0.8, ring: 0,
             pointer: {materials: {red_spirit: 4, blue_spirit: 1.5}, length: [0.14, 0.17], hub: [0.032, 0.045]}}
        print:
          - {kind: disc, at: [0, 0.93], size: [0.05, 0.05], colors: 202020, chance: 0.7}
          - {kind: maker, at: [0, -0.94], size: [0.36, 0.035], chance: 0.6}

  sight_glass:
    instrument: gauge
    only_by_name: true
    settings: {panel: 3, plant_room: 2, catalogue: 1}
    housing: &tube_case
      forms: {opening: {shape: box, corner: [0.05, 0.25], left: [0.38, 0.42]}}
      bezels: {flat: 3, sloped: 1, stepped: 1}
      bezel_width: [0.05, 0.1]
      bezel_height: [0.09, 0.1]
      body_depth: [0.1, 0.25]
      bezel_materials: {steel: 3, black_plastic: 3, machine_paint: 2, brass: 1}
      glass: 0.7
      dome: 0
      fittings:
        # The unions at its two ends.
        - plane: middle
          material: {steel: 2, brass: 2}
          parts:
            - {shape: hexagon, size: [0.36, ~, 0.16], at: [0, -1.16, 0], rotate: [90, 0, 0], copies: 2, every: [0, 2.32, 0]}
            - {shape: cylinder, size: [0.2, ~, 4], at: [0, -3.2, 0], rotate: [90, 0, 0], copies: 2, every: [0, 6.4, 0]}
    face: {<<: *straight_face, palettes: {white: 4, aluminium: 4, cockpit: 1}, decor: {grain: 0.15}}
    pointers: *indicator
    layouts:
      - quantities:
          name: level
          measures: tank_level
          dials:
            {path: line, at: [0, -0.03], length: 1.5, tube: [0.08, 0.11], tube_colors: [e8ecec, dce4e0], both_sides: 0.3,
             pointer: {materials: {oil: 3, dyed_water: 2, red_spirit: 0.5}, width: [0.115, 0.125], length: 0.085}}

  flowmeter:
    instrument: gauge
    only_by_name: true
    settings: {panel: 3, plant_room: 2, catalogue: 2, clutter: 1}
    housing:
      <<: *tube_case
      bezel_materials: {white_plastic: 2, steel: 3, black_plastic: 3, chrome: 1}
    face: {<<: *straight_face, palettes: {white: 5, aluminium: 3, opal: 1}, scripts: {latin: 3, chinese: 1}, decor: {}}
    pointers: *indicator
    layouts:
      - quantities:
          name: flow
          measures: small_flow
          uneven: 0.5
          unit_at: [0, 0.91]
          unit_height: [0.06, 0.08]
          dials:
            {path: line, at: [0, 0.02], length: 1.44, indicator: float, tube: [0.07, 0.1], tube_colors: [e8ecec, dce4e8], both_sides: 0.2,
             pointer: {shapes: [plumb_bob, bobbin], materials: {gunmetal: 3, black_lacquer: 2, red_lacquer: 2}, length: [0.12, 0.17]}}
        print:
          - {kind: maker, at: [0, -0.94], size: [0.4, 0.04], chance: 0.7}

  edgewise_meter:
    instrument: gauge
    only_by_name: true
    settings: {switchboard: 4, catalogue: 1}
    housing:
      forms: {opening: {shape: box, corner: [0.02, 0.06], bottom: 0.15, left: [1.42, 1.5]}}
      bezels: {flat: 3, sloped: 2}
      bezel_width: [0.05, 0.12]
      bezel_height: [0.09, 0.1]
      body_depth: [0.03, 0.1]
      bezel_materials: {black_plastic: 7, white_plastic: 1, steel: 1}
      dome: [0, 0.06]
    face:
      <<: *straight_face
      palettes: {white: 7, cream: 1.5, aluminium: 1, dashboard: 1}
      major: {length: [0.16, 0.22], width: [0.014, 0.024]}
      minor: {length: [0.09, 0.13], width: [0.007, 0.012]}
      numeral_height: [0.11, 0.12]
      marks_px: 5
      decor: {}
    pointers: *indicator
    layouts:
      - quantities:
          name: reading
          measures: {voltage: 3, current: 3, level: 1, temperature: 1}
          unit_at: [0, 0.85]
          unit_height: [0.11, 0.14]
          dials:
            {path: line, at: [0, 0.3], length: 2.35, direction: right, side: left, indicator: slider, tube: 0.002, ring: 0.5,
             pointer: {length: [0.42, 0.44], width: [0.05, 0.09]}}
        print:
          - {kind: maker, at: [-1, 0.86], size: [0.6, 0.06], chance: 0.7}
          - {kind: text, at: [1.05, 0.86], size: [0.5, 0.05], texts: [CLASS 1.5, CLASS 2.5, TYPE 70], chance: 0.6}
