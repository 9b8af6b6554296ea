import json
import shutil
import sys

import pytest

from sidecut.cli.app import run


@pytest.fixture
def sidecut(demo_library, tmp_path, monkeypatch, capsys):
    """Runs a command on a copy of the demo, and returns its JSON, or its one line of error."""
    library = shutil.copy(demo_library, tmp_path)

    def command(*args, status=0):
        monkeypatch.setattr(sys, "argv", ["sidecut", "--library", library, *map(str, args), "--json"])
        with pytest.raises(SystemExit) as ended:
            run(open_window=pytest.fail)
        out, err = capsys.readouterr()
        assert (ended.value.code or 0) == status, err
        if status:
            (line,) = err.splitlines()
            return line
        return json.loads(out)

    return command
