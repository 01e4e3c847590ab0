import struct
from socket import SO_LINGER, SOL_SOCKET
from urllib.parse import urlencode

from hypothesis import given
from hypothesis import strategies as st

from games.engine.actions import TURN_VERBS, VERBS
from games.engine.cards import DECK, SUITS
from games.errors import Malformed
from games.play.commands import LONGEST_COMMAND, TABLE_VERBS, Command, parse_command
from tests.support.crowd import close_code, party_of
from tests.support.visitor import Visitor

EVERY_VERB = (*VERBS, *TABLE_VERBS)
BAD_FRAMES = {
    "binary": [b"", b"\xff\x00", b"do=leave"],
    "too_long": ["&" * LONGEST_COMMAND + "do=leave", "[" * 60_000, "9" * 60_000],
    "bad_field": [
        *("", "draw", "\x00", "&" * 1000, "%", "do", "do=", '{"do": "leave"}'),
        *("do=lea%00ve", "do=%ED%A0%80", "do=leave%0A", "do=leave+leave", "do=pong"),
        *("do=draw", "do=draw&token=", "do=draw&token=true", "do=draw&token=1e999", "do=draw&token=٣"),
        "do=draw&token=" + "9" * 900,
        *("do=play&token=1", "do=play&token=1&cards=AS,AH", "do=play&token=1&cards=%ED%BF%BF"),
        *("do=play&token=1&cards=AS&suit=CD", "do=play&token=1&cards=AS&announce=1"),
        *("do=catch", "do=catch&target=-1", "do=catch&target=" + "9" * 900),
        *("do=pace", "do=pace&pace=%00"),
        *("do=leave&sent=NaN", "do=leave&sent=" + "9" * 900),
    ],
    "no_such_seat": ["do=catch&target=5", "do=hand_over&target=5"],
}


async def test_each_bad_frame_gets_its_error_and_harms_nothing(site):
    party = await party_of(site)
    socket, revision = party.sockets[0], party.stored("revision")
    await socket.connection.send("pong \x00")  # odd, but only wrong answers
    await socket.send(do="draw", token=10**17)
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


_text = st.text(max_size=12)
_anything = st.booleans() | st.integers() | st.floats() | _text | st.sampled_from([*DECK, *SUITS])
_nearly_valid = st.builds(
    lambda valid, field, value: urlencode({**valid, field: value}),
    st.sampled_from(EVERY_VERB).map(
        lambda do: {"do": do, "token": 1, "cards": "AS", "target": 1, "pace": "fast"}
    ),
    st.sampled_from(Command._fields),
    _anything,
)


@given(_nearly_valid | _text)
def test_any_text_is_a_sound_command_or_a_refusal(text):
    try:
        command = parse_command(text)
    except Malformed as refusal:
        str(refusal.message).encode()  # it must fit in a text frame
        return
    assert command.do in EVERY_VERB
    assert set(command.cards) <= set(DECK)
    assert command.cards or command.do != "play"
    assert command.suit in (None, *SUITS)
    assert type(command.announce) is bool
    assert command.do not in TURN_VERBS or type(command.token) is int
    assert command.do not in ("catch", "hand_over") or command.target in range(6)
    assert command.sent is None or float(command.sent) >= 0


async def test_a_connection_that_is_reset_just_after_it_spoke_holds_nobody_up(site):
    party = await party_of(site)
    onlookers = [await Visitor(site.url).socket(party.path) for _onlooker in range(8)]
    with site.frozen():  # so that the frame and the reset reach it together
        for onlooker in onlookers:
            transport = onlooker.connection.transport
            await onlooker.connection.send("hidden")
            transport.get_extra_info("socket").setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", 1, 0))
            transport.abort()
            await onlooker.connection.wait_closed()
    await party.move(3)
    await party.in_step(*party.sockets)
