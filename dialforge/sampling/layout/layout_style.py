"""Put together the face, the quantities and the pointers of a laid-out instrument."""

from dataclasses import replace
from itertools import pairwise, repeat
from typing import NamedTuple

from dialforge.common.streams import Stream
from dialforge.config.catalog.family_models import FamilyModel
from dialforge.config.catalog.layout_models import LayoutModel
from dialforge.instruments.rules import RULES
from dialforge.sampling.layout.calibration import CalibratedQuantity
from dialforge.sampling.layout.dials import DialSampler
from dialforge.sampling.layout.indicators import IndicatorSampler, stacked
from dialforge.sampling.layout.layout_print import PrintSampler
from dialforge.sampling.style.face import FaceSampler
from dialforge.sampling.style.housing import sample_material
from dialforge.sampling.style.pointers import PointerSampler
from dialforge.spec.face import Face
from dialforge.spec.quantity import Dial, Quantity
from dialforge.spec.style import Housing, Hub, Pointer


class LaidOut(NamedTuple):
    """The parts of a style that its layout decides."""

    face: Face
    quantities: tuple[Quantity, ...]
    pointers: tuple[Pointer, ...]
    hub: Hub


def sample_laid_out(
    family: FamilyModel, housing: Housing, layout: LayoutModel, calibrated: list[CalibratedQuantity], faces: FaceSampler
) -> LaidOut:
    """Sample the print and the pointers of an instrument whose scales are settled."""
    stream = faces.stream
    sections = faces.sections
    face = faces.bare_face()
    dial_sampler = DialSampler(face, faces.palette, faces.radius_px, stream)
    print_sampler = PrintSampler(faces)
    pointers = PointerSampler(family.pointers, faces.palette, housing, face, faces.radius_px, sections, stream, stream)
    indicators = IndicatorSampler(pointers, sample_material(faces.palette.pointers, sections, stream))
    hub_share = stream.uniform(0.35, 0.7)

    quantities: list[Quantity] = []
    placed: list[tuple[Pointer, Dial]] = []
    for number, quantity in enumerate(calibrated):
        model = quantity.model
        dials = dial_sampler.sample(quantity.dials)
        seed = stream.below(2**32)
        tied_roles = RULES[model.rule_name].tied_roles
        of_each_dial = [
            indicators.sample(calibrated_dial.model, dial, tied_roles, seed)
            for calibrated_dial, dial in zip(quantity.dials, dials, strict=True)
        ]
        dials = tuple(map(_with_hub, dials, of_each_dial, repeat(hub_share)))
        # The finest comes last, and so lies on top.
        for place, own in reversed(list(enumerate(of_each_dial))):
            placed += ((replace(pointer, quantity=number, dial=place), dials[place]) for pointer in own)
        face = print_sampler.add_words_of(face, quantity, dials, first=sum(len(one.dials) for one in quantities))
        quantities.append(Quantity(model.rule_name, dials, model.name, _sample_play(quantity, stream), model.test))
    for item in layout.print:
        face = print_sampler.add_item(face, item)
    hub = Hub(0.0, sample_material(faces.palette.hubs, sections, stream))
    return LaidOut(face, tuple(quantities), stacked(sorted(placed, key=lambda pair: round(pair[1].size, 1))), hub)


def _with_hub(dial: Dial, pointers: list[Pointer], share_of_collar: float) -> Dial:
    """Give a round dial a hub that suits its pointer."""
    return replace(dial, hub=round(share_of_collar * pointers[-1].collar, 4)) if dial.hub is None else dial


def _sample_play(quantity: CalibratedQuantity, stream: Stream) -> tuple[float, ...]:
    """Sample how far each pointer that counts turns is off. The finest is what is read, and a drum has no play."""
    if len(quantity.dials) == 1:
        return ()
    most = quantity.model.play
    play = [0.0]
    for finer, dial in pairwise(quantity.dials):
        share = stream.uniform(-most, most) if dial.scale.path == "arc" else 0.0
        play.append(float(f"{share * finer.scale.maximum:.3g}"))
    return tuple(play)
