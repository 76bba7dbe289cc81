"""The state-aware reward, in each RL trainer's signature. This module needs only the standard library."""

from collections.abc import Mapping, Sequence
from typing import Any

from dialforge.answers.reward import FORMAT_WEIGHT, SIGMA, Score, score
from dialforge.answers.truth import Truth, truth_of, unpack_truth

__all__ = ["Score", "SwiftReward", "easyr1_reward", "score", "trl_reward", "verl_reward"]


def trl_reward(
    prompts: Sequence[Any],
    completions: Sequence[Any],
    *,
    sigma: float = SIGMA,
    format_weight: float = FORMAT_WEIGHT,
    **columns: Any,
) -> list[float]:
    """Score a batch for TRL, from the columns that are named as the arguments of `score`.

    Clocks need only `answer`, and gauges `scale_min` and `scale_max` too. Varied questions need `task`.
    """
    names = [name for name in Truth._fields if name in columns]
    rewards = []
    for completion, *cells in zip(completions, *(columns[name] for name in names), strict=True):
        truth = truth_of(dict(zip(names, cells, strict=True)))
        rewards.append(_score_completion(completion, truth, sigma, format_weight).overall)
    return rewards


def verl_reward(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    *,
    sigma: float = SIGMA,
    format_weight: float = FORMAT_WEIGHT,
    **_: Any,
) -> float:
    """Score one reply for verl. A gauge's scale and unit are in `extra_info`, or packed into `ground_truth`."""
    truth = unpack_truth(ground_truth)
    # The answer comes from `ground_truth` alone: verl's own datasets keep a worked solution under that name.
    truth = truth.updated_from(extra_info or {})._replace(answer=truth.answer)
    return _score_completion(solution_str, truth, sigma, format_weight).overall


def easyr1_reward(
    reward_inputs: Sequence[Mapping[str, Any]], sigma: float = SIGMA, format_weight: float = FORMAT_WEIGHT
) -> list[dict[str, float]]:
    """Score a batch for EasyR1. Each input has a `response`, and a `ground_truth` such as `47.5 [0, 100] psi`."""
    return [
        _score_completion(one["response"], unpack_truth(one["ground_truth"]), sigma, format_weight)._asdict()
        for one in reward_inputs
    ]


class SwiftReward:
    """The reward as a class, for ms-swift's `orms` registry. Subclass it to change `sigma` or `format_weight`."""

    sigma = SIGMA
    format_weight = FORMAT_WEIGHT

    def __init__(self, args: Any = None, **_: Any) -> None:
        self.args = args

    def __call__(self, completions: Sequence[Any], solution: Sequence[str], **_: Any) -> list[float]:
        """Score a batch. Each solution is a truth such as `47.5 [0, 100] psi`."""
        return [
            _score_completion(completion, unpack_truth(truth), self.sigma, self.format_weight).overall
            for completion, truth in zip(completions, solution, strict=True)
        ]


def _score_completion(completion: Any, truth: Truth, sigma: float, format_weight: float) -> Score:
    """Score a completion, which is text or a list of messages. A message's content is text or a list of parts."""
    content = completion if isinstance(completion, str) else completion[-1]["content"]
    reply = content if isinstance(content, str) else "".join(part.get("text") or "" for part in content)
    return score(reply, **truth._asdict(), sigma=sigma, format_weight=format_weight)
