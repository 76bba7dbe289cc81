"""How many instruments does a scene show?"""

from types import MappingProxyType

from dialforge.common.streams import Stream
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording


class CountTask(Task):
    """Asks for the number of instruments, if none of them is so small or so hidden that one might leave it out."""

    rules = None
    placeholders = MappingProxyType({"prompt": (), "found": ("boxes",), "result": ("count",)})
    needs_scene = True
    is_about_one = False

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        if not all(one.is_plain for one in sight.shown):
            return None
        count = len(sight.shown)
        boxes = ", ".join(str(list(one.grid_box)) for one in sight.shown)
        steps = [wording.say(self, "found", boxes=boxes), wording.say(self, "result", count=count)]
        mistake = count + (stream.pick((-1, 1)) if count > 1 else 1)
        return PosedQuestion(wording.say(self, "prompt"), str(count), steps, str(mistake))
