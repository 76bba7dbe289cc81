# A blade is a list of stations, [along, half-width] or [along, half-width, half-width of a piercing].
# `along` runs from -1 (the end of the tail) through 0 (the pivot) to 1 (the tip). Widths are in pointer widths.
pointers:
  baton:
    blades: [[[-1, 0.42], [1, 0.42]]]
  tapered:
    blades: [[[-1, 0.6], [1, 0.18]]]
  sword:
    blades: [[[-1, 0.42], [0.9, 0.48], [1, 0.1]]]
  dauphine:
    ridge: 0.22
    blades: [[[-1, 0.1], [0.08, 0.85], [1, 0.1]]]
  leaf:
    ridge: 0.12
    blades: [[[-0.7, 0.2], [0.12, 0.22], [0.25, 0.5], [0.4, 0.72], [0.52, 0.74], [0.66, 0.58], [0.84, 0.28], [1, 0.1]]]
  spade:
    minute: whip
    blades:
      - [[-0.8, 0.32], [0, 0.2], [0.3, 0.28], [0.58, 0.18], [0.6, 0.62], [0.64, 0.92], [0.69, 1], [0.75, 0.84], [0.82, 0.42], [0.89, 0.18], [1, 0.09]]
  whip:
    blades: [[[-1, 0.42], [0, 0.22], [0.2, 0.26], [0.42, 0.46], [0.6, 0.36], [0.8, 0.2], [1, 0.11]]]
  breguet:
    blades: [[[-0.7, 0.3], [0.66, 0.22]], [[0.76, 0.3], [1, 0.1]]]
    discs: [{at: 0.71, radius: 1, hole: 0.58}]
  arrow:
    blades: [[[-1, 0.55], [-0.4, 0.28], [0.78, 0.28], [0.78, 0.95], [1, 0.1]]]
  skeleton:
    blades: [[[-1, 0.45], [0.25, 0.56], [0.25, 0.56, 0.24], [0.84, 0.62, 0.28], [0.88, 0.62], [1, 0.1]]]

  # Second hands.
  hair:
    blades: [[[-1, 0.7], [1, 0.4]]]
  paddle:
    blades: [[[-1, 1.4], [-0.3, 1.2], [-0.25, 0.5], [1, 0.4]]]
  lollipop:
    blades: [[[-1, 0.6], [1, 0.4]]]
    discs: [{at: -0.75, radius: 2.6}]

  # Needles.
  spear:
    blades: [[[-1, 0.62], [0, 0.5], [1, 0.1]]]
  fishtail:
    blades: [[[-1, 1.25], [-0.3, 0.42], [0, 0.42], [1, 0.1]]]
  teardrop:
    blades: [[[-0.8, 0.55], [-0.2, 0.32], [0, 0.4], [1, 0.1]]]
    discs: [{at: -0.8, radius: 1}]
  knife:
    blades: [[[-1, 0.85], [-0.35, 0.85], [-0.25, 0.42], [0.66, 0.34], [0.72, 0.14], [1, 0.11]]]
  crescent:
    blades: [[[-0.62, 0.3], [0, 0.36], [1, 0.1]]]
    discs: [{at: -0.85, radius: 1.15, hole: 0.62}]

  # Shown by the benchmark alone.
  lozenge:
    reserved: clock
    ridge: 0.1
    blades: [[[-0.8, 0.3], [0.45, 0.24], [0.68, 0.95], [1, 0.1]]]
  syringe:
    reserved: clock
    blades: [[[-1, 0.3], [0.14, 0.3], [0.17, 0.62], [0.76, 0.62], [0.82, 0.16], [1, 0.13]]]
  bead:
    reserved: clock
    blades: [[[-1, 0.36], [1, 0.2]]]
    discs: [{at: 0.6, radius: 0.8}]
  lance:
    reserved: gauge
    blades: [[[-1, 0.3], [0.5, 0.22], [0.62, 0.7], [1, 0.11]]]
  kite:
    reserved: gauge
    blades: [[[-1, 0.2], [-0.65, 1.1], [-0.15, 0.34], [1, 0.11]]]
