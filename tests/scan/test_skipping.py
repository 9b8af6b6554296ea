"""What a scan skips or cannot split."""

import pytest

from sidecut.library import problems, tracks
from tests.music import scan, song, states, stems


@pytest.mark.parametrize("marker", [".nomedia", ".sidecut-copies"])
def test_a_marked_folder_is_skipped_with_a_note_unless_it_is_chosen(library, music, marker):
    song(music / "tones/deep/beep.flac")
    (music / "tones" / marker).touch()
    assert scan(library)["tracks"] == 3
    assert problems.every(library)[str(music / "tones")].startswith("Skipped")
    assert (scan(library, music / "tones")["tracks"], problems.every(library)) == (4, {})


def test_songs_in_playlists_stay_when_their_folder_gets_a_marker(library, music):
    song(music / "album/unused.flac")
    scan(library)
    (music / "album/.nomedia").touch()
    scan(library)
    assert (stems(library, "P"), states(library)) == (list("abc"), ["present"] * 3)


def test_sync_tools_folders_are_skipped_and_a_band_with_a_dot_is_not(library, tmp_path):
    for folder in (".sync/Archive", ".dropbox.cache", ".stversions", ".38 Special"):
        song(tmp_path / "m" / folder / "a.flac", title=folder)
    scan(library, tmp_path / "m")
    assert [track.title for track in tracks.every(library)] == [".38 Special"]


def test_an_album_in_one_file_has_a_note_and_a_rip_by_track_has_none(library, music):
    two_tracks = "TRACK 01 AUDIO\nINDEX 01 00:00:00\n{}TRACK 02 AUDIO\nINDEX 01 00:30:00\n"
    image = song(music / "image/CDImage.flac")
    scan(library)
    (music / "image/Tides.cue").write_text('FILE "CDImage.wav" WAVE\n' + two_tracks.format(""))
    (music / "album/a.cue").write_text('FILE "a.flac" WAVE\n' + two_tracks.format('FILE "b.flac" WAVE\n'))
    scan(library)
    assert problems.every(library) == {str(image): problems.CUE_IMAGE}


def test_webm_without_video_is_a_song(library, tmp_path):
    song(tmp_path / "m/a.webm")
    assert scan(library, tmp_path / "m")["added"] == 1
