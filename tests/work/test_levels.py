import json

import pytest

from sidecut.library.tracks import Track
from sidecut.work.levels import levelling


def factor(gain=None, **descriptors):
    blank = Track(*[None] * len(Track._fields))
    return levelling(blank._replace(gain=gain, descriptor_json=json.dumps(descriptors)))


def test_a_tag_outranks_our_loudness_and_nothing_is_amplified():
    assert factor(-20.0, loudness_high=-3.0) == pytest.approx(0.1)
    assert factor(5.0) == factor(loudness_high=-40.0) == 1


def test_songs_of_different_loudness_come_out_alike():
    assert factor(loudness_high=-4.0) == pytest.approx(factor(loudness_high=-10.0) / 2, rel=0.01)
