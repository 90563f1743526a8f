"""`airglyph dataset`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from airglyph.cli.console import showing_progress
from airglyph.cli.options import DataDirOption
from airglyph.plain_text import counted, printable
from airglyph.progress import track
from airglyph_capture.formats import WRITTEN_ENDINGS
from airglyph_protocol.errors import InputError

dataset = typer.Typer(help="Import, curate and export stored drawings.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="A stored dataset, as `list` shows it.")]
Numbers = Annotated[
    list[int], typer.Argument(metavar="NUMBER...", help="As `show --drawings` and the report give them.")
]
Detail = Annotated[str | None, typer.Option(metavar="TEXT", help="For the dataset's card.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@dataset.command("import")
def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders of drawings.")],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The dataset to make or add to.")],
    writer_prefix: Annotated[
        str, typer.Option(metavar="TEXT", help="Put before each writer's name, to keep two studies apart.")
    ] = "",
    data_dir: DataDirOption = None,
) -> None:
    """Add files to a dataset: all of them or none, and nothing twice."""
    from airglyph_capture.database import StorageError
    from airglyph_capture.drawings import read_drawings
    from airglyph_capture.importing import import_drawings

    with showing_progress():
        each = (track(read_drawings(file, data_dir), "Reading drawings") for file in files)
        try:
            imported = import_drawings(each, name, data_dir, writer_prefix)
        except StorageError as error:
            advice = "The data folder and the temporary folder each need room for the drawings"
            raise StorageError(f"nothing was imported: {error}. {advice}") from None
    added, known, withdrawn = map(sum, zip(*imported, strict=True))
    print(f"Added {_drawings(added)} to {name}.")
    if known:
        print(f"Left out {_drawings(known)} that it already had.")
    if withdrawn:
        print(f"Left out {_drawings(withdrawn)} by writers who have withdrawn.")
        print("If these are other people of the same names, import the files with a --writer-prefix.")


@dataset.command("export")
def export_dataset(
    name: Name,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help=f"Its ending gives the format: {WRITTEN_ENDINGS}, or none for a folder of images.",
        ),
    ],
    upright: Annotated[
        bool, typer.Option("--upright", help="Turn each drawing back by its prompt's angle.")
    ] = False,
    images: Annotated[
        bool, typer.Option("--images", help="Give each drawing the paper's 64x64 image.")
    ] = False,
    split: Annotated[
        str | None,
        typer.Option(metavar="70,15,15", help="Train, validation and test, or train and test, by writer."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Splits the writers another way.")] = 0,
    card: Annotated[bool, typer.Option("--card", help="Also write a dataset card; see `describe`.")] = False,
    raw: Annotated[
        bool,
        typer.Option("--raw", help="All that is stored: also practice, replaced and excluded drawings."),
    ] = False,
    data_dir: DataDirOption = None,
) -> None:
    """Write a dataset's drawings to a file or a folder, whole or not at all."""
    from airglyph.curation.export import export
    from airglyph.curation.summary import summarise
    from airglyph_capture.datasets import datasets_dir, open_dataset

    target, store = output.resolve(), datasets_dir(data_dir).resolve()
    if target.is_relative_to(store) or store.is_relative_to(target):
        raise InputError(f"{store} is where datasets are kept; export to another place than {output}")
    with open_dataset(name, data_dir) as stored, showing_progress():
        details = None
        if card:
            curation = {"excluded": stored.exclusions(), "relabelled": summarise(stored).relabelled}
            details = {"title": name} | stored.details | ({} if raw else curation)
        drawings = (entry.annotated() for entry in stored.entries()) if raw else stored.drawings()
        done = export(drawings, output, upright=upright, images=images, splits=split, seed=seed, card=details)
    for path, count in done.parts.items():
        print(f"Wrote {_drawings(count)} to {path}")
    if done.card:
        print(f"Wrote the card to {done.card}")


@dataset.command("list")
def list_datasets(as_json: AsJson = False, data_dir: DataDirOption = None) -> None:
    """List the stored datasets."""
    from airglyph.curation.summary import summarise
    from airglyph_capture.datasets import dataset_names, datasets_dir, open_dataset

    names = dataset_names(data_dir)
    for name in names:
        try:
            with open_dataset(name, data_dir) as stored:
                summary = summarise(stored)
            line = json.dumps(summary.as_json()) if as_json else summary.headline()
        except (InputError, OSError) as error:
            line = json.dumps({"name": name, "error": str(error)}) if as_json else f"{name}: {error}"
        print(printable(line))
    if not names and not as_json:
        print(f"There are no datasets in {datasets_dir(data_dir)}.")


