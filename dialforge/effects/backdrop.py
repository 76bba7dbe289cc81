"""Backdrop: what lies beyond an open setting. A setting's `beyond` chooses it, and no recipe key does."""

from dialforge.common.streams import Stream
from dialforge.effects.effect import Effect, LightCanvas, NoKeys, Situation
from dialforge.spec.appearance import Backdrop

_SKY_OVER_A_PLACE = 1.6  # a real sky is brighter than the buildings that it lights


class BackdropEffect(Effect[NoKeys, Backdrop]):
    name = "backdrop"
    keys = NoKeys
    data = Backdrop
    follows = "pose"
    where = "behind"

    def sample(self, keys: NoKeys, situation: Situation, stream: Stream) -> Backdrop | None:
        if not situation.backdrops:
            return None
        kind = stream.weighted(situation.backdrops)
        seed = stream.below(2**31)
        return Backdrop(kind, seed, file=stream.pick(situation.photographs) if kind == "photo" else None)

    def paint_light(self, data: Backdrop, canvas: LightCanvas) -> None:
        from dialforge.art.scene.backdrops import paint_backdrop

        spec = canvas.spec
        housing = spec.style.housing
        brightness = 1 - spec.appearance.light.night
        if not housing.bezel_material.unlit:
            # A face that is lit from behind outshines its surroundings.
            brightness *= 1 - housing.glow
        if spec.appearance.shot and data.kind == "sky":
            brightness *= _SKY_OVER_A_PLACE
        canvas.fill_gaps(paint_backdrop(data, spec.size), brightness, is_blown_out=data.kind == "white")

    def shared(self, anchors: Backdrop | None, own: Backdrop | None) -> Backdrop | None:
        # Members of other styles stand in other settings, and only an open one has a backdrop.
        return anchors if anchors and own else own
