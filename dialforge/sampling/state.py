"""Sample what an instrument reads."""

from dialforge.common.streams import Stream
from dialforge.config.recipe.keys import Recipe
from dialforge.instruments.rules.rule import Rule

_CARRY_TRIES = 200


def sample_state(recipe: Recipe, rule: Rule, turn: int, stream: Stream) -> float:
    """Choose a state, which is at a carry as often as the recipe's `carry` says, if its `states` allow that."""
    if recipe.carry is None or not rule.is_geared:
        return _sample_any(recipe, rule, turn, stream)
    wants_carry = stream.chance(recipe.carry)
    for _ in range(_CARRY_TRIES):
        state = _sample_any(recipe, rule, turn, stream)
        if rule.is_at_carry(state) == wants_carry:
            break
    return state


def _sample_any(recipe: Recipe, rule: Rule, turn: int, stream: Stream) -> float:
    """Choose evenly among all readable states, unless the recipe lists or weights some."""
    if not recipe.states:
        return rule.sample_state(None, recipe.continuous, stream)
    if recipe.states_in_turn:
        chosen = turn % len(recipe.states)
    else:
        chosen = stream.weighted_index([entry.weight for entry in recipe.states])
    return rule.sample_state(recipe.states[chosen].range, recipe.continuous, stream)
