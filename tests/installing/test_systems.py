import pytest


@pytest.fixture
def systems(script):
    return script("systems")


@pytest.mark.parametrize(
    "facts",
    [
        ("linux", "x86_64", (3, 11), (2, 34)),
        ("linux", "aarch64", (3, 14), (2, 39)),
        ("win32", "amd64", (3, 12)),
        ("darwin", "arm64", (3, 13), (14, 0)),
        ("darwin", "arm64", (3, 14), (26, 1)),
    ],
)
def test_systems_with_wheels_are_let_in(systems, facts):
    assert systems.obstacle(systems.System(*facts)) == ""


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        (("darwin", "x86_64", (3, 12), (15, 0)), "Intel Macs"),
        (("darwin", "x86_64", (3, 9), (12, 0)), "Intel Macs"),
        (("darwin", "arm64", (3, 12), (13, 7)), "macOS 14 or later"),
        (("win32", "", (3, 12), (), 32), "64-bit"),
        (("win32", "arm64", (3, 12)), "x64 build"),
        (("linux", "aarch64", (3, 12), (2, 41), 32), "64-bit"),
        (("linux", "riscv64", (3, 12), (2, 41)), "riscv64"),
        (("linux", "x86_64", (3, 12)), "musl"),
        (("linux", "x86_64", (3, 12), (2, 31)), "glibc 2.34"),
        (("linux", "aarch64", (3, 12), (2, 36)), "glibc 2.39"),
        (("freebsd14", "amd64", (3, 12)), "freebsd14"),
        (("win32", "amd64", (3, 10)), "3.11 to 3.14; this is 3.10"),
        (("win32", "amd64", (3, 15)), "3.11 to 3.14; this is 3.15"),
        (("win32", "amd64", (3, 11), (), 64, "PyPy"), "PyPy"),
        (("win32", "amd64", (3, 14), (), 64, "CPython", True), "free-threaded"),
    ],
)
def test_any_other_gets_one_line_with_the_reason(systems, facts, reason):
    (line,) = systems.obstacle(systems.System(*facts)).splitlines()
    assert reason in line


@pytest.mark.parametrize(("release", "expected"), [("14", (14, 0)), ("26.1.2", (26, 1))])
def test_the_release_of_macos_is_read_in_any_length(systems, monkeypatch, release, expected):
    with monkeypatch.context() as patch:
        patch.setattr("platform.machine", lambda: "arm64")
        patch.setattr("platform.mac_ver", lambda: (release, (), "arm64"))
        patch.setattr("sysconfig.get_config_var", lambda name: None)
        patch.setattr("sys.platform", "darwin")
        found = systems.this_system()
    assert found[:2] == ("darwin", "arm64")
    assert found.release == expected
