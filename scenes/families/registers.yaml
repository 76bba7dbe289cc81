# Meters that count. Each dial or drum is one digit.
families:
  electricity_meter:
    instrument: gauge
    only_by_name: true
    settings: {meter_cupboard: 5, catalogue: 1, clutter: 1}
    housing:
      forms:
        - {weight: 2, opening: {shape: box, corner: [0.06, 0.2], bottom: [0.5, 0.8], left: [1.3, 1.36]}}
        - opening: {shape: box, corner: [0.06, 0.15], bottom: [0.5, 0.6], left: [1.3, 1.34]}
          case: {shape: box, corner: [0.3, 0.6], bottom: [0.9, 1.2], left: 1.36}
      bezels: {flat: 2, rolled: 3, stepped: 2, sloped: 1}
      bezel_width: [0.06, 0.16]
      bezel_height: [0.1, 0.14]
      body_depth: [0.4, 0.8]
      bezel_materials: {black_plastic: 6, meter_grey: 2, white_plastic: 1}
      dome: [0, 0.03]
      fittings:
        # The cover of the terminals, with its screws.
        - chance: 0.7
          anchor: bottom
          plane: middle
          material: {black_plastic: 4, meter_grey: 1}
          parts:
            - {shape: box, size: [2.3, 0.7, 0.4], at: [0, -0.3, 0]}
            - {shape: cylinder, size: [0.14, ~, 0.46], at: [-0.7, -0.35, 0], material: brass, copies: 2, every: [1.4, 0, 0]}
    face: &meter_face
      palettes: {meter: 6, aluminium: 2, cream: 1.5, cockpit: 1}
      fonts: [archivo_narrow, arimo, barlow, jost, roboto_condensed, saira]
      major: {length: [0.06, 0.1], width: [0.008, 0.014]}
      minor: {length: [0.04, 0.06], width: [0.005, 0.008]}
      stretch: [0.85, 1.05]
    pointers: &meter_hands
      shapes: {meter_hand: 4, spear: 2, tapered: 1, knife: 0.5}
      finest_px: 3.2
    layouts:
      - weight: 2
        quantities:
          name: energy
          rule: register
          unit: kWh
          unit_text: [kWh, kWh, KILOWATT HOURS]
          unit_at: [0, 0.13]
          unit_height: [0.08, 0.13]
          dials:
            - &row {at: [-1.02, 0.55], radius: 0.252, turn: 100000, count: 5, every: [0.51, 0], alternate: true,
                    ring: 0.9, caption: "{step}", numeral_height: [0.28, 0.34]}
        print: &nameplate
          # The edge of the disc that spins, in its slot.
          - {kind: panel, at: [0, [-0.13, -0.11]], size: [[1.1, 1.7], 0.1], colors: [181818, 303030]}
          - {kind: panel, at: [0, -0.12], size: [1, 0.018], colors: [b8b8b8]}
          - {kind: panel, at: [[-0.4, 0.4], -0.12], size: [0.14, 0.02], colors: [b01818], chance: 0.5}
          - {kind: maker, at: [[-0.5, 0], -0.29], size: [0.8, [0.06, 0.09]]}
          - {kind: text, at: [0, -0.42], size: [1.6, [0.04, 0.055]], texts: ["230 V  10(40) A  50 Hz", "CL200  240V  3W", "### rev/kWh"]}
          - {kind: barcode, at: [0.9, -0.33], size: [0.55, 0.2], texts: "## ### ###", colors: f0f0ee, chance: 0.5}
          - {kind: text, at: [-0.95, 0.1], size: [0.5, 0.05], texts: ["No. ######", "Rr 13 8/9", "TYPE J#"], chance: 0.6}
          - {kind: screw, at: [-1.15, -0.12], size: [0.08, 0.08], chance: 0.7}
          - {kind: screw, at: [1.15, -0.12], size: [0.08, 0.08], chance: 0.7}
      - quantities:
          name: energy
          rule: register
          unit: kWh
          unit_text: [kWh, KILOWATT HOURS]
          unit_at: [0, 0.06]
          dials:
            - {<<: *row, at: [-0.93, 0.5], radius: 0.305, turn: 10000, count: 4, every: [0.62, 0], reversed: true}
        print: *nameplate
      # Five dials along an arch, as on a meter with a round glass.
      - quantities:
          name: energy
          rule: register
          unit: kWh
          unit_text: [kWh, KILOWATT HOURS]
          unit_at: [0, 0.17]
          dials:
            - &arch {at: [-0.98, 0.3], radius: 0.25, turn: 100000, ring: 0.9, numeral_height: [0.28, 0.34]}
            - {<<: *arch, at: [-0.51, 0.54], turn: 10000, reversed: true}
            - {<<: *arch, at: [0, 0.64], turn: 1000}
            - {<<: *arch, at: [0.51, 0.54], turn: 100, reversed: true}
            - {<<: *arch, at: [0.98, 0.3], turn: 10}
        print: *nameplate

  gas_meter:
    instrument: gauge
    only_by_name: true
    settings: {meter_cupboard: 4, outside_wall: 1, clutter: 1}
    housing:
      forms: {opening: {shape: box, corner: [0.05, 0.15], bottom: [0.58, 0.66], left: [1.26, 1.34]}}
      bezels: {flat: 2, stepped: 2, sloped: 2}
      bezel_width: [0.06, 0.14]
      bezel_height: [0.1, 0.16]
      body_depth: [0.15, 0.3]
      bezel_materials: {meter_grey: 4, white_plastic: 1, black_plastic: 1}
      dome: [0, 0.02]
      fittings:
        # The body, and the two pipes on top of it.
        - material: {meter_grey: 5, machine_paint: 1}
          parts:
            - {shape: box, size: [3.6, 4.4, 0.3], at: [0, -0.8, -0.15]}
            - {shape: cylinder, size: [0.6, ~, 6], at: [-1.3, 4.3, -0.1], rotate: [90, 0, 0], copies: 2, every: [2.6, 0, 0]}
            - {shape: hexagon, size: [0.85, ~, 0.35], at: [-1.3, 1.6, -0.1], rotate: [90, 0, 0], copies: 2, every: [2.6, 0, 0]}
    face: {<<: *meter_face, palettes: {meter: 8, cream: 1.5, aluminium: 1}}
    pointers: *meter_hands
    layouts:
      - weight: 2
        quantities:
          - name: volume
            rule: register
            unit: ft³
            unit_text: [CU. FT. PER REV., ft³ PER REV.]
            unit_at: [0.55, -0.03]
            dials:
              - &index {at: [-0.87, 0.46], radius: 0.28, turn: 1000000, count: 4, every: [0.58, 0], alternate: true, reversed: true,
                        ring: 0.9, caption: "{turn}", caption_at: [0, 1.25], numeral_height: [0.28, 0.34]}
          - &half_foot
            {name: test, test: true, unit: ft³, dials: {at: [-0.9, -0.2], radius: 0.22, turn: 0.5, numerals: none, ring: 1, caption: ½ FOOT, caption_at: [0, -1.3]}}
          - &two_feet
            {name: test, test: true, unit: ft³, dials: {at: [-0.38, -0.2], radius: 0.22, turn: 2, numerals: none, ring: 1, caption: 2 FEET, caption_at: [0, -1.3]}}
        print: &gas_print
          - {kind: label, at: [0.55, -0.33], size: [[0.8, 1], 0.3], texts: [TEMP. COMP., AT 60°F], colors: [e0502c, c02820, 1f4f9a], chance: 0.6}
          - {kind: maker, at: [0.55, -0.25], size: [0.8, [0.07, 0.1]]}
          - {kind: text, at: [0.55, -0.42], texts: ["No. #######", "### CFH"]}
          - {kind: screw, at: [1.16, 0.03], size: [0.1, 0.1], chance: 0.8}
          - {kind: screw, at: [-1.17, 0.07], size: [0.1, 0.1], chance: 0.8}
      - quantities:
          - name: volume
            rule: register
            unit: m³
            unit_text: [m³, CUBIC METRES]
            unit_at: [0.55, -0.03]
            dials:
              - {<<: *index, at: [-0.98, 0.5], radius: 0.242, turn: 100000, count: 5, every: [0.49, 0], reversed: false, caption: "×{step}"}
          - {<<: *two_feet, unit: m³, dials: {at: [-0.65, -0.2], radius: 0.24, turn: 0.1, numerals: none, ring: 1, red: 0.6, caption: TEST, caption_at: [0, -1.3]}}
        print: *gas_print

  water_meter:
    instrument: gauge
    only_by_name: true
    settings: {clutter: 2, tabletop: 1, catalogue: 1, masonry: 1}
    housing:
      bezels: {flat: 3, stepped: 2, sloped: 2, rolled: 1}
      bezel_width: [0.1, 0.24]
      bezel_height: [0.1, 0.15]
      body_depth: [0.6, 0.9]
      bezel_materials: {brass: 4, blue_paint: 3, black_plastic: 2, white_plastic: 1, copper: 1}
      body_materials: {brass: 3, blue_paint: 2, rusty: 0.5}
      dome: [0, 0.02]
      fittings:
        # The pipe that it sits in, with its two unions.
        - at: [0, 0, 0.3]
          material: {brass: 3, steel: 1, copper: 1}
          parts:
            - {shape: cylinder, size: [0.6, ~, 30], rotate: [0, 90, 0]}
            - {shape: hexagon, size: [0.85, ~, 0.4], at: [-1.6, 0, 0], rotate: [0, 90, 0], copies: 2, every: [3.2, 0, 0]}
        # The lid, hinged open.
        - chance: 0.6
          anchor: top
          plane: face
          material: {blue_paint: 3, black_plastic: 2, brass: 1}
          parts:
            - {shape: box, size: [0.45, 0.22, 0.14], at: [0, 0.05, 0]}
            - {shape: cylinder, size: [2.2, ~, 0.06], at: [0, 1.17, -0.25], rotate: [-15, 0, 0]}
    face: {<<: *meter_face, palettes: {meter: 8, cream: 1}}
    pointers: *meter_hands
    layouts:
      - weight: 2
        quantities:
          name: volume
          rule: register
          unit: m³
          unit_at: [0.62, 0.43]
          unit_height: [0.1, 0.12]
          dials:
            - &drums {path: drum, at: [-0.46, 0.43], radius: 0.115, turn: 100000, count: 5, every: [0.19, 0]}
            - &litres {at: [0.68, -0.1], radius: 0.215, turn: 1, ring: 0.7, red: 0.5, caption: "×{step}", caption_at: [0, 1.25],
                       numeral_height: [0.3, 0.35],
                       pointer: {shapes: {drop: 3, meter_hand: 1}, materials: red_lacquer, length: [0.62, 0.75], width: [0.2, 0.26], hub: [0.2, 0.27]}}
            - {<<: *litres, at: [0.36, -0.58], turn: 0.1}
            - {<<: *litres, at: [-0.26, -0.64], turn: 0.01}
            - {<<: *litres, at: [-0.67, -0.17], turn: 0.001}
        print: &water_print
          # The wheel that shows the least flow.
          - {kind: gear, at: [0, [-0.08, 0]], size: [[0.2, 0.26], 0.2], colors: [141414, 141414, b01818]}
          - {kind: maker, at: [0, 0.8], size: [0.6, [0.07, 0.09]]}
          - {kind: text, at: [0, 0.66], size: [0.9, 0.05], texts: ["No. ########", "CE  M##  ####"]}
          - {kind: text, at: [-0.15, 0.21], size: [0.7, 0.045], texts: ["Q3 2.5  R80  T30", "Qn 1.5  PN 16", "DN 20  30°C"]}
      - quantities:
          name: volume
          rule: register
          unit: m³
          unit_at: [0.7, 0.4]
          dials:
            - {<<: *drums, at: [-0.56, 0.4], radius: 0.11, turn: 10000, count: 4, every: [0.18, 0]}
            - {<<: *drums, at: [0.2, 0.4], radius: 0.11, turn: 1, count: 2, every: [0.18, 0], red: 1}
            - {<<: *litres, at: [0.47, -0.38], radius: 0.27, turn: 0.01}
            - {<<: *litres, at: [-0.42, -0.44], radius: 0.27, turn: 0.001}
        print: *water_print
      # Drums alone, of which the last is always rolling.
      - quantities:
          name: volume
          rule: register
          unit: m³
          unit_at: [0.5, -0.3]
          unit_height: [0.11, 0.14]
          dials:
            - {<<: *drums, at: [-0.72, 0.02], radius: 0.12, every: [0.2, 0]}
            - {<<: *drums, at: [0.32, 0.02], radius: 0.12, turn: 1, count: 3, every: [0.2, 0], red: 1}
        print:
          - {kind: gear, at: [[-0.2, 0], -0.6], size: [[0.25, 0.35], 0.2], colors: [141414, b01818]}
          - {kind: maker, at: [0, 0.68], size: [0.8, [0.09, 0.13]]}
          - {kind: barcode, at: [0, 0.38], size: [0.9, 0.24], texts: "##-#######", colors: f0f0ee, chance: 0.6}
          - {kind: text, at: [-0.35, -0.3], size: [0.7, 0.05], texts: ["Q3 2.5  R80  T30", "Qn 1.5  PN 16"]}
