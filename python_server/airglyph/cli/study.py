"""`airglyph study`."""

from pathlib import Path
from typing import Annotated

import typer

from airglyph.cli import options
from airglyph.cli.console import showing_progress
from airglyph.cli.serving import LanOption, PortOption, WebPortOption, serving
from airglyph.cli.windows_paths import typed_path
from airglyph_protocol import DEFAULT_PORT
from airglyph_protocol.errors import InputError

study = typer.Typer(help="Collect drawings from participants.", no_args_is_help=True)

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A study file (.toml).")]
StudyArgument = Annotated[str, typer.Argument(metavar="STUDY", help="A study file, or its dataset's name.")]


@study.command()
def new(
    file: FileArgument,
    template: Annotated[
        str,
        typer.Option(
            "--from",
            metavar="NAME",
            help="symbols (30 symbols at eight orientations) or word (two pen modes at four distances).",
        ),
    ] = "symbols",
) -> None:
    """Write a study file to edit."""
    from airglyph_capture.atomic import write_atomically
    from airglyph_capture.datasets import check_name
    from airglyph_capture.study_file import templates
    from airglyph_capture.study_text import suggestion

    if template not in (shipped := templates()):
        raise InputError(f"there is no template {template!r}; {suggestion(template, shipped)}")
    file = _with_ending(file)
    check_name(file.stem)
    if file.exists():
        raise InputError(f"{file} already exists; choose another name")
    with write_atomically(file) as output:
        output.write(shipped[template].encode())
    print(f"Wrote {file}. Edit it, above all its consent text, then run: airglyph study check {file}")


@study.command()
def check(
    file: FileArgument,
    sheet: Annotated[
        Path | None, typer.Option(metavar="PICTURE", help="Save every prompt in a .png, .svg or .pdf file.")
    ] = None,
    order: Annotated[
        int | None,
        typer.Option(min=1, max=10**6, metavar="N", help="List the trials of the Nth participant."),
    ] = None,
) -> None:
    """Check a study file, and show its plan and length."""
    from airglyph.classroom.study_edition import load_edition
    from airglyph.cli.study_summary import plan_summary, save_prompts, trial_list

    edition = load_edition(file if file.is_file() else _with_ending(file))
    print("\n".join(plan_summary(edition.study)))
    if order:
        print("", *trial_list(edition.study, order - 1), sep="\n")
    if sheet:
        save_prompts(edition, sheet)
        print(f"Saved {sheet}")


@study.command()
def run(
    file: FileArgument,
    port: PortOption = DEFAULT_PORT,
    web_port: WebPortOption = None,
    lan: LanOption = False,
    data_dir: options.DataDirOption = None,
) -> None:
    """Serve a study until Ctrl-C. Run it again to go on where it stopped."""
    from functools import partial

    from airglyph.classroom.study_edition import load_edition
    from airglyph.server.study_service import StudyService
    from airglyph_capture.datasets import open_dataset
    from airglyph_capture.study_progress import study_progress
    from airglyph_capture.study_store import StudyStore

    edition = load_edition(file if file.is_file() else _with_ending(file))
    with serving(port, web_port, lan, data_dir) as (venue, stack):
        dataset = stack.enter_context(open_dataset(edition.study.name, data_dir, create=True))
        store = StudyStore(dataset)
        if store.publish(edition) and (earlier := len(study_progress(dataset))):
            typer.echo(f"The study has changed. Earlier participants ({earlier}) keep their plans.", err=True)
        typer.echo(f"Trials go to {dataset.path}", err=True)
        venue.run(partial(StudyService, store), f"the study {dataset.name}")


@study.command()
def status(name: StudyArgument, data_dir: options.DataDirOption = None) -> None:
    """Show how far each participant is. Works while the study runs."""
    from airglyph.cli.study_summary import progress_table
    from airglyph_capture.datasets import open_dataset
    from airglyph_capture.study_progress import stored_study, study_progress

    with open_dataset(_dataset_name(name, data_dir), data_dir) as dataset:
        if (stored := stored_study(dataset)) is None:
            raise InputError(
                f"no study was run into {dataset.name}; see `airglyph dataset show {dataset.name}`"
            )
        print("\n".join(progress_table(stored, study_progress(dataset))))


@study.command()
def report(
    name: StudyArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="[default: NAME-report.html]")
    ] = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Write an HTML report of coverage, flagged drawings and accuracy, for any stored dataset."""
    from airglyph.curation.report import write_report
    from airglyph_capture.datasets import open_dataset

    with open_dataset(_dataset_name(name, data_dir), data_dir) as dataset, showing_progress():
        output = output or Path(f"{dataset.name}-report.html")
        write_report(dataset, output)
    print(f"Wrote {output}")


@study.command()
def withdraw(
    name: StudyArgument,
    participant: Annotated[str, typer.Argument(metavar="PARTICIPANT", help="A pseudonym, such as P03.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")] = False,
    data_dir: options.DataDirOption = None,
) -> None:
    """Erase a participant and all their data, for good. Works while the study runs."""
    from airglyph.cli import dataset

    dataset.withdraw(_dataset_name(name, data_dir), participant, yes=yes, data_dir=data_dir)


def _with_ending(file: Path) -> Path:
    return file if file.suffix.lower() == ".toml" else Path(f"{file}.toml")


def _dataset_name(name: str, data_dir: Path | None) -> str:
    from airglyph_capture.datasets import has_dataset
    from airglyph_capture.study_file import read_study
    from airglyph_capture.study_text import StudyText

    if not name.lower().endswith(".toml"):
        return name
    if not has_dataset(stored := read_study(StudyText.read(typed_path(name))).name, data_dir):
        raise InputError(f"{name} has not been run with this data folder; start it with `airglyph study run`")
    return stored
