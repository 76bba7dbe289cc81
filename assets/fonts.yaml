# `package` is the name of a dependency after "fontpkg-". Only the benchmark shows a reserved font.
fonts:
  abril_fatface: {package: abril-fatface}
  archivo_narrow: {package: archivo-narrow, weights: [500, 700]}
  arimo: {package: arimo, weights: [400, 700]}
  barlow: {package: barlow, weights: [500, 600]}
  barlow_condensed: {package: barlow-condensed, weights: [500, 600]}
  bodoni_moda: {package: bodoni-moda, weights: [600, 800]}
  cinzel: {package: cinzel, weights: [600, 800]}
  great_vibes: {package: great-vibes, decorative: true}
  jost: {package: jost, weights: [400, 600]}
  libre_baskerville: {package: libre-baskerville, weights: [400, 700], reserved: true}
  montserrat: {package: montserrat, weights: [500, 700]}
  noto_sans_cjk: {package: noto-sans-cjk, last_resort: true}  # it comes with Blender
  oswald: {package: oswald, weights: [400, 500]}
  overpass: {package: overpass, weights: [500, 700], reserved: true}
  questrial: {package: questrial, reserved: true}
  roboto_condensed: {package: roboto-condensed, weights: [400, 600]}
  roboto_slab: {package: roboto-slab, weights: [400, 700]}
  saira: {package: saira, weights: [500, 600]}
