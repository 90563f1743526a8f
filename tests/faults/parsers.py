"""Each parser that Airglyph has written itself, with valid input for the fuzzer to start from."""

import io
import re
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.io import savemat
from tests.faults.mutation import mutate_bytes, mutate_messagepack, mutate_zip

from airglyph.libraries.svg import read_strokes
from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph.recognizers.early.methods import EarlyMethod
from airglyph.recognizers.methods import Method, MethodName
from airglyph.recognizers.model_file import load_model, save_model
from airglyph_capture import recording
from airglyph_capture.drawings import read_each, write_drawings
from airglyph_capture.study_file import check_prompts, read_study, templates
from airglyph_capture.study_text import StudyText
from airglyph_protocol import codec, zmtp
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError
from airglyph_protocol.events import Hint, PanelCandidate
from airglyph_protocol.messages import Candidates, Events

_VECTORS = Path(__file__).parents[2] / "protocol" / "vectors" / "valid.txt"
_DRAWINGS = [
    Drawing(as_strokes([[[0, 0, 0], [9, 3, 10]], [[1, 1, 20], [2, 5, 30]]]), None, "a", "ann", {"size": 2}),
    Drawing(as_strokes([[[0, 0], [0, 9], [4, 4]]]), None, "b", "bo"),
]
*_TAUGHT, _LESSON = (
    Drawing((np.array([[n, n * n % period, 10 * n] for n in range(12)], float),), label=label)
    for label, period in {"a": 3, "b": 5, "c": 7}.items()
)
_INKML = b"""<?xml version="1.0" encoding="UTF-8"?><ink xmlns="http://www.w3.org/2003/InkML"><definitions>
<context xml:id="c"><inkSource xml:id="s"><traceFormat xml:id="f"><channel name="X" type="decimal"/>
<channel name="Y" orientation="-ve"/><channel name="T" units="s"/><intermittentChannels>
<channel name="F" type="boolean"/></intermittentChannels></traceFormat></inkSource></context>
<context xml:id="d" contextRef="#c" traceFormatRef="#f"/></definitions>
<annotation type="writer">ann</annotation>
<trace xml:id="t" contextRef="#d" timeOffset="5">1 2 0 T, '1 '1 '1, "0 "1 "0 F, * * *, !3 !#1F !9 ?</trace>
<trace id="u" type="penDown">1 2, 3-4, 5 6</trace><traceGroup xml:id="g">
<annotation type="truth">a</annotation>
<traceView traceDataRef="#t" from="1" to="3"/><traceView traceDataRef="u"/></traceGroup></ink>"""
_SVG = b"""<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE svg [<!ENTITY w "2">]>
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 90" width="9cm" height="9cm">
<style>.a, g > path {stroke: #000; fill: none; stroke-width: &w;}</style>
<defs><path id="p" d="M1 1 h9 v9 C1 2 3 4 5 6 s1 2 3 4 Q9 9 20 5 t4 4 A5 9 30 1 0 40 40 z"/></defs>
<g class="a" transform="rotate(30 4 4) scale(2) skewX(5)"><use href="#p" x="3"/>
<circle cx="9" cy="9" r="5"/><rect width="50%" height="9" rx="2"/><polyline points="1,2 30,4 5,60"/>
<line x2="9" y2="20" style="stroke: rgb(0,0,0); opacity: 0.9"/></g></svg>"""
_FILLED_SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 90">
<path d="M9 9 h60 v3 h-60 z" fill-rule="evenodd" transform="matrix(1 0 0 1 2 2)"/>
<ellipse cx="40" cy="50" rx="9" ry="5"/><text x="9" y="80" font-size="12">A</text></svg>"""


class Parser(NamedTuple):
    """`seeds` may write to the path that it is given, which has the parser's `ending`."""

    ending: str
    read: Callable[[Path], object]
    seeds: Callable[[Path], list[bytes]]
    mutate: Callable[[bytes, Random], bytes] = mutate_bytes


def _read_message(path):
    frame = path.read_bytes()
    for glance in (codec.read_id, codec.request_kind, codec.read_writer, codec.read_board):
        glance(frame)
    with suppress(InputError):
        return codec.decode_request(frame)
    return codec.decode_reply(frame)


def _read_stream(path):
    peer, stream = zmtp.Peer("ROUTER"), io.BytesIO(path.read_bytes())
    while piece := stream.read(37):
        peer.feed(piece)
        list(iter(peer.next_message, None))
        peer.data_to_send()


def _read_drawings(path):
    for item in list(read_each(path)):
        if isinstance(item, InputError):
            raise item


def _read_study(path):
    source = StudyText.read(path)
    check_prompts(source, read_study(source))


