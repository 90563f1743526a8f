"""Variables of a MATLAB level 5 MAT-file (`save -v6` and `-v7`), after MathWorks' "MAT-File Format".

`scipy.io` holds each array whole and allocates whatever size a file claims. Here an array streams, and its
size is checked before it is unpacked. Real numbers, text, and cells of text are understood.
"""

import math
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from airglyph_capture.background import consume_in_background
from airglyph_capture.pixel_arrays import check_count, check_unpacked_size
from airglyph_protocol.errors import InputError

MAX_VARIABLE_BYTES = 2**31 - 1
"""The most that MATLAB loads as one variable from such a file."""

MAX_VARIABLES = 10_000

_HEADER_BYTES = 128
_INT8, _INT32, _UINT32, _SINGLE, _MATRIX, _COMPRESSED = 1, 5, 6, 7, 14, 15
_NUMBERS = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}
_CELL_CLASS, _CHAR_CLASS, _SINGLE_CLASS, _NUMBER_CLASSES, _OPAQUE_CLASS = 1, 4, 7, range(6, 16), 17
_COMPLEX = 0x800
_MAX_HEADER_PART = 2**12
_STREAM_LEAD = struct.Struct("=II2sx4s")  # an element's tag, zlib's header, and that of an unpacked block
_ZLIB_HEADER, _ADLER_BASE = b"\x78\x01", 65_521


class _Stream:
    """The bytes of one top-level element, unpacked on demand. No more than `left` are given."""

    def __init__(self, file: BinaryIO, size: int, compressed: bool, order: str) -> None:
        self.order, self.left = order, 8
        self._file, self._at, self._end = file, file.tell(), file.tell() + size
        self._inflater = zlib.decompressobj() if compressed else None

    def read(self, size: int) -> bytes:
        if size > self.left:
            raise _damaged()
        self.left -= size
        pieces = []
        while size:
            pieces.append(self._next(size))
            size -= len(pieces[-1])
        return b"".join(pieces)

    def tag(self) -> tuple[int, int, int]:
        """The next element's type and size, and the padding after it."""
        (word,) = struct.unpack(f"{self.order}I", self.read(4))
        if word >> 16:
            return word & 0xFFFF, word >> 16, -(word >> 16) % 4
        (size,) = struct.unpack(f"{self.order}I", self.read(4))
        return word, size, -size % 8

    def element(self, limit: int) -> tuple[int, bytes]:
        kind, size, padding = self.tag()
        if size > limit:
            raise _damaged()
        return kind, self.read(size + min(padding, self.left - size))[:size]

    def verify(self) -> None:
        """Read on to the checksum, once all but the padding has been read."""
        self.read(min(self.left, 8))
        while self._inflater and not self._inflater.eof:
            if self._next(1):
                raise _damaged()

    def _next(self, size: int) -> bytes:
        if self._inflater is None:
            piece = packed = self._packed(size)
        elif self._inflater.eof:
            raise _damaged()
        else:
            packed = self._inflater.unconsumed_tail or self._packed(2**13)
            try:
                piece = self._inflater.decompress(packed, size)
            except zlib.error:
                raise _damaged() from None
        if not piece and not packed:
            raise _damaged()
        return piece

    def _packed(self, size: int) -> bytes:
        self._file.seek(self._at)
        piece = self._file.read(min(size, self._end - self._at))
        self._at += len(piece)
        return piece


