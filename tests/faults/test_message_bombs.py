"""`airglyph serve`, with a memory cap, refuses what would exhaust it and goes on."""

import pytest

from airglyph.evaluation.bench.bombs import answers, cause_for, message_refusal
from airglyph.evaluation.bench.bombs_inputs import MESSAGES


@pytest.mark.parametrize(
    ("name", "lan"),
    [(name, lan) for name, bomb in MESSAGES.items() for lan in (False, True) if cause_for(bomb, lan)],
)
def test_a_bomb_is_refused_for_its_cause_and_the_server_goes_on(name, lan, servers, lines):
    server, bomb = servers[lan], MESSAGES[name]
    assert cause_for(bomb, lan) in message_refusal(server, bomb.build())
    assert answers(server, lines[0])
    assert server.faults() == []


def test_a_benchmark_opens_no_port_to_the_network(servers):
    sockets = servers[True].process.net_connections("inet")
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