@dataset.command()
def show(
    name: Name,
    label: Annotated[str | None, typer.Option("--label", metavar="TEXT", help="Only this label.")] = None,
    writer: Annotated[str | None, typer.Option("--writer", metavar="ID", help="Only this writer.")] = None,
    drawings: Annotated[
        bool, typer.Option("--drawings", help="List every drawing with its number, in place of the counts.")
    ] = False,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Also save a contact sheet (.png, .svg or .pdf).")
    ] = None,
    as_json: AsJson = False,
    data_dir: DataDirOption = None,
) -> None:
    """Count a dataset's drawings by label and by writer."""
    from airglyph.curation.summary import Listed, Selection, sheet_entries, summarise
    from airglyph_capture.datasets import open_dataset

    selection = Selection(label, writer)
    with open_dataset(name, data_dir) as stored:
        summary = summarise(stored, selection)
        if drawings:
            for entry in map(Listed.of, filter(selection.takes, stored.entries(images=False))):
                print(json.dumps(entry._asdict()) if as_json else printable(str(entry)))
        elif as_json:
            print(json.dumps(summary.as_json()))
        else:
            print(*summary.lines(printable), sep="\n")
        if sheet is not None:
            from airglyph.curation.sheets import MAX_DRAWINGS, save_sheet

            entries = sheet_entries(stored, selection, MAX_DRAWINGS)
            if not entries:
                raise InputError("there are no drawings to put on a sheet")
            with showing_progress():
                save_sheet(
                    name, ((e.curated(), f"#{e.number} {e.drawing.writer or ''}") for e in entries), sheet
                )
            typer.echo(f"Wrote {sheet}, with {len(entries):,} of {_drawings(summary.drawings)}.", err=True)


@dataset.command()
def describe(
    name: Name,
    title: Detail = None,
    description: Detail = None,
    licence: Detail = None,
    credit: Detail = None,
    data_dir: DataDirOption = None,
) -> None:
    """Set what a dataset's card says of it."""
    from airglyph_capture.datasets import open_dataset

    given = {"title": title, "description": description, "licence": licence, "credit": credit}
    with open_dataset(name, data_dir) as stored:
        stored.set_details({key: text for key, text in given.items() if text is not None})
        for key in given:
            print(printable(f"{key}: {stored.details.get(key) or '(none)'}"))


@dataset.command()
def exclude(
    name: Name,
    numbers: Numbers,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Kept with the drawings.")] = "",
    data_dir: DataDirOption = None,
) -> None:
    """Leave drawings out of exports and training. They stay stored, and `include` brings them back."""
    from airglyph_capture.datasets import NO_REASON, open_dataset

    with open_dataset(name, data_dir) as stored:
        stored.exclude(numbers, reason or NO_REASON)
    print(f"Excluded {_drawings(len(set(numbers)))}.")


@dataset.command()
def include(name: Name, numbers: Numbers, data_dir: DataDirOption = None) -> None:
    """Bring excluded drawings back."""
    from airglyph_capture.datasets import open_dataset

    with open_dataset(name, data_dir) as stored:
        stored.include(numbers)
    print(f"Included {_drawings(len(set(numbers)))}.")


@dataset.command()
def relabel(
    name: Name,
    numbers: Numbers,
    label: Annotated[str | None, typer.Option("--label", metavar="TEXT", help="The right label.")] = None,
    restore: Annotated[bool, typer.Option("--restore", help="Go back to the stored label.")] = False,
    data_dir: DataDirOption = None,
) -> None:
    """Give drawings another label. The stored one is kept."""
    from airglyph_capture.datasets import open_dataset

    if restore == (label is not None):
        raise InputError("give either --label or --restore")
    with open_dataset(name, data_dir) as stored:
        stored.relabel(numbers, label)
    print(f"{'Restored the label of' if restore else 'Relabelled'} {_drawings(len(set(numbers)))}.")


@dataset.command()
def withdraw(
    name: Name,
    writer: Annotated[str, typer.Argument(metavar="WRITER", help="A writer, or a participant's pseudonym.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")] = False,
    data_dir: DataDirOption = None,
) -> None:
    """Erase all that a dataset holds of one writer, for good."""
    from airglyph_capture.datasets import open_dataset

    with open_dataset(name, data_dir) as stored:
        if not yes and writer in stored.writers():
            count = sum(count.drawings for count in stored.counts() if count.writer == writer)
            question = f"Erase {writer} and their {_drawings(count)} from {name}? This cannot be undone."
            typer.confirm(printable(question), abort=True)
        erased = stored.withdraw(writer)
    print(printable(f"Erased {writer} and their {_drawings(erased)} from {name}."))
    print(
        "Earlier exports, reports, models, backups and imported files are not reached: delete or remake them."
    )


def _drawings(count: int) -> str:
    return counted(count, "drawing")
