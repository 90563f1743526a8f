"""`airglyph recognize --line`"""

import json
from collections.abc import Iterable

import msgspec

from airglyph.classroom.line_reading import read_line
from airglyph.cli.console import print_refusal
from airglyph.plain_text import printable
from airglyph.recognizers.recognizer import Recognizer
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError


def print_lines(recognizer: Recognizer, drawings: Iterable[Drawing | InputError], as_json: bool) -> None:
    """One line of output for each drawing, which is a whole line of symbols."""
    for drawing in drawings:
        try:
            if isinstance(drawing, InputError):
                raise drawing
            line = read_line(recognizer, drawing)
        except InputError as error:
            print_refusal(error if isinstance(drawing, InputError) else error.at(drawing.source), as_json)
            continue
        unknown = [str(number) for number, symbol in enumerate(line.symbols, 1) if symbol.unknown]
        if as_json:
            whole = {"candidates": line.readings(), "unknown": bool(unknown), "text": line.text}
            print(json.dumps(msgspec.to_builtins(whole | msgspec.structs.asdict(line))))
        else:
            doubt = f"; unknown: symbol {', '.join(unknown)}" if unknown else ""
            print(printable(f"{drawing.source}: {line.text} (at {line.angle:.0f} degrees{doubt})"))
