"""Sample the light that is traced into a plate."""

from dialforge.common.streams import NamedStreams, Stream
from dialforge.config.catalog.asset_models import LampModel
from dialforge.config.catalog.catalog import Sections
from dialforge.config.ranges import TracedKeys
from dialforge.effects.easing import eased, mostly_low, towards
from dialforge.spec.light import Glare, Lamp, Light

_SOFT_PEAK = 4.0


def sample_light(ranges: TracedKeys, ease: float, has_glass: bool, sections: Sections, streams: NamedStreams) -> Light:
    """Sample a rig and its lamps. Easing makes the light even and soft."""
    stream = streams("light")
    name = stream.weighted(ranges.lighting)
    rig = sections.lighting[name]
    return Light(
        rig=name,
        hdri=sections.hdris[stream.weighted(rig.hdris)].blender if rig.hdris else None,
        hdri_turn_deg=stream.uniform(0, 360),
        ambient=towards(stream.within(rig.ambient), max(1.0, rig.ambient[1]), ease),
        peak=round(rig.peak ** (1 - ease) * min(rig.peak, _SOFT_PEAK) ** ease, 4),
        night=towards(stream.within(rig.night), 0, ease),
        sun=_sample_lamp(rig.sun, ease, stream) if rig.sun and stream.chance(rig.sun.chance) else None,
        lamps=tuple(_sample_lamp(lamp, ease, stream) for lamp in rig.lamps if stream.chance(lamp.chance)),
        glare=_sample_glare(ranges, ease, has_glass, streams("glare")),
    )


def _sample_glare(ranges: TracedKeys, ease: float, has_glass: bool, stream: Stream) -> Glare:
    strength = mostly_low(eased(ranges.glare, 0, ease), stream)
    return Glare(
        strength=strength if has_glass else 0.0,
        x=stream.uniform(-0.8, 0.8),
        y=stream.uniform(-0.4, 0.9),
        width=stream.uniform(0.5, 1.5),
        height=stream.uniform(0.6, 1.8),
        turn_deg=stream.uniform(-25, 25),
        panes=stream.pick((1, 1, 2, 2, 3)),
    )


def _sample_lamp(model: LampModel, ease: float, stream: Stream) -> Lamp:
    """Sample a lamp. Easing makes it large and weak, and lifts it out of the glass's mirror image."""
    size = stream.within(model.size_deg)
    strength = stream.within(model.strength)
    return Lamp(
        azimuth_deg=stream.within(model.azimuth_deg),
        elevation_deg=towards(stream.within(model.elevation_deg), 45, ease),
        size_deg=towards(size, max(size, 35), ease),
        strength=towards(strength, min(strength, 1), ease),
        kelvin=stream.within(model.kelvin),
    )
