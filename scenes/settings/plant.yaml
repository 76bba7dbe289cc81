settings:
  pipework:
    backdrop: {concrete: 3, plaster: 2, brick: 2, tiles: 1, machine_paint: 2}
    gap: [0.9, 2.2]
    props:
      - &header
        anchor: bottom
        plane: middle
        at: [0, [-1.2, -0.95], 0]
        material: {machine_paint: 4, steel: 2, copper: 1, rusty: 1}
        parts:
          - {shape: cylinder, size: [[0.62, 0.8], ~, 40], rotate: [0, 90, 0]}
          - {shape: cylinder, size: [0.44, ~, 0.6], at: [0, 0.3, 0], rotate: [90, 0, 0]}
          - {shape: cylinder, size: [1.3, ~, 0.16], at: [[1.5, 2.2], 0, 0], rotate: [0, 90, 0], copies: 2, every: [0.18, 0, 0]}
      - &riser
        chance: 0.75
        anchor: right
        either_side: true
        at: [[-0.2, 0.9], 0, -0.6]
        material: {machine_paint: 3, steel: 2, copper: 1, rusty: 1}
        parts:
          - {shape: cylinder, size: [0.5, ~, 40], rotate: [90, 0, 0]}
          - {shape: hexagon, size: [0.64, ~, 0.3], at: [0, [-0.5, 1.3], 0], rotate: [90, 0, 0]}
      - chance: 0.5
        anchor: top
        at: [0, [-0.5, 0.5], -0.8]
        material: {machine_paint: 2, steel: 1, copper: 1}
        parts:
          - {shape: cylinder, size: [[0.14, 0.3], ~, 40], rotate: [0, 90, 0], copies: 2, every: [0, 0.38, 0]}
      # A valve's handwheel.
      - chance: 0.35
        anchor: left
        either_side: true
        at: [[-0.9, -0.6], [-0.9, -0.2], -0.3]
        material: bright_paint
        parts:
          - {shape: torus, size: [1.3, ~, 0.14]}
          - {shape: box, size: [1.2, 0.09, 0.07], rotate: [0, 0, 20]}
          - {shape: box, size: [1.2, 0.09, 0.07], rotate: [0, 0, 110]}
          - {shape: hexagon, size: [0.22, ~, 0.2], material: brass}
          - {shape: cylinder, size: [0.13, ~, 2], at: [0, 0, -1], material: steel}

  open_pipework:
    props: [*header, *riser]

  panel:
    backdrop: {machine_paint: 5, brushed_panel: 2, black_plastic: 1}
    props:
      # Indicator lamps.
      - chance: 0.6
        anchor: bottom
        at: [[-0.9, -0.6], [-0.62, -0.42], 0]
        material: chrome
        parts:
          - {shape: cylinder, size: [0.34, ~, 0.14], copies: 3, every: [0.7, 0, 0]}
          - {shape: sphere, size: [0.25, ~, 0.3], material: bright_paint, copies: 2, every: [1.4, 0, 0]}
          - {shape: cylinder, size: [0.24, ~, 0.3], at: [0.7, 0, 0], material: black_plastic}
      # A rotary switch.
      - chance: 0.5
        anchor: right
        either_side: true
        at: [[0.55, 0.9], [-0.3, 0.7], 0]
        material: black_plastic
        parts:
          - {shape: box, size: [0.7, 0.7, 0.06], material: brushed_panel}
          - {shape: cylinder, size: [0.46, ~, 0.2]}
          - {shape: box, size: [0.12, 0.52, 0.4], rotate: [0, 0, [-60, 60]]}
      # A bolted seam.
      - chance: 0.6
        anchor: top
        at: [0, [0.25, 0.7], 0]
        material: {machine_paint: 2, brushed_panel: 1}
        parts:
          - {shape: box, size: [40, 0.3, 0.06]}
          - {shape: hexagon, size: [0.13, ~, 0.16], at: [-4.2, 0, 0], material: steel, copies: 10, every: [0.95, 0, 0]}

  plant_room:
    beyond: {clutter: 5, plain: 1, street: 0.5, foliage: 0.5}
    view: &at_work {yaw_deg: [-40, 40], pitch_deg: [-25, 30]}
    props:
      - *header
      - *riser
      - chance: 0.35
        anchor: right
        either_side: true
        at: [[0.5, 0.8], [-0.7, 0.8], -0.1]
        material: {chrome: 2, black_plastic: 1}
        parts:
          - {shape: cylinder, size: [1.05, ~, 0.2]}
          - {shape: torus, size: [1.08, ~, 0.1], at: [0, 0, 0.11]}
          - {shape: cylinder, size: [0.92, ~, 0.22], material: small_dial}
          - {shape: cylinder, size: [0.14, ~, 10], at: [0, -5.4, 0], rotate: [90, 0, 0], material: brass}

  switchboard:
    backdrop: {machine_paint: 5, brushed_panel: 2, black_plastic: 1, white_plastic: 1}
    view: *at_work
    props:
      - chance: 0.4
        anchor: right
        at: [0.62, [0, 0.6], 0.06]
        material: black_plastic
        parts:
          - {shape: torus, size: [0.78, ~, 0.1]}
          - {shape: cylinder, size: [0.68, ~, 0.06], material: small_dial}
      - chance: 0.45
        anchor: top
        at: [[-0.6, 0.2], 0.38, 0]
        material: black_plastic
        parts:
          - {shape: box, size: [1, 0.46, 0.14]}
          - {shape: box, size: [0.86, 0.34, 0.15], material: {led: 2, lcd: 1}}
      - chance: 0.5
        anchor: bottom
        at: [[-0.4, 0], -0.25, 0]
        material: sign
        parts:
          - {shape: box, size: [[0.7, 1.1], 0.26, 0.03]}

  dashboard:
    backdrop: {black_plastic: 4, leather: 2, wood: 1, brushed_panel: 1}
    view: {yaw_deg: [-35, 35], pitch_deg: [-15, 30]}
    props:
      - chance: 0.6
        anchor: right
        either_side: true
        at: [0.7, [-0.5, 0.3], 0.06]
        material: {chrome: 1, black_plastic: 1}
        parts:
          - {shape: torus, size: [1.15, ~, 0.12]}
          - {shape: cylinder, size: [1, ~, 0.06], material: small_dial}
      - chance: 0.3
        anchor: bottom
        at: [0, -0.3, 0]
        material: {lcd: 1, led: 1}
        parts:
          - {shape: box, size: [0.9, 0.32, 0.05]}

  # Grey switchgear, with a conduit and a warning sign.
  substation:
    backdrop: {meter_grey: 4, machine_paint: 1, concrete: 1}
    gap: [0.3, 1.6]
    view: {pitch_deg: [-25, 30]}
    props:
      - chance: 0.7
        anchor: bottom
        plane: middle
        material: {steel: 2, brass: 1, meter_grey: 1}
        parts:
          - {shape: cylinder, size: [0.4, ~, 3], at: [0, -1.8, 0], rotate: [90, 0, 0]}
          - {shape: box, size: [0.7, 0.5, 0.6], at: [0, [-0.9, -0.6], 0]}
      - chance: 0.5
        anchor: right
        either_side: true
        at: [[0.5, 0.9], 0, -0.3]
        material: {black_plastic: 3, steel: 1}
        parts:
          - {shape: thread, size: [0.3, ~, 4], at: [0, -2, 0], rotate: [90, 0, 0]}
      - chance: 0.35
        anchor: left
        either_side: true
        at: [[-0.9, -0.6], [-0.8, 0.8], -0.25]
        material: sign
        parts:
          - {shape: box, size: [0.9, 0.6, 0.02]}

  meter_cupboard:
    backdrop: {brick: 2, plaster: 2, panelling: 2, concrete: 2, siding: 1}
    gap: [0.3, 0.6]
    view: {pitch_deg: [-25, 30], yaw_deg: [-35, 35]}
    props:
      - chance: 0.8
        anchor: bottom
        at: [[-0.6, 0.2], 0, -0.1]
        material: {black_plastic: 2, meter_grey: 2, copper: 1}
        parts:
          - {shape: cylinder, size: [[0.15, 0.3], ~, 8], at: [0, -4, 0], rotate: [90, 0, 0], copies: 2, every: [0.5, 0, 0]}
