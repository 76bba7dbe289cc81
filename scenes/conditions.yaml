# Presets for a recipe's `appearance`. What a condition leaves out keeps its clean value.
conditions:
  clean: {}

  view: &view
    yaw_deg: [-60, 60]
    pitch_deg: [-35, 35]
    roll_deg: [-25, 25]
    distance: [1.12, 1.6]
    focal_mm: [28, 110]
    offset_x: [-0.8, 0.8]
    offset_y: [-0.8, 0.8]
    warp: 0.25

  illum: &illum
    lighting: {hdri: 5, sky: 2, lamp: 3}
    glare: [0, 0.8]
    exposure_ev: [-1.5, 0.7]
    color_temp_k: [4200, 9500]
    blur: [0, 0.5]
    motion_share: 0.4
    artefacts: 1

  combined:
    <<: [*view, *illum]
    contrast: [0.9, 1.35]
    vignette: [0, 0.45]
    noise: [0.02, 0.4]
    jpeg_quality: [55, 95]
