import numpy as np
import pytest

from sidecut.taste import holiday
from sidecut.taste.songs import Song
from tests.taste.scenes import only_tags


@pytest.mark.parametrize(
    ("song", "expected"),
    [
        (Song("Santa Baby"), True),
        (Song("Noche de Paz", album="Feliz Navidad"), True),
        (Song("Home", terms=("holiday", "jazz")), True),
        (Song(file_name="03 Jingle Bells"), True),
        (Song("Holiday", ("Madonna",)), False),
        (Song("Santa Monica"), False),
        (Song("Strangers", ("Frank",), terms=("christmas", "jazz")), False),
        (Song("Amen", terms=("christian",)), False),
    ],
)
def test_tags_tell_holiday_music(song, expected):
    assert holiday.songs(only_tags([song]), []).tolist() == [expected]


def test_a_holiday_playlist_claims_the_songs_that_no_other_holds():
    space = only_tags(
        [Song("White Christmas"), Song("Silent Night"), Song("River"), Song("Blue"), Song("Carey")]
    )
    found = holiday.songs(space, [("December", np.arange(4)), ("Folk", np.array([3, 4]))])
    assert found.tolist() == [True, True, True, False, False]
