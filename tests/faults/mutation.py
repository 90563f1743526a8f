"""Seeded damage to bytes: blind, or inside a container so that its checksums and framing still hold."""

import io
import json
import re
import zipfile
from copy import deepcopy
from random import Random

import msgpack

_TOKEN = re.compile(rb"-?\d[\d.]*|[A-Za-z_#][\w:#-]*|\"[^\"\n]{0,60}\"")
_WORDS = [
    *b'0 -1 1e308 -1e308 1e-320 1e999 nan inf 4294967296 null true [] {} "" ? * # % & < \\ ; , \' "'.split(),
    *(word.encode() for word in ["", " ", "\0", "\r", "\n", "\t", "\u00b2", "\u0663", "\ufeff", "\\ud800"]),
    b"9" * 30,
    b"9" * 5000,
]
_INTEGERS = [0, 1, 2, 5, 8, 14, 15, 127, 255, 2**15, 2**16 - 1, 2**31 - 1, 2**31, 2**32 - 1]
_VALUES = [None, True, -1, 0, 2**31, 2**64 - 1, 1e308, float("nan"), "", "a" * 300, [], [[]], {}, {"a": 1}]


def mutate_bytes(data: bytes, random: Random) -> bytes:
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        start = random.randint(0, len(data))
        end = start + random.choice([1, 2, 4, 16, 64])
        match random.randrange(9):
            case 0:
                end, new = start + 1, random.randbytes(1)
            case 1:
                end, new = random.choice([end, end, len(data)]), b""
            case 2:
                end, new = start, data[start:end] * random.choice([1, 2, 300])
            case 3:
                start -= start % 4
                end, new = start + 4, random.choice(_INTEGERS).to_bytes(4, random.choice(["big", "little"]))
            case 4:
                end, new = start, random.choice(_WORDS)
            case 5:
                new = data[random.randint(0, len(data)) :][: end - start]
            case _:
                if not (tokens := list(_TOKEN.finditer(data[:20_000]))):
                    continue
                start, end = random.choice(tokens).span()
                new = random.choice([random.choice(_WORDS), random.choice(tokens)[0]])
        data = data[:start] + new + data[end:]
    return data


def mutate_messagepack(data: bytes, random: Random) -> bytes:
    """`data` is one value or several."""
    if random.random() < 0.5:
        return mutate_bytes(data, random)
    values = list(msgpack.Unpacker(io.BytesIO(data)))
    chosen = random.randrange(len(values))
    values[chosen] = _mutate_value(values[chosen], random)
    return b"".join(map(msgpack.packb, values))


def mutate_zip(data: bytes, random: Random) -> bytes:
    if random.random() < 0.25:
        return mutate_bytes(data, random)
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
        names = old.namelist()
        chosen = random.choice([random.choice(names), names[-1]])
        for name in names:
            content = old.read(name)
            if name == chosen and name.endswith(".json") and random.random() < 0.6:
                content = json.dumps(_mutate_value(json.loads(content), random)).encode()
            elif name == chosen:
                head = random.choice([128, len(content)])  # 128 bytes are the header of an array
                content = mutate_bytes(content[:head], random) + content[head:]
            new.writestr(zipfile.ZipInfo(name), content)
    return result.getvalue()


def _mutate_value(value, random):
    """One part, at any depth, is deleted or replaced: by an odd value, or by another part."""
    places = list(_places(whole := [value]))
    (parent, key), (other, other_key) = random.choices(places, k=2)
    if (draw := random.random()) < 0.15 and parent is not whole:
        del parent[key]
    else:
        parent[key] = deepcopy(other[other_key]) if draw < 0.35 else random.choice(_VALUES)
    return whole[0]


def _places(value):
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