def _use_model(path):
    """As a server would. What is sent must be what a client can read."""
    model = load_model(path)
    with suppress(InputError):
        model = model.taught([_LESSON]) if path.stat().st_size % 2 else model
    for drawing in (*_TAUGHT, _LESSON):
        answer = model.recognize(drawing)
        _check_sent(Candidates(1, answer.candidates, answer.unknown))
        offered = answer.candidates
        if model.early_:
            offered += [c for _, guess in islice(model.early_.guesses(drawing), 2) for c in guess.candidates]
        for candidate in offered:
            lines = [line.tolist() for line in model.place(candidate, drawing.strokes).lines]
            shown = PanelCandidate(
                candidate.label, model.symbol(candidate.label).title, candidate.score, lines
            )
            _check_sent(Events(1, [Hint("s", [shown])]))
            assert np.isfinite(np.concatenate(lines)).all()


def _check_sent(reply):
    try:
        codec.decode_reply(codec.encode(reply))
    except InputError as error:
        raise AssertionError(error) from error


def _messages(_):
    return [bytes.fromhex(text) for text in re.findall(r"^hex (\w+)$", _VECTORS.read_text("utf-8"), re.M)]


def _streams(_):
    dealer = zmtp.Peer("DEALER")
    dealer.feed(zmtp.Peer("ROUTER").data_to_send())
    dealer.next_message()
    return [dealer.data_to_send() + zmtp.framed([b"", b"short"]) + zmtp.ping() + zmtp.framed([bytes(260)])]


def _written(path, drawings=_DRAWINGS):
    write_drawings(drawings, path)
    return path.read_bytes()


def _tables(path):
    return [_written(path), b'\xef\xbb\xbfTitle\r\nLabel;Stroke;X;Y\r\n"a";1;0,5;1\r\na;1;2;3,5\r\na;2;4;4']


def _pictures():
    file = io.BytesIO()
    Image.fromarray(255 - 255 * np.eye(64, dtype=np.uint8)).save(file, "PNG")
    return [Drawing(image=file.getvalue(), label="a", writer="ann")]


def _matrices(path):
    names = np.array(["a", "bc"], object)
    savemat(path, {"img_data": np.eye(4, 8).reshape(4, 4, 2), "gt_data": [1.0, 2.0], "label_names": names})
    plain = path.read_bytes()
    savemat(path, {"img_data": np.eye(4, dtype=np.uint8), "gt_data": 1, "label_names": ["ab"]})
    return [plain, path.read_bytes(), _written(path, _pictures())]


def _archives(path):
    np.savez_compressed(path, images=np.eye(4, 8).reshape(2, 4, 4), labels=np.eye(2))
    return [path.read_bytes(), _written(path), _written(path, _pictures())]


def _models(path):
    drawings, lines = _TAUGHT * 2, (np.eye(2),)
    symbols = {"a": CleanSymbol("a", "A", lines, True, True, False, (lines,), (((0, 1),), ((1, 0),)))}
    methods = [Method(name) for name in MethodName if name != MethodName.DEEP_ELM]
    methods.append(Method(MethodName.DEEP_ELM, hidden=(2, 4), members=2))
    models = [method.build().fit(drawings, symbols=symbols) for method in methods]
    for early in EarlyMethod:
        models.append(model := copy(models[-1]))
        model.early_ = early.fit(drawings, model.symbols_)
    models[0].early_ = models[-2].early_
    models[0] = models[0].taught([_LESSON])
    seeds = []
    for model in models:
        save_model(model, path)
        seeds.append(path.read_bytes())
    return seeds


def _recordings(path):
    with recording.Recorder(path, recording.ServedBy("digits", {"name": "kernel-elm"})) as recorder:
        recorder._now = lambda: 1.5  # so that the cases are the same in every run
        recorder.received(1, b"one", [b"\x80"])
        recorder.sent(1, b"one", b"\x80")
        recorder.paused(b"one")
        recorder.rows([("items", [1, "a", b"b"])])
    return [path.read_bytes()]


PARSERS = {
    "messages": Parser(".bin", _read_message, _messages, mutate_messagepack),
    "zmtp": Parser(".bin", _read_stream, _streams),
    "inkml": Parser(".inkml", _read_drawings, lambda path: [_written(path), _INKML]),
    "csv": Parser(".csv", _read_drawings, _tables),
    "svg": Parser(".svg", read_strokes, lambda _: [_SVG, _FILLED_SVG]),
    "mat": Parser(".mat", _read_drawings, _matrices),
    "npz": Parser(".npz", _read_drawings, _archives, mutate_zip),
    "models": Parser(".model", _use_model, _models, mutate_zip),
    "recordings": Parser(".bin", lambda p: list(recording.read_entries(p)), _recordings, mutate_messagepack),
    "studies": Parser(".toml", _read_study, lambda _: [text.encode() for text in templates().values()]),
}