class Variable:
    """An array's name and shape. Its values can be read once, in MATLAB's column-major order."""

    def __init__(self, stream: _Stream) -> None:
        self._stream = stream
        flags = int((*self._integers(), 0)[0])
        self._class, self._complex = flags & 0xFF, flags & _COMPLEX
        self.shape = () if self._class == _OPAQUE_CLASS else self._integers()
        self.name = stream.element(_MAX_HEADER_PART)[1].decode("latin-1")
        self.is_numbers = self._class in _NUMBER_CLASSES and not self._complex

    def runs(self, length: int) -> Iterator[NDArray[Any]]:
        """Stream the numbers, `length` at a time. It must divide their count."""
        if not self.is_numbers:
            raise InputError(f"{self.name} must be a full array of real numbers")
        kind, size, _ = self._stream.tag()
        if kind not in _NUMBERS:
            raise _damaged()
        dtype = np.dtype(self._stream.order + _NUMBERS[kind])
        if size != math.prod(self.shape) * dtype.itemsize:
            raise _damaged()
        for _ in range(size // dtype.itemsize // length):
            yield np.frombuffer(self._stream.read(length * dtype.itemsize), dtype)
        self._stream.verify()

    def values(self) -> list[Any]:
        """The numbers of an array, the texts of a cell array, or the rows of a character array."""
        check_count(max((math.prod(self.shape), *self.shape)))
        if self.is_numbers:
            return [value for run in self.runs(math.prod(self.shape) or 1) for value in run.tolist()]
        if self._class == _CELL_CLASS:
            texts = [self._cell() for _ in range(math.prod(self.shape))]
        else:
            text, rows = self._text(), self.shape[0]
            texts = [text[row::rows].rstrip(" ") for row in range(rows)]
        self._stream.verify()
        return texts

    def _cell(self) -> str:
        kind, size, _ = self._stream.tag()
        if kind != _MATRIX:
            raise _damaged()
        if size == 0:
            return ""
        end = self._stream.left - size
        cell = Variable(self._stream)
        cell.name = self.name
        text = cell._text() if 0 not in cell.shape else ""
        if self._stream.left < end:
            raise _damaged()
        self._stream.read(self._stream.left - end)
        return text

    def _text(self) -> str:
        if self._class != _CHAR_CLASS or len(self.shape) != 2:
            raise InputError(f"{self.name} must be numbers or a cell array of text, as `cellstr` gives")
        kind, data = self._stream.element(4 * math.prod(self.shape))
        end = "le" if self._stream.order == "<" else "be"
        encodings = {1: "latin-1", 2: "latin-1", 4: f"utf-16-{end}", 16: "utf-8", 17: f"utf-16-{end}"}
        try:
            return data.decode(encodings.get(kind, f"utf-32-{end}"))
        except UnicodeError:
            raise _damaged() from None

    def _integers(self) -> tuple[int, ...]:
        data = self._stream.element(_MAX_HEADER_PART)[1]
        return struct.unpack_from(f"{self._stream.order}{len(data) // 4}I", data)


def read_variables(file: BinaryIO) -> dict[str, Variable]:
    """The variables by name, with none of their values read. Raises `InputError`."""
    header = file.read(_HEADER_BYTES)
    if header[124:] in (b"\0\2IM", b"\2\0MI") or header.startswith(b"\x89HDF"):
        raise InputError(
            "it is a MATLAB v7.3 (HDF5) file, which cannot be read. In MATLAB, save it again with "
            "save('name.mat', 'img_data', 'gt_data', '-v7')"
        )
    if (order := {b"\0\1IM": "<", b"\1\0MI": ">"}.get(header[124:])) is None:
        raise InputError("it is not a MAT-file such as MATLAB and Octave write with `save -v7`")
    variables: dict[str, Variable] = {}
    start, end, unpacked = _HEADER_BYTES, file.seek(0, 2), 0
    for _ in range(MAX_VARIABLES):
        if start == end:
            return variables
        file.seek(start)
        kind, size = struct.unpack(f"{order}II", file.read(8).ljust(8))
        if start + 8 + size > end:
            raise _damaged()
        if kind != _COMPRESSED:
            file.seek(start)
        stream = _Stream(file, size + 8 * (kind != _COMPRESSED), kind == _COMPRESSED, order)
        kind, stream.left, _ = stream.tag()
        if kind != _MATRIX:
            raise _damaged()
        unpacked += stream.left
        check_unpacked_size(unpacked, end)
        variable = Variable(stream)
        variables[variable.name] = variable
        start += 8 + size
    raise InputError(f"its variables are over the limit of {MAX_VARIABLES:,}", "too_large")


def append_singles(file: BinaryIO, name: str, page: tuple[int, int], runs: Iterable[NDArray[Any]]) -> None:
    """Add a compressed array of class `single`, of as many pages as `runs` give in column-major order.

    A thread packs each run while the next is made. The count of pages comes first in the zlib stream, so
    room is left for it in a block that is not packed (RFC 1951, 3.2.4).
    """
    start = file.tell()
    file.write(bytes(_STREAM_LEAD.size + len(_singles_head(name, (*page, 0)))))
    deflater, checksum, size = zlib.compressobj(1, wbits=-zlib.MAX_WBITS), 1, 0

    def pack(data: bytes) -> None:
        nonlocal checksum, size
        checksum, size = zlib.adler32(data, checksum), size + len(data)
        file.write(deflater.compress(data))

    consume_in_background(pack, (run.astype(np.float32, copy=False).tobytes() for run in runs))
    head = _singles_head(name, (*page, size // 4 // math.prod(page)))
    pack(bytes(size % 8))
    file.write(deflater.flush() + _joined_adler32(zlib.adler32(head), checksum, size).to_bytes(4, "big"))
    end = file.tell()
    file.seek(start)
    lengths = struct.pack("<HH", len(head), len(head) ^ 0xFFFF)
    file.write(_STREAM_LEAD.pack(_COMPRESSED, end - start - 8, _ZLIB_HEADER, lengths) + head)
    file.seek(end)


def _singles_head(name: str, shape: tuple[int, ...]) -> bytes:
    """All of a matrix element but its values."""
    size = 4 * math.prod(shape)
    head = b"".join(
        struct.pack("=II", kind, len(data)) + data + bytes(-len(data) % 8)
        for kind, data in (
            (_UINT32, struct.pack("=II", _SINGLE_CLASS, 0)),
            (_INT32, struct.pack(f"={len(shape)}i", *shape)),
            (_INT8, name.encode()),
        )
    ) + struct.pack("=II", _SINGLE, size)
    return struct.pack("=II", _MATRIX, len(head) + size + size % 8) + head


def _joined_adler32(first: int, second: int, second_size: int) -> int:
    """The checksum of two pieces end to end (RFC 1950), from that of each."""
    lead = (first & 0xFFFF) - 1
    high, low = (first >> 16) + (second >> 16) + second_size * lead, (second & 0xFFFF) + lead
    return high % _ADLER_BASE << 16 | low % _ADLER_BASE


def _damaged() -> InputError:
    return InputError("the MAT-file is cut short or damaged")
