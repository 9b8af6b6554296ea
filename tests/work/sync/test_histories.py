"""Random histories of edits on both sides, unplugging and syncing, against a set of songs."""

import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from sidecut.library import playlists
from sidecut.library.database import Library
from sidecut.work.sync import syncing
from tests.music import add_destination, make_playlist, merge_edits, scan, song, stems
from tests.work.sync.acts import fill, played, rename, songs_in, write

ACTS = ["here", "here", "there", "there", "rename", "music", "device", "push", "merge"]


@given(st.lists(st.tuples(st.sampled_from(ACTS), st.sampled_from("bcdef")), min_size=5, max_size=25))
def test_every_playlist_always_plays_and_no_edit_is_lost(steps):
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library.db")) as library:
        music, phone = Path(scratch, "music"), Path(scratch, "phone")
        for name in "abcdef":
            song(music / f"Band/{name}.wav", seconds=0.05)
        scan(library, music)
        make_playlist(library, "P", [1, 2, 3])
        add_destination(library, phone, copy=True)
        syncing.push(library, 1)
        foreign = song(phone / "Music/Bought/z.wav", seconds=0.05)
        here, there = set("bdf"), set("ce")  # the songs that each side adds and removes
        expected = set("abc")

        def toggle(folder):
            away = folder.with_suffix(".away")
            away.rename(folder) if away.exists() else folder.rename(away)

        for act, letter in steps:
            ours = stems(library, playlists.get(library, 1).name)
            files = list(phone.glob("*.m3u8"))
            if act == "here" and letter in here:
                fill(library, [each for each in ours if each != letter] + [letter] * (letter not in ours))
                expected ^= {letter}
            elif act == "there" and letter in there and len(files) == 1 and letter in songs_in(phone):
                theirs = played(files[0])
                theirs = theirs.replace(letter, "") if letter in theirs else theirs + letter
                write(files[0], theirs, "Music/Band/{}.wav")
                expected ^= {letter}
            elif act == "rename":
                rename(library, letter)
            elif act in ("music", "device"):
                toggle(music if act == "music" else phone)
            elif act == "push":
                syncing.push(library, 1)
            elif act == "merge":
                merge_edits(library, "ours")  # a song that is removed and added again has moved
            assert all(played(file).startswith("a") for file in phone.glob("*.m3u8"))

        for folder in (music, phone):
            if not folder.exists():
                toggle(folder)
        merge_edits(library, "theirs")
        assert syncing.push(library, 1).status.state == "synced"
        (file,) = phone.glob("*.m3u8")
        assert list(played(file)) == stems(library, file.stem)
        assert ("".join(sorted(played(file))), foreign.exists()) == ("".join(sorted(expected)), True)
        assert set(songs_in(phone)) == expected
