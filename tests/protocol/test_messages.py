from importlib import import_module
from pkgutil import iter_modules
from typing import get_args

from airglyph_protocol import events, messages


def tagged(base):
    """The classes below `base` that go on the wire. One that is only a base has its own name as its tag."""
    below = {kind for child in base.__subclasses__() for kind in tagged(child)}
    return below if base.__struct_config__.tag == base.__name__ else below | {base}


def test_every_message_is_in_a_union():
    for module in iter_modules(messages.__path__):
        import_module(f"{messages.__name__}.{module.name}")
    assert tagged(messages.Message) == set(get_args(messages.Request | messages.Reply))
    assert tagged(messages.Change) == set(get_args(messages.SessionChange))
    assert tagged(events.Put.__base__) == set(get_args(events.Event))


def test_no_two_messages_or_events_share_a_type():
    for kinds in (get_args(messages.Request | messages.Reply), get_args(events.Event)):
        assert len({kind.__struct_config__.tag for kind in kinds}) == len(kinds)
