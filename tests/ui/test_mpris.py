import shutil
import subprocess

import pytest

from sidecut.library import playlists

pytest.importorskip("jeepney", reason="MPRIS is for Linux")
from sidecut.ui.services import mpris


@pytest.fixture
def bus(monkeypatch, tmp_path):
    if not (shutil.which("dbus-daemon") and shutil.which("playerctl")):
        pytest.skip("needs dbus-daemon and playerctl")
    start = ["dbus-daemon", "--session", "--nofork", "--print-address"]
    with subprocess.Popen(start, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        yield daemon
        daemon.terminate()


def test_playerctl_reads_and_steers_the_player(qtbot, window, player, bus):
    def playerctl(*words):
        with subprocess.Popen(["playerctl", *words], stdout=subprocess.PIPE, text=True) as run:
            qtbot.waitUntil(lambda: run.poll() is not None, timeout=60_000)
            return run.stdout.read().strip()

    library = window.session.library
    ids = playlists.track_ids(playlists.entries(library, playlists.every(library)[0].id))
    mpris.offer(window.session, window.toggle_playing)
    player.play(ids)
    for words in (["next"], ["play-pause"], ["position", "2"], ["loop", "Track"], ["volume", "0.5"]):
        playerctl(*words)
    track = player.track
    assert (track.id, player.position, player.queue.repeat) == (ids[1], 2.0, "one")
    assert window.bar.volume.value() == 50
    told = playerctl("metadata", "--format", "{{status}}|{{title}}|{{artist}}|{{mpris:length}}")
    assert told == f"Paused|{track.name}|{track.artist}|{round(track.duration * 1e6)}"
    bus.terminate()
    bus.wait()
    qtbot.wait(10)
    player.skip(1)
    assert player.track.id == ids[2]


def test_without_a_bus_nothing_is_offered(window, monkeypatch, tmp_path):
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)
    mpris.offer(window.session, window.toggle_playing)
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/gone")
    mpris.offer(window.session, window.toggle_playing)
    assert not window.session.findChildren(mpris._Service)
