"""The PyInstaller recipe for the self-contained app, on Linux, Windows and macOS: `launch.py bundle`."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

import torch
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from sidecut import __version__
from sidecut.sound import tagger
from sidecut.work.ingest import mel_bank, tagger_weights, word_vectors

if torch.version.cuda:
    sys.exit("This environment has the CUDA build of PyTorch. Install the CPU build in it: see the README.")
if obstacle := word_vectors.obstacle():
    print(f"{obstacle}. The app will lack them, unless it is built with an older Python.", file=sys.stderr)

ROOT = Path(SPECPATH).parent
RESOURCES = ROOT / "resources/sidecut_resources"
SCRATCH = Path(workpath)
WEIGHTS = [
    *(tagger_weights.find() / name for name in tagger_weights.FILES),
    *(file.locate() for file in files("musicnn") if file.name == "LICENSE.md"),
]

UTF_8 = [("X utf8", None, "OPTION")]  # file names, also where no locale is set
UNUSED_MODULES = [
    *("torch._dynamo", "torch._inductor", "torch.onnx", "torch.utils.tensorboard", "sympy", "networkx"),
    *("librosa", "numba", "llvmlite"),  # librosa only makes the tagger's filters, which are made here instead
    *("IPython", "hypothesis", "matplotlib", "mypy", "pandas", "pytest", "tkinter"),
    *("PySide6.QtDataVisualization", "PySide6.QtTest"),
]
UNUSED_FILES = re.compile(
    r"torch/(include|test|share|bin/(?!torch_shm_manager)|lib/lib\w*test)|gensim/test|\.(pyi|pxd|pyx|h|cpp)$"
    r"|PySide6/(Qt/)?translations|(?i:pdf|virtualkeyboard|eglfs|linuxfb|minimalegl|qvnc|vkkhr)\w*\.(so|dll)"
)


def icon(suffix):
    reader = QImageReader(str(RESOURCES / "sidecut.svg"))
    reader.setScaledSize(QSize(256, 256))
    if not reader.read().save(path := str(SCRATCH / f"sidecut.{suffix}")):
        sys.exit(f"Qt could not write {path}")
    return path


def used(files):
    return [file for file in files if not UNUSED_FILES.search(file[0].replace("\\", "/"))]


found = Analysis(
    [str(ROOT / "desktop/sidecut/__main__.py")],
    pathex=[str(ROOT / "desktop"), str(ROOT / "resources")],
    hiddenimports=["sidecut_resources"],
    datas=[
        (str(mel_bank.store(tagger.mel_bank(), SCRATCH)), "sidecut_resources"),
        (str(ROOT / "docs"), "sidecut_manual/docs"),
        (str(ROOT / "resources/screenshots"), "sidecut_manual/resources/screenshots"),
        *((str(file), "sidecut_resources") for file in RESOURCES.glob("[!_]*")),
        *((str(file), f"sidecut_resources/{tagger_weights.FOLDER}") for file in WEIGHTS),
    ],
    excludes=UNUSED_MODULES,
)
modules = PYZ(found.pure)
picture = {"win32": "ico", "darwin": "icns"}.get(sys.platform)
picture = picture and icon(picture)
# Windows and macOS tell a window's program from a terminal's, so there are two. On Linux one does both.
consoles = {"sidecut": True} if sys.platform == "linux" else {"sidecut-cli": True, "Sidecut": False}
programs = [
    EXE(modules, found.scripts, UTF_8, name=name, console=console, icon=picture, exclude_binaries=True)
    for name, console in reversed(consoles.items())
]
folder = COLLECT(*programs, used(found.binaries), used(found.datas), name="Sidecut")
shutil.copy(ROOT / "LICENSE", folder.name)
if sys.platform == "linux":
    for name in ("sidecut.svg", "sidecut.desktop"):
        shutil.copy(RESOURCES / name, folder.name)
    # Only these: stripping breaks the libraries that wheels have patched.
    large = [*Path(folder.name).rglob("libtorch_*.so"), *Path(folder.name).rglob("libpython*.so*")]
    subprocess.run(["strip", "--strip-unneeded", *large], check=True)
elif sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Sidecut.app",
        icon=picture,
        version=__version__,
        bundle_identifier="app.sidecut.Sidecut",
        info_plist={"NSHighResolutionCapable": True, "LSBackgroundOnly": False},
    )
