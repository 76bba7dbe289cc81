description: Whole scenes with up to a dozen instruments of every family, or with none, as photographs come
instrument: any
condition: wild
scenery:
  places:
    {pipework: 3, control_panel: 3, room: 3, tabletop: 3, tower: 2, street: 2, substation: 2, dashboard: 2, hand: 2,
     shop_shelf: 1.5, meter_cupboard: 1.5, garden: 1, studio: 1.5}
  instruments: [0, 12]
continuous: true
wear: [0, 0.6]
unreadable: keep
# A place has its own occlusion and perspective, so a picture needs little of what stands in for them in a close-up.
appearance:
  {focal_mm: [26, 85], exposure_ev: [-0.7, 0.6], blur: [0, 0.2], skew: [0, 0.3], crop: 0, occlusion: 0, shadows: 0.12,
   haze: [0, 0.08], noise: [0.02, 0.25], jpeg_quality: [65, 95], reflections: 0.25, vignette: [0, 0.3],
   tint: [-0.35, 0.35], color_temp_k: [4600, 9000], saturation: [0.6, 1.15], contrast: [0.95, 1.5]}
plates: {frames_per_plate: 40}
count: 5000
size: 640
