"""A hand that holds an instrument by its rim."""

import math

from dialforge.sampling.scenes.site import Candidate, Site


def holding_hand(site: Site, one: Candidate) -> None:
    """Add a hand behind a mounted instrument, with its fingers round one side and its thumb on the other."""
    stream = site.stream
    side = stream.pick((-1, 1))
    skin = site.any_of("skin", "skin", "skin", "skin", "skin", "glove")
    size = stream.uniform(0.85, 1.1)  # of the hand
    back = -one.depth

    def at_rim(angle_deg: float, beyond: float, z: float, radius: float) -> tuple[float, float, float, float]:
        angle = math.radians(angle_deg)
        x, y = (one.half_width + beyond * size) * math.cos(angle), (one.half_height + beyond * size) * math.sin(angle)
        return side * x, y, z, radius * size

    def behind(x: float, y: float, z: float, radius: float) -> tuple[float, float, float, float]:
        return side * x * size, y * size, back + z * size, radius * size

    def limb(*joints: tuple[float, float, float, float]) -> None:
        site.tube(skin, joints, 0.3, is_soft=True)
        for *middle, radius in (joints[0], joints[-1]):
            site.ball(skin, (2 * radius,) * 3, middle, sides=12, is_soft=True)

    wrist = behind(stream.uniform(0.7, 1.3), -3.2, -1.0, 0.92)
    first_deg = stream.uniform(112, 150)
    grip = stream.uniform(0.02, 0.28)  # how far the fingertips come forward
    for finger, (x, y) in enumerate(((0.35, 0.35), (-0.2, -0.05), (-0.55, -0.6), (-0.7, -1.25))):
        angle = first_deg + 34 * finger + stream.uniform(-3, 3)
        radius = 0.33 - 0.018 * finger
        knuckle = behind(x, y, -0.75, radius + 0.1)
        limb(wrist, knuckle)
        limb(
            knuckle,
            at_rim(angle - 4, 0.3, back - 0.6, radius + 0.02),
            at_rim(angle, 0.55, back / 2 - 0.25, radius - 0.01),
            at_rim(angle + 3, 0.24, grip - 0.08 * finger, radius - 0.05),
        )
    thumb_deg = stream.uniform(-5, 45)
    tip = at_rim(thumb_deg, 0.26, grip, 0.32)
    limb(
        wrist,
        behind(1.55, -1.9, -0.45, 0.68),
        at_rim(thumb_deg - 42, 0.78, back / 2 - 0.1, 0.44),
        at_rim(thumb_deg - 18, 0.62, -0.05, 0.38),
        tip,
    )
    site.ball(
        site.material("nail"),
        (0.3 * size, 0.38 * size, 0.1 * size),
        (tip[0] + 0.06 * side, tip[1] - 0.07, tip[2] + 0.26 * size),
        sides=12,
    )

    lean = stream.uniform(0.1, 0.7)
    forearm = behind(wrist[0] * side / size + 3 * lean, -6.2, -1.2, 1.08)
    limb(wrist, forearm)
    elbow = behind(wrist[0] * side / size + 16 * lean, -19, -1.5, 1.7)
    has_sleeve = stream.chance(0.5)
    start = (*forearm[:3], forearm[3] * (1.25 if has_sleeve else 0.99))
    site.tube(site.material("cloth") if has_sleeve else skin, [start, elbow], 0, sides=20)
