"""Input that would take gigabytes or minutes if it were read, and the cause that its refusal must name."""

import gzip
import io
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgpack
from PIL import Image

from airglyph.ink.decoding import decode
from airglyph.libraries.svg import read_strokes
from airglyph_capture.drawings import read_drawings

POINTS = 10_000_000
DEEP = 100_000

_INK = b'<ink xmlns="http://www.w3.org/2003/InkML">%b</ink>'
_SVG = b'<svg xmlns="http://www.w3.org/2000/svg">%b</svg>'
_ENTITIES = b'<!DOCTYPE d [<!ENTITY e0 "1 2,">%b]>' % b"".join(
    b'<!ENTITY e%d "%b">' % (level + 1, b"&e%d;" % level * 10) for level in range(10)
)
_WIDE_ENTITY = b'<!DOCTYPE d [<!ENTITY e "%b">]>' % (b"x" * 500_000)
_STROKES = msgpack.packb({"type": "recognize", "id": 1, "strokes": None})[:-1]
_LONG_STROKE = _STROKES + b"\x91\xdd" + POINTS.to_bytes(4)
_PNG_CAUSE = "50,000 x 50,000 pixels are over the limit"


class FileBomb(NamedTuple):
    """`cause` is a regular expression."""

    build: Callable[[], bytes]
    cause: str


class MessageBomb(NamedTuple):
    """The frames of one message. The `--lan` port cuts off, with no answer, one that is `oversize`.

    Where `cause` is None, the bomb is for that port alone: libzmq cannot bound the parts of a message.
    """

    build: Callable[[], list[bytes]]
    cause: str | None
    oversize: bool = False


def png_bomb() -> bytes:
    """A whole PNG of 50,000 x 50,000 one-bit pixels, which a decoder would make 2.5 GB."""
    small = io.BytesIO()
    Image.new("1", (1, 1)).save(small, "PNG")
    signature, settings, end = small.getvalue()[:8], small.getvalue()[24:29], small.getvalue()[-12:]
    deflater, rows = zlib.compressobj(), bytes(500 * (1 + 50_000 // 8))
    first, again = (deflater.compress(rows) + deflater.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    checksum = ((100 * len(rows) % 65_521) << 16 | 1).to_bytes(4)  # Adler-32 of so many zeros
    pixels = first + 99 * again + deflater.flush()[:-4] + checksum
    chunks = (b"IHDR" + (50_000).to_bytes(4) * 2 + settings, b"IDAT" + pixels)
    return (
        signature + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks) + end
    )


def read_file(path: Path) -> None:
    """An SVG file as a library's symbol, and any other as drawings."""
    if path.suffix == ".svg":
        read_strokes(path)
    elif path.suffix == ".png":
        decode(path.read_bytes())
    else:
        list(read_drawings(path))


FILES = {
    "pixels.png": FileBomb(png_bomb, _PNG_CAUSE),
    "entities.inkml": FileBomb(lambda: _ENTITIES + _INK % b"<trace>&e10;</trace>", "entit"),
    "entities.svg": FileBomb(lambda: _ENTITIES + _SVG % b"<text>&e10;</text>", "entit"),
    "wide-entity.svg": FileBomb(lambda: _WIDE_ENTITY + _SVG % (b"&e;" * DEEP), "entit"),
    "one-line.jsonl.gz": FileBomb(lambda: gzip.compress(b"1" * 2**20) * 4096, "limit|unpacks to"),
    "blank-lines.jsonl.gz": FileBomb(lambda: gzip.compress(b"\n" * 2**20) * 4096, "unpacks to"),
    "deep.jsonl": FileBomb(lambda: b'{"strokes": %b}' % (b"[" * DEEP + b"]" * DEEP), "nested too deeply"),
    "deep.inkml": FileBomb(lambda: _INK % (b"<traceGroup>" * DEEP + b"</traceGroup>" * DEEP), "nest|deep"),
    "deep.svg": FileBomb(lambda: _SVG % (b"<g>" * DEEP + b"</g>" * DEEP), "nest|deep|elements"),
    "long.jsonl": FileBomb(lambda: b'{"strokes": [[%b[1,2]]]}' % (b"[1,2]," * POINTS), "over the limit"),
    "long.inkml": FileBomb(lambda: _INK % b"<trace>%b1 2</trace>" % (b"1 2," * POINTS), "limit"),
    "long.csv": FileBomb(lambda: b"stroke,x,y\n" + b"1,1,2\n" * POINTS, "limit"),
    "long.svg": FileBomb(lambda: _SVG % b'<path d="M%b"/>' % (b"1 2 " * POINTS), "over the limit"),
}

MESSAGES = {
    "a PNG bomb": MessageBomb(
        lambda: [msgpack.packb({"type": "recognize", "image": png_bomb()})], _PNG_CAUSE
    ),
    "deep nesting": MessageBomb(lambda: [_STROKES + b"\x91" * 1_000_000 + b"\x90"], "nested too deeply"),
    "ten million empty points": MessageBomb(lambda: [_LONG_STROKE + b"\x90" * POINTS], "100,000 items"),
    "ten million points": MessageBomb(
        lambda: [_LONG_STROKE + b"\x92\x01\x02" * POINTS], "bytes is over the limit", oversize=True
    ),
    "endless empty parts": MessageBomb(lambda: [b""] * 100_000, None, oversize=True),
    "endless large parts": MessageBomb(lambda: [bytes(2**22)] * 8, None, oversize=True),
}
