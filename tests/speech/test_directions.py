"""Directions in text, and in the speech that is made from it."""

import pytest

from talkhead.errors import SpeechError
from talkhead.speech.directions import Direction
from talkhead.speech.retime import retime
from talkhead.speech.speech import Speech


def test_directions_keep_their_place_in_speech():
    speech = Speech.from_phones([(0, 0.25, "m"), (0.25, 0.5, "aa")]).replace(
        directions=[Direction(0.25, "mark", "a"), Direction(0, "expression", "happy")]
    )

    def times(speech):
        return [direction.time for direction in speech.directions]

    assert times(speech.replace(audio=None)) == [0, 0.25]
    assert times(Speech.join([speech, speech])) == [0, 0.25, 0.5, 0.75]
    assert times(retime(speech, [1, 0.25])) == [0, 1]


@pytest.mark.parametrize("wrong", ["happy", Direction(-1, "mark", "a"), Direction(0, "look", "in")])
def test_a_speech_holds_only_real_directions(wrong):
    with pytest.raises(SpeechError, match="not a direction"):
        Speech((), directions=[wrong])
