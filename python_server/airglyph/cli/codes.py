"""`airglyph codes`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from airglyph.cli.options import DataDirOption, existing_data_dir
from airglyph_protocol import DEFAULT_PORT

if TYPE_CHECKING:
    from airglyph_protocol.joining import JoinLink


def codes(
    new: Annotated[
        bool, typer.Option("--new", help="Change both. A running server signs everyone out at once.")
    ] = False,
    data_dir: DataDirOption = None,
) -> None:
    """Show the teacher's and the students' codes and links for `serve --lan`."""
    from airglyph.server.credentials import Credentials
    from airglyph.server.network import own_addresses
    from airglyph.server.ports import DEFAULT_WEB_PORT

    credentials = Credentials(existing_data_dir(data_dir))
    if new:
        credentials.codes()  # refuses a newer format before it is overwritten
        credentials.renew_codes()
    host, *others = own_addresses()
    ports = credentials.last_ports() or (DEFAULT_PORT, DEFAULT_WEB_PORT)
    print_invitation("Students", credentials.link("student", host, *ports), others)
    print_invitation("Teacher", credentials.link("teacher", host, *ports), picture=False)
    print(f"Certificate (SHA-256): {credentials.pin.hex(':').upper()}")


def print_invitation(
    who: str, link: "JoinLink", other_hosts: Sequence[str] = (), picture: bool = True
) -> None:
    from airglyph_protocol.joining import show_code

    print()
    if picture:
        _print_qr_code(link.url())
    print(f"{who}: {link.url()}")
    print(f"  Or open https://{link.host}:{link.web_port}/ and type the code {show_code(link.code)}")
    if other_hosts:
        print(f"  If {link.host} is not on the class's network, use {' or '.join(other_hosts)}.")
    print()


def _print_qr_code(text: str) -> None:
    """Its colours are set, so that it scans on a light terminal too; rich does that on any console."""
    import io

    import segno
    from rich.console import Console

    segno.make_qr(text, error="L").terminal(picture := io.StringIO(), border=3, compact=True)
    console = Console(markup=False, highlight=False, soft_wrap=True)
    for row in picture.getvalue().splitlines():
        console.print(row, style="bright_white on black")
