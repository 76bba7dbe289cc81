"""Film: condensation and small reflections on the glass."""

from dialforge.common.fields import Chance, Model
from dialforge.common.streams import Stream
from dialforge.effects.easing import happens
from dialforge.effects.effect import Effect, LightCanvas, Situation
from dialforge.spec.appearance import Film


class FilmKeys(Model):
    condensation: Chance = 0
    reflections: Chance = 0


class FilmEffect(Effect[FilmKeys, Film]):
    name = "film"
    keys = FilmKeys
    data = Film
    follows = "light"
    where = "glass"
    survives_repainting = False

    def sample(self, keys: FilmKeys, situation: Situation, stream: Stream) -> Film | None:
        if not (situation.has_glass and (keys.condensation or keys.reflections)):
            return None
        condensation = _sample_strength(keys.condensation, situation.ease, stream)
        reflections = _sample_strength(keys.reflections, situation.ease, stream)
        return Film(stream.below(1_000_000), condensation, reflections) if condensation or reflections else None

    def paint_light(self, data: Film, canvas: LightCanvas) -> None:
        from dialforge.art.scene.foreground import paint_film

        # A member of a pair may have its anchor's film, and a housing without a glass.
        if canvas.spec.style.housing.glass:
            with canvas.on_the_glass() as sheet:
                paint_film(sheet, data)

    def severity(self, data: Film) -> float:
        return 0.4 * data.condensation + 0.2 * data.reflections


def _sample_strength(chance: float, ease: float, stream: Stream) -> float:
    strength = stream.uniform(0.15, 1 - 0.7 * ease)
    return strength if happens(chance, ease, stream) else 0.0
