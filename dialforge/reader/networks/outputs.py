"""What each network takes and gives. Training and reading follow these tables, so a change needs new weights."""

import unicodedata

NETWORKS = ("finder", "face", "text", "hands")

# The finder takes a picture whose sides are multiples of this. It gives maps with a cell for every few pixels.
SIDE_MULTIPLE = 32
FINDER_STRIDE = 8
FINDER_MAPS = ("clock", "gauge", "log_width", "log_height")  # the first two are heat, and the sizes are in cells

# The face network takes a square view of one instrument.
FACE_SIDE = 224
FACE_STRIDE = 4
FACE_REACH = 1.25  # half of a straightened view, where the instrument's marks and numerals reach to 1
POINTERS = ("hour", "minute", "needle", "other_pointer")
POINTS = ("pivot", "mark", "low_end", "high_end", "level")  # a `level` is where a straight scale is read
TEXTS = ("numeral", "legend", "drum")  # a `legend` is a unit or a multiplier
HEAT_MAPS = (*POINTERS, *POINTS, *TEXTS)
# These hold a value only under a peak of heat. Lengths are in cells. A text's direction is known up to half a turn.
VALUE_MAPS = ("log_radius", "log_text_width", "log_text_height", "text_cos_2a", "text_sin_2a")
FACE_MAPS = (*HEAT_MAPS, *VALUE_MAPS)
KINDS = ("none", "clock", "gauge", "straight", "compass", "stopwatch", "dial_indicator", "altimeter", "register")

# A pointer's direction is found by averaging its map's logits along rays from the pivot.
RAY_COUNT = 180
RAY_SPAN = (0.2, 0.85)  # in the dial's radii
RAY_POINTS = 12
RAY_SHARPNESS = 2.0

# The hands network takes a clock's face unrolled about its pivot, with a row for each degree.
# It gives the logits of the hour hand and of the minute hand, for each of the rays.
HANDS_SIDE = 192  # of the view that is unrolled
HANDS_REACH = 1.15  # half of that view, in the dial's radii
STRIP_SIZE = (64, 360)

# The text network takes one line of print, and gives the chances of each character at each of some steps.
TEXT_SIZE = (80, 24)
HALF_ROLLED = "^"  # after the digit of a drum that is halfway to the next
ALPHABET = f" 0123456789.-{HALF_ROLLED}×/%°μabcdefghijklmnopqrstuvwxyz"  # the space is CTC's blank
_SAME_CHARACTERS = str.maketrans({"−": "-", ",": ".", " ": None})


def in_alphabet(text: str) -> str:
    """Return a text as the text network spells it, or an empty one if it is in another script."""
    spelt = unicodedata.normalize("NFKC", text).lower().translate(_SAME_CHARACTERS)
    return spelt if set(spelt) <= set(ALPHABET) else ""
