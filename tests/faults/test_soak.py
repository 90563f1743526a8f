import numpy as np

from airglyph.evaluation.bench.classroom_members import on_board
from airglyph.evaluation.bench.soak import soak
from airglyph.evaluation.bench.soak_visit import Crowd


def test_clients_that_come_go_and_stall_lose_nothing_and_leave_no_descriptor(servers, lines):
    symbols = [on_board(line, np.random.default_rng(0)) for line in lines]
    crowds = {"Plain": Crowd(servers[False], symbols, pace=20), "TLS": Crowd(servers[True], symbols, pace=20)}
    figures = {figure.name: figure.value for figure in soak(crowds, seconds=2)}
    for name, crowd in crowds.items():
        assert figures[f"{name}: descriptors, growth from then to the end"] <= 0
        assert (+crowd.faults, crowd.server.faults()) == ({}, [])
        assert crowd.done["stalls"]
        assert crowd.done["stroke"]
