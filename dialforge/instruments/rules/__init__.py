"""The table of rules. To add one, write its module and add one entry to `RULES`."""

from dialforge.instruments.rules.clock_rule import ClockRule
from dialforge.instruments.rules.coarse_and_fine_rule import CoarseAndFineRule
from dialforge.instruments.rules.compass_rule import CompassRule
from dialforge.instruments.rules.gauge_rule import GaugeRule
from dialforge.instruments.rules.register_rule import RegisterRule
from dialforge.instruments.rules.rule import Rule
from dialforge.instruments.rules.straight_rule import StraightRule

# The usual rule of each `instrument` has that instrument's name.
RULES: dict[str, type[Rule]] = {
    "clock": ClockRule,
    "gauge": GaugeRule,
    "straight": StraightRule,
    "compass": CompassRule,
    "register": RegisterRule,
    "coarse_and_fine": CoarseAndFineRule,
}
