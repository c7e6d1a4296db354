"""`talkhead face`: make and look at faces."""

import argparse
import shlex
from pathlib import Path

from talkhead.authoring.review import faults, stand_ins
from talkhead.authoring.stored import load_source, save_preview, save_within_limit
from talkhead.authoring.video.script import SCRIPT_LANGUAGES, script
from talkhead.errors import TalkheadError, printable
from talkhead.face.manifest import read_manifest
from talkhead.face.source import FaceSource, check_destination
from talkhead.files import whole_file
from talkhead.pose_layout import VISEMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the subcommands."""
    parser.epilog = "Use only the faces of people who have agreed to it."
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, summary: str, job: object) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        added.set_defaults(job=job)
        return added

    photo = command("from-photo", "make a face from one frontal photo", _photo)
    photo.add_argument("source", metavar="PHOTO", type=Path)
    video = command("from-video", "make a face from video of someone talking", _video)
    video.add_argument(
        "source",
        metavar="SOURCE",
        type=Path,
        help="a video or a folder of them, each with a transcript or text of the same name",
    )
    said = video.add_mutually_exclusive_group()
    said.add_argument("--text", help="what is said, to be aligned to the sound")
    said.add_argument("--script", action="store_true", help="'talkhead face script' is read aloud")
    video.add_argument("--lang", help="the language spoken, such as en or pt-BR")
    images = command("from-images", "make a face from pictures named by viseme", _images)
    images.add_argument("source", metavar="SOURCE", type=Path, help="a folder, or a layered PSD")
    for maker in (photo, video, images):
        maker.add_argument(
            "-o", "--out", metavar="DIR", type=Path, required=True, help="the new face"
        )
        maker.add_argument("--overwrite", action="store_true", help="replace a face that is there")

    show = command("show", "draw a face's contact sheet, and report anything amiss", _show)
    show.add_argument("face", metavar="FACE", nargs="?", default="default", help="a name or folder")
    show.add_argument("-o", "--out", type=Path, help="a .png or .jpg (default: NAME-sheet.png)")
    reading = command("script", "print a text to read aloud that covers every viseme", _script)
    reading.add_argument("--lang", default="en", help=" or ".join(SCRIPT_LANGUAGES))


def run(args: argparse.Namespace) -> None:
    """Run the chosen subcommand."""
    args.job(args)


def _photo(args: argparse.Namespace) -> None:
    _prepare_tracking(args)
    from talkhead.authoring.photo.from_photo import face_from_photo

    _save(face_from_photo(args.source, load_source("default")), args)


def _video(args: argparse.Namespace) -> None:
    _prepare_tracking(args)
    from tqdm import tqdm

    from talkhead.authoring.video.footage import Footage, watch
    from talkhead.authoring.video.from_video import face_from_footage
    from talkhead.authoring.video.labelled_videos import find_videos

    clips = find_videos(
        args.source, script(args.lang or "en") if args.script else args.text, args.lang
    )
    with tqdm(desc="Tracking", unit=" frames", leave=False, disable=None) as bar:
        footage = Footage(clips, (watch(clip.video, bar.update) for clip in clips))
    _save(face_from_footage(footage), args)


def _images(args: argparse.Namespace) -> None:
    check_destination(args.out, args.overwrite)
    from talkhead.authoring.drawings.from_images import face_from_images

    _save(face_from_images(args.source), args, lossless=True)


def _prepare_tracking(args: argparse.Namespace) -> None:
    check_destination(args.out, args.overwrite)
    from talkhead.vision.tracker import require_tracker

    require_tracker()


def _save(face: FaceSource, args: argparse.Namespace, lossless: bool = False) -> None:
    size = save_within_limit(face, args.out, args.overwrite, lossless)
    print(f"Made {printable(args.out)} ({size / 1e6:.2f} MB).")
    _report(face)
    print(f"To see it move, open {printable(save_preview(face, args.out))} in a browser.")
    # A bare name could be a bundled face's, and one that begins with a dash an option's.
    folder = str(args.out) if args.out.is_absolute() else f"./{args.out}"
    print(f"To use it, give 'talkhead say' the option: --face {printable(shlex.quote(folder))}")


def _show(args: argparse.Namespace) -> None:
    from talkhead.authoring.sheet import contact_sheet
    from talkhead.face.face import face_folder

    folder = face_folder(args.face).resolve()
    out = args.out or Path(f"{folder.name}-sheet.png")
    if out.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise TalkheadError(f"{out}: the sheet's name must end in .png or .jpg.")
    manifest = read_manifest(folder)
    if out.resolve() in manifest.files():
        raise TalkheadError(f"{out}: is one of the face's own pictures. Give another name.")
    face = load_source(args.face)
    with whole_file(out) as scratch:
        contact_sheet(face).save(scratch, quality=92)
    print(f"Wrote {printable(out)}.")
    _report(face)


def _script(args: argparse.Namespace) -> None:
    print(script(args.lang))


def _report(face: FaceSource) -> None:
    missing = stand_ins(face)
    width, height = face.picture.size
    print(f"{width} x {height} pixels; {len(VISEMES) - len(missing)} of {len(VISEMES)} visemes.")
    if missing:
        print(
            "These fall back:", ", ".join(f"{name} to {to}" for name, to in missing.items()) + "."
        )
    print("\n".join(f"Amiss: {fault}" for fault in faults(face)) or "Nothing is amiss.")
