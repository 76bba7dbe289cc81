families:
  process:
    instrument: gauge
    settings: &at_work {plant_room: 4, catalogue: 3, pipework: 1, clutter: 1.5, switchboard: 0.5}
    quantities: {pressure: 8, compound: 1}
    sweep_deg: [270, 270, 270, [262, 282], [250, 305]]
    dual: 0.35
    multiplier: 0.06
    housing: &steel_case
      forms: [{weight: 12, opening: round}, {opening: round, case: {shape: box, corner: [0.08, 0.3]}}]
      bezels: {rolled: 3, flat: 2, stepped: 2, crimped: 3, sloped: 1, domed: 2}
      bezel_width: [0.04, 0.22]
      bezel_height: [0.09, 0.15]
      body_depth: [0.35, 0.7]
      bezel_materials: {chrome: 5, steel: 3, black_plastic: 3, brass: 1.5, machine_paint: 0.7, rusty: 0.4}
      body_materials: {steel: 3, black_plastic: 2, chrome: 2, machine_paint: 1}
      dome: [0, 0.05]
      liquid: 0.16
      fittings:
        - chance: 0.8
          anchor: bottom
          plane: middle
          material: {brass: 3, steel: 2}
          parts:
            - {shape: box, size: [[0.3, 0.45], 0.36, 0.32], at: [0, -0.1, 0]}
            - {shape: thread, size: [[0.28, 0.4], ~, 0.45], at: [0, -0.48, 0], rotate: [90, 0, 0]}
        - {chance: 0.3, anchor: top, plane: middle, material: {black_plastic: 3, bright_paint: 1}, parts: [{shape: cylinder, size: [0.24, ~, 0.12], rotate: [90, 0, 0]}]}
        - chance: 0.15
          material: {steel: 2, black_plastic: 1}
          parts:
            - {shape: cylinder, size: [2.75, ~, 0.05]}
            - {shape: hexagon, size: [0.1, ~, 0.13], at: [0, 1.28, 0], material: chrome, copies: 3, around: true}
    face: &printed_face
      palettes: {white: 9, enamel: 2, cream: 1.5, aluminium: 1.5, colored_ink: 0.7, black: 0.7, silver: 0.5}
      fonts: [archivo_narrow, arimo, barlow, barlow_condensed, jost, montserrat, oswald, roboto_condensed, roboto_slab, saira]
      radius: [0.82, 0.97]
      major: {shapes: {line: 12, wedge: 1}, length: [0.08, 0.17], width: [0.012, 0.035]}
      minor: {length: [0.045, 0.11], width: [0.006, 0.014]}
      numeral_height: [0.09, 0.15]
      stretch: [0.75, 1.1]
      swell: [0, 0.05]
      marks_px: 4
      radial: 0.08
      outside: 0.15
      rails: 0.45
      zones: 0.2
      screws: 0.35
      brand: 0.8
      notes: pressure_notes
      scripts: {latin: 7, chinese: 2, cyrillic: 1}
      decor: {sticker: 0.08, stop_pin: 0.5, small_print: 0.45, emblem: 0.35, lettering: 0.3, cover: 0.1, arc: 0.08, rings: 0.06, grain: 0.08}
    pointers: &needle
      shapes: {spear: 2, fishtail: 3, dart: 3, paddle_tail: 3, teardrop: 2, knife: 2, crescent: 0.7, wire: 1, tapered: 0.7}
      width: [0.035, 0.085]
      tail: [0.18, 0.4]
      hub: [0.04, 0.11]
      decoy: 0.1
      counterweight: 0.25
      variety: 1
      short_by: [0.01, 0.18]
      height: [0.02, 0.05]
      finest_px: 2.4

  vacuum:
    instrument: gauge
    settings: *at_work
    quantities: {vacuum: 2, compound: 3, suction: 2}
    sweep_deg: [270, 270, [255, 300]]
    reversed: 0.15
    dual: 0.3
    housing: *steel_case
    face: *printed_face
    pointers: *needle

  thermometer:
    instrument: gauge
    settings: {plant_room: 2, catalogue: 2, clutter: 2, garden: 1, tabletop: 1}
    quantities: process_heat
    sweep_deg: [270, 270, [240, 310]]
    dual: 0.4
    uneven: 0.04
    housing:
      <<: *steel_case
      forms: {opening: round}
      bezel_width: [0.04, 0.16]
      body_depth: [0.15, 0.35]
      bezel_materials: {chrome: 5, steel: 4, brass: 1, black_plastic: 0.5}
      body_materials: steel
      liquid: 0
      fittings:
        - {chance: 0.5, anchor: bottom, plane: middle, material: steel, parts: [{shape: cylinder, size: [0.13, ~, 8], at: [0, -3.9, 0], rotate: [90, 0, 0]}]}
    face:
      <<: *printed_face
      palettes: {white: 6, aluminium: 3, silver: 1.5, cream: 1.5, garden: 2, black: 0.7, brass: 0.5}
      outside: 0.35
      screws: 0.05
      zones: 0.25
      notes: weather_notes
      decor: {cold_and_warm: 0.15, sticker: 0.05, small_print: 0.35, emblem: 0.3, lettering: 0.4, arc: 0.15, rings: 0.1, grain: 0.1}
    pointers:
      <<: *needle
      shapes: {spear: 4, dart: 3, fishtail: 2, tapered: 2, teardrop: 1.5, paddle_tail: 1.5, wire: 1, swallow: 0.7}
      decoy: 0.04

  garden_thermometer: &garden_thermometer
    instrument: gauge
    settings: {outside_wall: 3, garden: 2, catalogue: 2}
    quantities: weather
    sweep_deg: [270, [255, 310], [255, 310]]
    dual: 0.6
    housing:
      bezels: {rolled: 2, flat: 2, domed: 2, ogee: 1}
      bezel_width: [0.02, 0.13]
      bezel_height: [0.09, 0.11]
      body_depth: [0.06, 0.15]
      bezel_materials: {white_plastic: 4, black_plastic: 2, steel: 1, copper: 1, rusty: 1, bright_paint: 0.5}
      glass: 0.75
      dome: [0, 0.08]
    face: &garden_face
      <<: *printed_face
      palettes: {garden: 9, colored_ink: 1.5, cream: 1.5, bright: 0.7, black: 0.7, brass: 0.5}
      radius: [0.92, 0.98]
      major: {shapes: {line: 5, wedge: 1, dot: 0.5}, length: [0.05, 0.12], width: [0.014, 0.035]}
      minor: {shapes: {line: 6, dot: 1}, length: [0.035, 0.07], width: [0.006, 0.014]}
      numeral_height: [0.12, 0.19]
      stretch: [0.7, 1.05]
      outside: 0.6
      zones: 0.08
      screws: 0
      notes: weather_notes
      scripts: ~
      decor: {cold_and_warm: 0.25, rays: 0.3, lettering: 0.45, picture: 0.15, subdials: 0.2, arc: 0.12, centre: 0.12, rings: 0.12, grain: 0.1}
    pointers:
      <<: *needle
      shapes: {spear: 4, swallow: 2, slotted: 1.5, tapered: 2, fishtail: 1.5, arrow: 1, alpha: 1, wire: 1}
      width: [0.04, 0.11]
      short_by: [-0.05, 0.1]
      decoy: 0

  hygrometer:
    instrument: gauge
    settings: {room: 3, catalogue: 2, tabletop: 1, clutter: 1}
    quantities: {humidity: 4, air_pressure: 1.5, weather: 1}
    sweep_deg: [270, [220, 310], [240, 330]]
    uneven: 0.3
    dual: 0.3
    housing:
      bezels: {rolled: 3, ogee: 2, domed: 2, reeded: 1}
      bezel_width: [0.05, 0.25]
      body_depth: [0.15, 0.4]
      bezel_materials: {brass: 4, chrome: 3, wood: 2, carved_wood: 0.5, black_plastic: 1}
      dome: [0, 0.08]
      fittings:
        - {chance: 0.4, anchor: top, material: {brass: 1, steel: 1}, parts: [{shape: torus, size: [0.35, ~, 0.06], at: [0, 0.08, 0.04]}]}
    face:
      <<: *printed_face
      palettes: {silver: 3, cream: 3, white: 3, brass: 2, enamel: 2, gold_on_black: 0.5}
      fonts: [jost, barlow, bodoni_moda, cinzel, roboto_slab, montserrat, arimo]
      outside: 0.35
      radial: 0.25
      screws: 0.05
      zones: 0.1
      notes: weather_notes
      decor: {lettering: 0.6, rings: 0.25, cover: 0.2, subdials: 0.12, centre: 0.15, small_print: 0.3, grain: 0.15, emblem: 0.2}
    pointers:
      <<: *needle
      shapes: {wire: 4, spear: 2, crescent: 2, arrow: 1.5, poire: 1, teardrop: 1}
      width: [0.03, 0.06]
      tail: [0.2, 0.45]
      decoy: 0.15

  tachometer: &tachometer
    instrument: gauge
    settings: {dashboard: 3, catalogue: 2, clutter: 1}
    quantities: {engine_speed: 3, road_speed: 2}
    sweep_deg: [270, [230, 280]]
    start_deg: [~, ~, ~, ~, [-180, -150]]
    multiplier: 1
    dual: 0.3
    housing:
      bezels: {rolled: 3, domed: 3, sloped: 2, dished: 1, stepped: 1}
      bezel_width: [0.07, 0.25]
      bezel_height: [0.1, 0.16]
      body_depth: [0.1, 0.7]
      bezel_materials: {chrome: 4, black_plastic: 4, steel: 1}
      back_lit: 0.12
      glow: [0.5, 0.85]
    face: &dashboard_face
      <<: *printed_face
      palettes: {dashboard: 8, black: 2, garden: 2.5, silver: 0.5}
      major: {shapes: {line: 6, wedge: 1}, length: [0.08, 0.16], width: [0.025, 0.05]}
      minor: {length: [0.04, 0.09], width: [0.01, 0.022]}
      numeral_height: [0.11, 0.18]
      outside: 0.06
      rails: 0.2
      zones: 0.35
      screws: 0.1
      notes: meter_notes
      scripts: ~
      decor: {counter: 0.3, lettering: 0.4, emblem: 0.25, small_print: 0.2, rings: 0.1}
    pointers: &dashboard_needle
      <<: *needle
      shapes: {stub: 4, tapered: 2, spear: 2, sword: 1, baton: 1}
      width: [0.05, 0.1]
      tail: [0.1, 0.3]
      hub: [0.08, 0.19]
      counterweight: 0.08
      decoy: 0.02

  automotive:
    <<: *tachometer
    settings: {dashboard: 1, catalogue: 3, clutter: 0.5}
    quantities: engine
    multiplier: 0
    face:
      <<: *dashboard_face
      zones: 0.15
      decor: {lettering: 0.6, emblem: 0.25, small_print: 0.3}

  weighing_scale:
    instrument: gauge
    settings: {shelf: 3, catalogue: 1, clutter: 1}
    quantities: weight
    sweep_deg: [360, 360, [320, 345]]
    start_deg: 0
    housing:
      bezels: {rolled: 3, flat: 1, crimped: 1}
      bezel_width: [0.04, 0.12]
      body_depth: [0.1, 0.2]
      bezel_materials: {chrome: 4, white_plastic: 1, bright_paint: 1}
      dome: [0, 0.08]
      fittings:
        # The body, and the pan on its stem.
        - material: {bright_paint: 3, white_plastic: 2, machine_paint: 2}
          parts:
            - {shape: box, size: [[1.8, 2.3], 2.3, 1.5], at: [0, -0.15, -0.75]}
            - {shape: box, size: [2.5, 0.14, 1.8], at: [0, -1.28, -0.75]}
            - {shape: cylinder, size: [0.2, ~, 0.6], at: [0, 1.2, -0.75], rotate: [90, 0, 0], material: steel}
            - {shape: dome, size: [2.8, 2, [0.15, 0.6]], at: [0, 1.6, -0.75], rotate: [90, 0, 0], material: {chrome: 2, white_plastic: 1}}
    face:
      <<: *printed_face
      palettes: {garden: 5, cream: 3, white: 3, brass: 0.7}
      zones: 0
      screws: 0.05
      notes: meter_notes
      decor: {lettering: 0.5, emblem: 0.3, rings: 0.25}
    pointers:
      <<: *needle
      decoy: 0

  # The monitor of the insulating gas in switchgear.
  gas_density: &gas_density
    instrument: gauge
    only_by_name: true
    settings: &in_the_yard {substation: 6, plant_room: 1, clutter: 1}
    quantities: gas_density
    sweep_deg: [270, 270, [230, 280]]
    housing: &substation_case
      <<: *steel_case
      forms: {opening: round}
      bezel_materials: {steel: 5, chrome: 3, meter_grey: 1}
      body_materials: steel
      liquid: 0.25
      fittings:
        - {anchor: bottom, plane: middle, material: steel, parts: [{shape: hexagon, size: [0.42, ~, 0.5], at: [0, -0.15, 0], rotate: [90, 0, 0]}]}
        # The box for its cable.
        - {chance: 0.75, anchor: right, plane: middle, material: {black_plastic: 5, meter_grey: 1}, parts: [{shape: box, size: [0.75, [0.8, 1.1], 0.55], at: [0.3, 0, -0.05]}]}
        # A hood against the rain.
        - chance: 0.3
          anchor: top
          plane: middle
          material: steel
          parts:
            - {shape: box, size: [3, 0.04, 1.1], at: [0.1, 0.15, 0]}
            - {shape: box, size: [0.04, 2.2, 0.9], at: [-1.4, -0.95, -0.1]}
    face: &substation_face
      <<: *printed_face
      palettes: {white: 8, aluminium: 1, cream: 1.5}
      radius: [0.86, 0.94]
      numeral_height: [0.08, 0.115]
      outside: 0.1
      radial: 0.2
      zones: 0
      screws: 0.15
      notes: substation_notes
      scripts: {latin: 2, chinese: 3}
      decor: {wide_zones: 0.9, cutaway: 0.7, sticker: 0.55, small_print: 0.5, lettering: 0.2, stop_pin: 0.2}
    pointers:
      <<: *needle
      shapes: {spear: 3, knife: 3, wire: 2, paddle_tail: 2}
      width: [0.03, 0.06]
      decoy: 0.1

  # The same with switching contacts. A plate hides its pivot, so only the outer part of its needle shows.
  contact_gauge:
    <<: *gas_density
    housing:
      <<: *substation_case
      bezel_height: [0.13, 0.16]
      liquid: 0.6
      fittings:
        - plane: face
          material: white_plastic
          parts:
            - {shape: cylinder, size: [[0.42, 0.7], ~, 0.012], at: [0, 0, 0.075]}
            - {shape: box, size: [[0.3, 0.44], 0.4, 0.01], at: [0, -0.22, 0.075]}
        - {anchor: bottom, plane: middle, material: {steel: 2, brass: 1}, parts: [{shape: hexagon, size: [0.42, ~, 0.5], at: [0, -0.15, 0], rotate: [90, 0, 0]}]}
        - {chance: 0.75, anchor: right, plane: middle, material: black_plastic, parts: [{shape: box, size: [0.75, [0.8, 1.1], 0.55], at: [0.3, 0, -0.05]}]}
    face:
      <<: *substation_face
      radius: [0.88, 0.96]
      major: {length: [0.08, 0.12], width: [0.012, 0.025]}
      numeral_height: [0.06, 0.1]
      stretch: [0.6, 1]
      outside: 0
      radial: 0
      decor: {wide_zones: 0.95, cutaway: 0.95, low_unit: 1, grain: 0.1}
    pointers:
      <<: *needle
      shapes: {spear: 3, knife: 2, wire: 2, tapered: 2, painted_tip: 1}
      width: [0.03, 0.07]
      tail: 0.1
      hub: 0.04
      height: [0.02, 0.035]
      short_by: [-0.02, 0.1]
      counterweight: 0
      decoy: 0

  # A thermometer that is read from across a garden.
  patio_thermometer:
    <<: *garden_thermometer
    only_by_name: true
    face: {<<: *garden_face, numeral_height: [0.19, 0.25], stretch: [0.6, 1], radial: 0.35, outside: 0.5}

  # A thermometer that advertises something, in pictures and large letters.
  poster_thermometer:
    <<: *garden_thermometer
    only_by_name: true
    face:
      <<: *garden_face
      numeral_height: [0.09, 0.17]
      outside: 0.7
      decor: {mural: 0.6, motto: 0.6, picture: 0.3, grain: 0.2, rays: 0.15}

  # The thermometer of a transformer's oil.
  oil_temperature:
    instrument: gauge
    only_by_name: true
    settings: *in_the_yard
    quantities: transformer_heat
    sweep_deg: [270, [200, 280]]
    housing:
      <<: *substation_case
      forms: [{opening: round}, {opening: round, case: {shape: box, corner: [0.1, 0.3], bottom: [1, 1.4]}}]
      bezel_materials: {meter_grey: 4, steel: 2, machine_paint: 1}
      liquid: 0
    face:
      <<: *substation_face
      decor: {wide_zones: 0.3, cutaway: 0.25, sticker: 0.45, small_print: 0.5, lettering: 0.3, cover: 0.2}
    pointers:
      <<: *needle
      drag: 0.8
      decoy: 0.5

  barometer:
    instrument: gauge
    only_by_name: true
    settings: {room: 4, tabletop: 1, catalogue: 1, masonry: 1}
    quantities: air_pressure
    sweep_deg: [[250, 330]]
    housing:
      bezels: {rolled: 2, ogee: 3, reeded: 2, dished: 1}
      bezel_width: [0.08, 0.3]
      body_depth: [0.2, 0.45]
      bezel_materials: {brass: 6, wood: 2, carved_wood: 2, gold: 1}
      dome: [0, 0.08]
      fittings:
        - {chance: 0.5, material: {wood: 2, carved_wood: 1}, parts: [{shape: cylinder, size: [[2.8, 3.3], ~, 0.2]}]}
    face:
      <<: *printed_face
      palettes: {cream: 4, silver: 3, enamel: 3, brass: 1}
      fonts: [bodoni_moda, cinzel, roboto_slab, jost]
      major: {length: [0.06, 0.1], width: [0.008, 0.018]}
      minor: {length: [0.04, 0.06], width: [0.005, 0.009]}
      numeral_height: [0.07, 0.1]
      outside: 0.3
      radial: 0.7
      rails: 0.9
      zones: 0
      screws: 0
      notes: weather_notes
      scripts: ~
      decor: {words: 0.9, movement: 0.55, grain: 0.2, emblem: 0.1}
    pointers:
      <<: *needle
      shapes: {crescent: 3, arrow: 2, wire: 2, poire: 1}
      width: [0.03, 0.055]
      tail: [0.3, 0.45]
      decoy: 0.5

  speedometer:
    <<: *tachometer
    only_by_name: true
    quantities: {road_speed: 6, air_speed: 1}
    multiplier: 0
    face:
      <<: *dashboard_face
      zones: 0.1
      decor: {odometer: 0.8, lamps: 0.55, lettering: 0.15, rings: 0.15, wide_zones: 0.06}

  airspeed:
    <<: *tachometer
    only_by_name: true
    settings: {dashboard: 3, clutter: 1}
    quantities: {air_speed: 3, road_speed: 1}
    sweep_deg: [[270, 330]]
    start_deg: [[15, 45]]
    multiplier: 0
    dual: 0.1
    uneven: 0.6
    face:
      <<: *dashboard_face
      palettes: {cockpit: 4, dashboard: 1}
      outside: 0.6
      decor: {wide_zones: 0.75, lettering: 0.4, small_print: 0.4}
    pointers:
      <<: *dashboard_needle
      shapes: {painted_tip: 3, pencil: 2, sword: 1}
      hub: [0.04, 0.1]
