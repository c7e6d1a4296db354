"""Getting jsPsych (MIT licence; de Leeuw, Gilbert and Luchterhandt 2023), at one exact version."""

import shutil
import subprocess
import tarfile
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.perception.schema import require

PACKAGE = "jspsych@8.3.0"
# The files that a study needs, with their folders in the package and their SHA-256.
_FILES = {
    "dist/index.browser.min.js": "b58c69e607f2ddbd282f2daec43d882cac18d9e3efdad816215b818d1406d6ce",
    "css/jspsych.css": "c12a72534d1676abd0e6a78c5040a78deae5798ee646284290d3be465291a3a4",
}
_REMEDY = f"Give --jspsych a folder that holds {PACKAGE}, such as that of an earlier study."


def jspsych_files(folder: Path | None) -> dict[str, bytes]:
    """The files by name, from anywhere within a folder, or else through npm."""
    if folder is None:
        with TemporaryDirectory() as scratch:
            _download(Path(scratch))
            return jspsych_files(Path(scratch))
    files = {}
    for path, digest in _FILES.items():
        name = Path(path).name
        candidates = (file.read_bytes() for file in folder.rglob(name))
        files[name] = next((each for each in candidates if sha256(each).hexdigest() == digest), b"")
        require(files[name], f"{folder}: has no {name} of the right version. {_REMEDY}")
    return files


def _download(folder: Path) -> None:
    npm = shutil.which("npm")
    require(npm, f"jsPsych is fetched with npm, which is not installed. {_REMEDY}")
    command = [str(npm), "pack", PACKAGE, "--prefer-offline", "--loglevel=error"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    cause = " ".join(run.stderr.splitlines()[:3])
    require(run.returncode == 0, f"npm could not fetch jsPsych ({cause}). {_REMEDY}")
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        for path in _FILES:
            member = archive.extractfile(f"package/{path}")
            assert member
            (folder / Path(path).name).write_bytes(member.read())
