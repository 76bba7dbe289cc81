"""Where in a scene is an instrument?"""

from types import MappingProxyType

from dialforge.answers.forms.numbers import POINT_GRID
from dialforge.answers.forms.scenes import LEAST_OVERLAP, overlap_of
from dialforge.common.streams import Stream
from dialforge.questions.task import PosedQuestion, Sight, Task
from dialforge.questions.wording import Wording


class LocateTask(Task):
    """Asks for the box round an instrument, in coordinates that do not change when the picture is resized."""

    rules = None
    placeholders = MappingProxyType({"prompt": ("grid",), "result": ("left", "top", "right", "bottom", "grid")})
    needs_scene = True
    gives_box = True

    def pose(self, sight: Sight, wording: Wording, stream: Stream) -> PosedQuestion | None:
        prompt = wording.say(self, "prompt", grid=POINT_GRID)
        if sight.spec.status != "ok":
            return PosedQuestion(prompt, "", [])
        asked = next((one for one in sight.shown if one.is_asked and one.is_plain), None)
        if asked is None:
            return None
        left, top, right, bottom = box = asked.grid_box
        # The mistake is to take another instrument, or else only a corner of this one.
        rivals = [*(one.grid_box for one in sight.shown), (left, top, (left + right) // 2, (top + bottom) // 2)]
        rival = next(other for other in rivals if overlap_of(other, box) < LEAST_OVERLAP)
        step = wording.say(self, "result", left=left, top=top, right=right, bottom=bottom, grid=POINT_GRID)
        return PosedQuestion(prompt, str(list(box)), [step], str(list(rival)))
