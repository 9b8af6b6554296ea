import pytest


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
