"""Keep some fonts, pointer shapes and HDRIs for the benchmark, so that no training set can share its styles."""

from dialforge.common.fields import changed
from dialforge.config.catalog.catalog import Sections


def for_training(sections: Sections) -> Sections:
    """Remove the reserved fonts, which the search for a rare glyph could find. Nothing else names what is reserved."""
    return changed(sections, fonts={name: font for name, font in sections.fonts.items() if not font.reserved})


def for_benchmark(sections: Sections) -> Sections:
    """Give every family and rig the reserved entries in place of its own."""
    fonts = {name: font for name, font in sections.fonts.items() if font.reserved}
    hdris = {name: 1.0 for name, hdri in sections.hdris.items() if hdri.reserved}
    families = {}
    for name, family in sections.families.items():
        shapes = {shape: 1.0 for shape, pointer in sections.pointers.items() if pointer.reserved == family.instrument}
        face = changed(family.face, fonts=dict.fromkeys(fonts, 1.0))
        families[name] = changed(family, face=face, pointers=changed(family.pointers, shapes=shapes))
    lighting = {name: changed(rig, hdris=hdris) if rig.hdris else rig for name, rig in sections.lighting.items()}
    fonts |= {name: font for name, font in sections.fonts.items() if font.last_resort or font.decorative}
    return changed(sections, fonts=fonts, families=families, lighting=lighting)
