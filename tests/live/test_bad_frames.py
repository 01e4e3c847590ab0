import json

from hypothesis import given
from hypothesis import strategies as st

from games.engine.actions import TURN_VERBS, VERBS
from games.engine.cards import DECK, SUITS
from games.errors import Malformed
from games.play.commands import HEARTBEAT, LONGEST_COMMAND, TABLE_VERBS, Command, parse_command
from tests.support.crowd import close_code, party_of

EVERY_VERB = (*VERBS, *TABLE_VERBS, HEARTBEAT)
BAD_FRAMES = {
    "binary": [b"", b"\xff\x00", b'{"do": "leave"}'],
    "too_long": [" " * LONGEST_COMMAND + '{"do": "leave"}', "[" * 60_000, "9" * 60_000],
    "not_json": [
        "",
        "draw",
        "\x00",
        '{"do": "lea\x00ve"}',
        "null",
        "[]",
        "1e999",
        "[" * 1000,
        '{"do":' * 170,
    ],
    "bad_field": [
        "{}",
        '{"do": ["leave"]}',
        '{"do": {"do": "leave"}}',
        r'{"do": "\ud800"}',
        r'{"do": "leave\u0000"}',
        '{"do": ' + "[" * 300 + "]" * 300 + "}",
        '{"do": "draw"}',
        '{"do": "draw", "token": "1"}',
        '{"do": "draw", "token": true}',
        '{"do": "draw", "token": 1e999}',
        '{"do": "play", "token": 1, "cards": "AS"}',
        '{"do": "play", "token": 1, "cards": [["AS"]]}',
        r'{"do": "play", "token": 1, "cards": ["\udfff"]}',
        '{"do": "play", "token": 1, "cards": ["AS"], "suit": {}}',
        '{"do": "play", "token": 1, "cards": ["AS"], "announce": 1}',
        '{"do": "catch", "target": -1}',
        '{"do": "catch", "target": ' + "9" * 900 + "}",
        r'{"do": "pace", "value": "\u0000"}',
        '{"do": "leave", "sent": NaN}',
        '{"do": "leave", "sent": ' + "9" * 900 + "}",
    ],
    "no_such_seat": ['{"do": "catch", "target": 5}', '{"do": "hand_over", "target": 5}'],
}


async def test_each_bad_frame_gets_its_error_and_harms_nothing(site):
    party = await party_of(site)
    socket, revision = party.sockets[0], party.stored("revision")
    await socket.send(do="pong", value="\ud800\x00")  # odd, but only wrong answers
    await socket.send(do="draw", token=10**900)
    for code, frames in BAD_FRAMES.items():
        for frame in frames:
            socket.refusals.clear()
            await socket.connection.send(frame)
            await socket.until(lambda: socket.refusals)
            assert [refusal[0] for refusal in socket.refusals] == [code], frame[:60]
    assert party.stored("revision") == revision
    await party.move()
    assert party.stored("revision") == revision + 1


async def test_a_frame_that_breaks_the_protocol_closes_only_its_own_socket(site):
    party = await party_of(site)
    for payload in (b" " * (64 * 1024 + 1), b"\xed\xa0\x80"):  # too large, and a lone surrogate as UTF-8
        socket = await party.people[0].socket(party.path)
        await socket.connection.send(payload, text=True)
        await close_code(socket)
    await party.move()
    assert party.stored("move_count")


_text = st.text(st.characters(codec=None, exclude_categories=()), max_size=12)
_anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _text | st.sampled_from([*DECK, *SUITS]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_text, inner, max_size=2),
    max_leaves=4,
)
_nearly_valid = st.builds(
    lambda valid, field, value: json.dumps({**valid, field: value}),
    st.sampled_from(EVERY_VERB).map(
        lambda do: {"do": do, "token": 1, "cards": ["AS"] * (do == "play"), "target": 1, "value": "fast"}
    ),
    st.sampled_from(Command._fields),
    _anything,
)


@given(_nearly_valid | _anything.map(json.dumps) | _text)
def test_any_text_is_a_sound_command_or_a_refusal(text):
    try:
        command = parse_command(text)
    except Malformed as refusal:
        str(refusal.message).encode()  # it must fit in a text frame
        return
    assert command.do in EVERY_VERB
    assert set(command.cards) <= set(DECK)
    assert bool(command.cards) == (command.do == "play")
    assert command.suit in (None, *SUITS)
    assert type(command.announce) is bool
    assert command.do not in TURN_VERBS or type(command.token) is int
    assert command.do not in ("catch", "hand_over") or command.target in range(6)
    assert command.sent is None or float(command.sent) >= 0
