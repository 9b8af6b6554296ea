import pytest

from tests.music import song


def test_a_destination_is_saved_synced_both_ways_and_forgotten(sidecut, tmp_path):
    def campfire():
        return next(each["tracks"] for each in sidecut("playlists") if each["name"] == "Campfire")

    def row(**counts):
        zeros = dict.fromkeys(["written", "copied", "removed", "merged"], 0)
        return [{"destination": "Phone", **zeros, "state": "synced", **counts}]

    phone, songs = tmp_path / "phone", campfire()
    (saved,) = sidecut(
        "destination", "Phone", "--to", phone, "--playlist", "Campfire", "--preset", "car", "--copy"
    )
    assert (saved["folder"], saved["playlists"], sidecut("destination")) == (
        str(phone),
        ["Campfire"],
        [saved],
    )
    assert sidecut("sync") == row(written=1, copied=len(songs))
    assert sidecut("sync", "phone") == row()
    lines = (phone / "Campfire.m3u").read_text("utf-8").splitlines()[2::2]
    (phone / "Campfire.m3u").write_text("\n".join(lines[1:]), "utf-8")
    assert (sidecut("sync"), campfire()) == (row(written=1, removed=1, merged=1), songs[1:])
    phone.rename(tmp_path / "away")
    assert (sidecut("sync"), phone.exists()) == (row(state="absent"), False)
    assert sidecut("sync", "Phone", "--refill") == row(written=1, copied=len(songs) - 1)
    assert (sidecut("destination", "Phone", "--remove"), sidecut("sync")) == ([], [])
    assert (phone / "Campfire.m3u").exists()


def test_the_mirror_folder_is_a_destination(sidecut, tmp_path):
    assert sidecut("settings", f"mirror_folder={tmp_path}/out")["mirror_folder"] == str(tmp_path / "out")
    sidecut("settings", "export_preset=car")
    assert sidecut("sync")[0]["written"] == len(list(tmp_path.glob("out/*.m3u"))) == len(sidecut("playlists"))
    assert (sidecut("settings", "mirror_folder=")["mirror_folder"], sidecut("destination")) == ("", [])


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["sync", "Nowhere"], 1, "no destination"),
        (["sync", "--refill"], 2, "name the destination"),
        (["destination", "X"], 2, "--to"),
        (["destination", " ", "--to", "out"], 2, "needs a name"),
        (["destination", "X", "--to", "out", "--playlist", "None such"], 1, "no playlist"),
        (["destination", "X", "--to", "out", "--preset", "server"], 2, "on that server"),
        (["destination", "X", "--to", "out", "--mp3", "--opus"], 2, "not both"),
        (["destination", "X", "--to", "out", "--mp3", "--quality", "5"], 2, "32 to 320"),
    ],
)
def test_a_wrong_request_is_explained_and_saves_nothing(sidecut, args, status, cause):
    assert cause in sidecut(*args, status=status)
    assert sidecut("destination") == []


def test_a_device_under_a_new_path_keeps_its_options_copies_and_own_songs(sidecut, tmp_path):
    phone, moved = tmp_path / "phone", tmp_path / "moved"
    (saved,) = sidecut(
        "destination", "P", "--to", phone, "--playlist", "Campfire", "--preset", "car", "--copy"
    )
    sidecut("sync")
    with (phone / "Campfire.m3u").open("a", encoding="utf-8") as file:
        file.write("Downloads/Only here.mp3\n")
    sidecut("sync")
    before = (phone / "Campfire.m3u").read_bytes()
    phone.rename(moved)
    (again,) = sidecut("destination", "P", "--to", moved)
    assert (again["options"], again["playlists"]) == (saved["options"], ["Campfire"])
    assert [sidecut("sync")[0][key] for key in ("copied", "removed")] == [0, 0]
    assert (moved / "Campfire.m3u").read_bytes() == before
    assert b"Only here" in before
    (widened,) = sidecut("destination", "P", "--to", moved)
    assert (widened["options"], widened["playlists"]) == (saved["options"], None)
    assert not sidecut("destination", "P", "--to", moved, "--preset", "computer")[0]["options"]["copy"]


@pytest.mark.parametrize("command", ["export", "sync"])
def test_a_song_that_has_moved_since_the_scan_goes_out_under_its_new_path(sidecut, tmp_path, command):
    song(tmp_path / "more/old/a.flac")
    (tmp_path / "List.m3u").write_text("more/old/a.flac", "utf-8")
    sidecut("scan", tmp_path / "more")
    sidecut("import", tmp_path / "List.m3u")
    sidecut("destination", "Out", "--to", tmp_path / "out", "--playlist", "List")
    (tmp_path / "more/old").rename(tmp_path / "more/new")
    sidecut("sync") if command == "sync" else sidecut("export", "List", "--to", tmp_path / "out")
    line = (tmp_path / "out/List.m3u8").read_text("utf-8").splitlines()[-1]
    assert (tmp_path / "out" / line).is_file()


@pytest.mark.parametrize("key", ["suggest_method", "split_method", "export_preset"])
def test_a_setting_takes_only_its_choices(sidecut, key):
    before = sidecut("settings")
    assert before[key] in sidecut("settings", f"{key}=other", status=2)
    assert sidecut("settings") == before
