# Faces that show more than one quantity. A question names the one that it asks about.
families:
  weather_station:
    instrument: gauge
    only_by_name: true
    settings: {room: 3, catalogue: 2, tabletop: 1, outside_wall: 1}
    housing: &brass_case
      bezels: {rolled: 3, ogee: 2, domed: 2, reeded: 1, flat: 1}
      bezel_width: [0.05, 0.2]
      bezel_height: [0.1, 0.15]
      body_depth: [0.15, 0.35]
      bezel_materials: {brass: 4, chrome: 3, wood: 2, white_plastic: 2, black_plastic: 1}
      dome: [0, 0.06]
    face: &weather_face
      palettes: {white: 4, cream: 3, silver: 2, brass: 1.5, garden: 2, black: 0.5}
      fonts: [jost, barlow, arimo, roboto_condensed, montserrat, roboto_slab]
      major: {length: [0.07, 0.1], width: [0.01, 0.02]}
      minor: {length: [0.04, 0.06], width: [0.005, 0.009]}
      numeral_height: [0.085, 0.12]
      stretch: [0.8, 1.05]
      marks_px: 4.5
      decor: {grain: 0.1}
    pointers: &weather_needles
      shapes: {wire: 2, spear: 3, tapered: 2, arrow: 1, teardrop: 1}
      width: [0.03, 0.06]
      tail: [0.15, 0.3]
      finest_px: 2.8
    layouts:
      - quantities:
          - {name: temperature, measures: room_heat, unit_at: [0, 0.35], unit_height: [0.09, 0.13], dials: {radius: 0.96, sweep_deg: [230, 260]}}
          - &humidity {name: humidity, measures: humidity, unit_height: 0.06, unit_at: [0, -0.8],
                       dials: {at: [0, -0.56], radius: 0.36, sweep_deg: [220, 260], ring: 0.7, disc: 0.3, numeral_height: [0.17, 0.2], pointer: {width: [0.08, 0.12], hub: [0.08, 0.12]}}}
        print: &maker [{kind: maker, at: [0, 0.17], size: [0.5, [0.05, 0.07]], chance: 0.8}]
      - quantities:
          - {name: air_pressure, measures: air_pressure, unit_at: [0, 0.52], dials: {radius: 0.96, sweep_deg: [170, 185]}}
          - {name: temperature, measures: room_heat, unit_height: 0.06, unit_at: [-0.39, -0.68],
             dials: &small {at: [-0.39, -0.44], radius: 0.35, sweep_deg: [220, 260], ring: 0.7, disc: 0.3, numeral_height: [0.17, 0.2], pointer: {width: [0.08, 0.12], hub: [0.08, 0.12]}}}
          - {<<: *humidity, unit_at: [0.39, -0.68], dials: {<<: *small, at: [0.39, -0.44]}}
        print:
          - {kind: text, at: [0, 0.36], size: [0.5, 0.06], texts: [CHANGE, Change, BAROMETER]}
          - {kind: text, at: [-0.42, 0.2], size: [0.3, 0.06], texts: [RAIN, Rain]}
          - {kind: text, at: [0.42, 0.2], size: [0.3, 0.06], texts: [FAIR, Fair]}

  # Each needle reaches across the other, to a scale on the far side.
  thermo_hygrometer:
    instrument: gauge
    only_by_name: true
    settings: {room: 3, catalogue: 2, tabletop: 1}
    housing:
      <<: *brass_case
      forms: [{weight: 2, opening: round}, {opening: {shape: box, corner: [0.1, 0.3]}}]
    face: {<<: *weather_face, numeral_height: [0.08, 0.1]}
    pointers: {<<: *weather_needles, shapes: {wire: 3, spear: 1, teardrop: 1}, width: [0.025, 0.04], tail: [0.08, 0.15], hub: [0.04, 0.06]}
    layouts:
      - quantities:
          - name: temperature
            measures: room_heat
            unit_at: [-0.68, -0.45]
            unit_height: [0.08, 0.11]
            dials: &crossing {at: [0.36, -0.52], radius: 1.28, sweep_deg: [48, 50], start_deg: -77, numerals: outside, ring: 0.8, numeral_height: [0.06, 0.07]}
          - name: humidity
            measures: humidity
            unit_at: [0.68, -0.45]
            unit_height: [0.08, 0.11]
            dials: {<<: *crossing, at: [-0.36, -0.52], start_deg: 77, reversed: true}
        print:
          - {kind: maker, at: [0, -0.74], size: [0.6, [0.06, 0.08]]}
          - {kind: text, at: [0, -0.86], size: [0.45, 0.035], texts: [THERMO-HYGROMETER, COMFORTMETER], chance: 0.6}
          - {kind: disc, at: [0, [-0.2, -0.1]], size: [[0.14, 0.22], 0.1], colors: [8ac878, e8c860], chance: 0.4}

  boiler_gauge:
    instrument: gauge
    only_by_name: true
    settings: {plant_room: 3, catalogue: 2, pipework: 1, panel: 1}
    housing:
      forms: [{weight: 4, opening: round}, {opening: round, case: {shape: box, corner: [0.1, 0.3]}}]
      bezels: {rolled: 3, flat: 2, crimped: 2, stepped: 1}
      bezel_width: [0.05, 0.14]
      bezel_height: [0.1, 0.14]
      body_depth: [0.35, 0.55]
      bezel_materials: {chrome: 4, black_plastic: 4, steel: 2}
    face: {<<: *weather_face, palettes: {white: 8, aluminium: 1, colored_ink: 1}, numeral_height: [0.1, 0.13], major: {length: [0.09, 0.13], width: [0.014, 0.026]}, minor: {length: [0.05, 0.08], width: [0.007, 0.011]}}
    pointers: {<<: *weather_needles, shapes: {spear: 3, dart: 1, knife: 2}, width: [0.05, 0.08], tail: [0.08, 0.14], hub: [0.06, 0.085]}
    layouts:
      - quantities:
          - {name: temperature, measures: boiler_heat, unit_at: [0.3, 0.27], unit_height: [0.08, 0.11],
             dials: {at: [0, 0.13], radius: 0.82, sweep_deg: [150, 165], red: 0.4, pointer: {materials: {red_lacquer: 2, black_lacquer: 1}}}}
          - {name: pressure, measures: boiler_pressure, unit_at: [-0.27, -0.3], unit_height: [0.08, 0.11],
             dials: {at: [0, -0.17], radius: 0.78, sweep_deg: [130, 140], start_deg: 248, reversed: true}}
        print:
          - {kind: maker, at: [-0.52, -0.03], size: [0.5, [0.05, 0.07]]}
          - {kind: text, at: [0.55, -0.03], size: [0.4, 0.045], texts: [CL. 2.5, KL. 2.0], chance: 0.7}
