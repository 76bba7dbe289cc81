"""The light that Blender traces."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lamp:
    azimuth_deg: float  # 0 is straight in front of the dial, 90 to its right
    elevation_deg: float
    size_deg: float
    strength: float
    kelvin: float


@dataclass(frozen=True)
class Glare:
    """A window or a softbox, placed where the glass mirrors it into the camera."""

    strength: float
    x: float  # where on the glass it shows, and how large, in dial radii
    y: float
    width: float
    height: float
    turn_deg: float
    panes: int


@dataclass(frozen=True)
class Light:
    """All the light that is traced."""

    rig: str
    hdri: str | None  # None: a physical sky that follows the sun
    hdri_turn_deg: float
    ambient: float
    peak: float  # the HDRI is capped at this many times its mean, which softens its shadows
    sun: Lamp | None
    lamps: tuple[Lamp, ...]
    glare: Glare
    night: float = 0.0  # how dark it is beyond the pool of light on the dial
