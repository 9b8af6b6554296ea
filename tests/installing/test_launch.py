import ast
import venv
from pathlib import Path

import pytest


@pytest.fixture
def launch(script, tmp_path, monkeypatch):
    """The launcher, with its environment and pins in a scratch folder."""
    launch = script("launch")
    environment = tmp_path / "environment"
    (tmp_path / "constraints.txt").write_text("numpy==2.4.6\n")
    monkeypatch.setattr(launch, "CONSTRAINTS", tmp_path / "constraints.txt")
    monkeypatch.setattr(launch, "PYTHON", environment / launch.PYTHON.relative_to(launch.ENVIRONMENT))
    monkeypatch.setattr(launch, "ENVIRONMENT", environment)
    return launch


@pytest.fixture
def commands(launch, monkeypatch):
    """What the launcher runs. Its environments are real, but have an empty module for pip, which is slow."""
    commands, create = [], venv.create

    def create_quickly(folder, **options):
        create(folder, **options | {"with_pip": False})
        (next(folder.rglob("site-packages")) / "pip.py").touch()

    monkeypatch.setattr(venv, "create", create_quickly)
    monkeypatch.setattr(launch, "run", lambda *command, **_: commands.append(list(map(str, command))))
    monkeypatch.setattr(launch, "has_own_package_source", lambda: True)
    return commands


def test_an_unfit_system_is_refused_before_anything_is_made_or_fetched(launch, commands, monkeypatch):
    intel_mac = launch.systems.System("darwin", "x86_64", (3, 12), (15, 0))
    monkeypatch.setattr(launch.systems, "this_system", lambda: intel_mac)
    with pytest.raises(SystemExit, match="Intel Macs"):
        launch.main(["test"])
    assert not commands
    assert not launch.ENVIRONMENT.exists()


def test_each_extra_is_installed_once_until_the_pins_change(launch, commands):
    for extra in ("dev", "", "bundle", "dev"):
        launch.provide_environment(extra)
    launch.CONSTRAINTS.write_text("numpy==2.4.7\n")
    for extra in ("", "dev", ""):
        launch.provide_environment(extra)
    installed = [command[-1].removeprefix(str(launch.ROOT)) for command in commands[::2]]
    assert installed == ["[dev]", "[bundle]", "", "[dev]"]


def test_linux_gets_the_cpu_build_first_and_all_is_pinned(launch, commands, monkeypatch):
    monkeypatch.setattr(launch, "has_own_package_source", lambda: False)
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "linux")
        launch.install("")
    torch, rest, weights = commands
    assert torch[-2:] == [launch.CPU_BUILDS, "torch"]
    assert str(launch.CONSTRAINTS) in set(torch) & set(rest)
    assert weights[-2:] == ["--no-deps", "musicnn==0.1.0"]


def test_an_installation_that_failed_is_tried_again(launch, commands, monkeypatch):
    launch.provide_environment("")
    with monkeypatch.context() as patch:
        patch.setattr(launch, "run", lambda *command: launch.sys.exit(1))
        with pytest.raises(SystemExit):
            launch.provide_environment("dev")
    launch.provide_environment("")
    assert sum("--editable" in command for command in commands) == 2


def test_an_environment_whose_python_is_gone_is_made_afresh(launch, commands):
    launch.provide_environment("")
    (launch.ENVIRONMENT / "stale").touch()
    for python in launch.PYTHON.parent.glob("python*"):
        python.unlink()
    launch.provide_environment("")
    assert sum("--editable" in command for command in commands) == 2
    assert launch.is_reusable()
    assert not (launch.ENVIRONMENT / "stale").exists()


def test_an_environment_of_another_python_is_not_reused(launch, commands, monkeypatch):
    launch.provide_environment("")
    with monkeypatch.context() as patch:
        patch.setattr("sys.version_info", (3, 99, 0))
        reusable = launch.is_reusable()
    assert not reusable


def test_a_folder_of_other_things_is_never_cleared(launch, commands):
    launch.ENVIRONMENT.mkdir()
    (launch.ENVIRONMENT / "song.flac").touch()
    with pytest.raises(SystemExit, match="neither empty nor a virtual environment"):
        launch.provide_environment("")
    assert (launch.ENVIRONMENT / "song.flac").exists()


@pytest.mark.parametrize("name", ["launch", "systems"])
def test_an_old_python_can_read_far_enough_to_be_told(script, name):
    ast.parse(Path(script(name).__file__).read_text(), feature_version=(3, 7))
