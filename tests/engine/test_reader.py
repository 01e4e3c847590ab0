import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.engine import Action, IllegalMove, MalformedRecord, read_record, replay
from games.engine.proof import draw_seats
from games.narration.records import explain_malformed

POSITION = {
    "hands": [["TH", "6D"], ["9H"], ["2S"]],
    "rounds": [8, 7, 8],
    "pile": ["5H"],
    "stock": [],
    "turn": 0,
}
CLEAN = {
    "format": "crazy8/1",
    "players": ["Ana", "Bœuf", "Cléo"],
    "seed": "été",
    "position": POSITION,
    "moves": [{"seat": 0, "do": "play", "cards": ["TH"], "announce": True}],
}
TEXT = json.dumps(CLEAN, ensure_ascii=False, indent=1)


def with_(**changes):
    return json.dumps(CLEAN | changes).encode()


def move(**changes):
    return with_(moves=[CLEAN["moves"][0] | changes])


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        f"\n\n  {TEXT}  \n".encode(),
        *(TEXT.replace('"TH"', f'"{spelling}"').encode() for spelling in ("10h", "th", " 10 H ", "10♥️")),
        TEXT.replace('"play"', '" Play "').replace('"seat"', '"Seat "').replace("crazy8", " CRAZY8").encode(),
        with_(comment={"any": ["thing"]}, rules=None),
        move(by="timeout", suit=None),
        move(seat=0.0, do="ｐｌａｙ"),
    ],
)
def test_records_as_people_save_and_type_them_read_the_same(data):
    record = read_record(data)
    assert record == read_record(TEXT.encode())
    assert (record.players[1], record.seed) == ("Bœuf", "été")
    assert record.moves == (Action(0, "play", ("TH",), announce=True),)


@pytest.mark.parametrize(
    ("data", "sentence"),
    [
        (b" \n", "The file is empty."),
        (b" " * 10_000_001, "The file is larger than 10 MB."),
        (" \n".encode("utf-16"), "The file is empty."),
        (b"\x81\x8d\x8f\x90\x9d", "The file is not text"),
        (TEXT.encode("cp1252"), "Save it again as UTF-8."),
        (TEXT.replace("\n ", "\n\xa0").encode(), "Line 2, column 1 holds an invisible character, U+00A0."),
        (b'{"format": }', "not valid JSON at line 1, column 12"),
        (b"[" * 200_000, "nested more than 50 levels"),
        (b'{"a":' + b"[" * 60 + b"]" * 60 + b"}", "nested more than 50 levels"),
        (b"9" * 5000, "too many digits"),
        (b'{"seed": "a", "seed": "b"}', 'The key "seed" appears twice'),
        (b"[]", "record must be a JSON object"),
        (b"{}", "format is missing."),
        (with_(format="crazy8/2"), 'The format is "crazy8/2"'),
        (with_(players=["Ana", "Ben"]), "3 to 6 players, not 2"),
        (with_(seed=7), "seed must be text, not 7."),
        (with_(seed="\ud800"), "seed must be text"),
        (with_(rules={"jokers": True}), 'no house rule "jokers"'),
        (with_(rules={"match_rank": 1}), "rules.match_rank must be true or false"),
        (with_(rules={"catch_penalty": 6}), "from 1 to 5, not 6"),
        (with_(position=POSITION | {"pile": []}), "position.pile needs at least one card"),
        (with_(position=POSITION | {"rounds": [8, 8]}), "position.rounds needs one entry for each"),
        (with_(position=POSITION | {"stock": ["2S", "2S"]}), "more than two of 2S"),
        (move(seat=3), "moves[0].seat must be a whole number from 0 to 2, not 3."),
        (move(seat=True), "not true"),
        (move(do="fold"), 'not "fold"'),
        (move(cards=["1H"]), 'there is no card "1H"'),
        (move(cards=[]), "moves[0].cards needs at least one card"),
        (move(suit="X"), "must be C, D, H or S"),
        (move(do="catch"), "moves[0].target is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_gets_an_error_that_names_the_cause(data, sentence):
    with pytest.raises(MalformedRecord) as error:
        read_record(data)
    assert sentence in explain_malformed(error.value)


PROOF, _ORDER = draw_seats("5" * 64, ["a" * 32, "", "b" * 32])
PROVED = {"position": None, "moves": [], "seed": PROOF.seed, "deal_proof": PROOF._asdict()}


def test_a_true_proof_is_kept():
    assert read_record(with_(**PROVED)).proof == PROOF


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"seed": "0" * 64}, "proof_seed"),
        ({"position": POSITION}, "proof_position"),
        ({"deal_proof": PROOF._replace(secret="6" * 64)._asdict()}, "proof_hash"),
        ({"deal_proof": PROOF._replace(contributions=("c" * 32, "-1", "b" * 32))._asdict()}, "proof_seed"),
        ({"deal_proof": PROOF._replace(contributions=PROOF.contributions[::-1])._asdict()}, "proof_seating"),
        (
            {"deal_proof": PROOF._replace(contributions=PROOF.contributions[1:])._asdict()},
            "proof_contributions",
        ),
    ],
)
def test_an_altered_proof_fails(change, code):
    with pytest.raises(MalformedRecord) as error:
        read_record(with_(**PROVED | change))
    assert error.value.code == code


WORDS = st.sampled_from(["play", "catch", "draw", "TH", "6D", "H", "seat", "do", "cards", "target", "suit"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.text(max_size=3) | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=8,
)


@given(
    st.binary(max_size=40)
    | st.builds(
        lambda key, value: with_(**{key: value}), st.sampled_from([*CLEAN, "rules", "deal_proof"]), VALUES
    )
    | st.builds(
        lambda key, value: with_(position=POSITION | {key: value}), st.sampled_from(list(POSITION)), VALUES
    )
    | st.builds(lambda changes: move(**changes), st.dictionaries(WORDS, VALUES, max_size=3))
)
def test_any_input_is_read_and_replayed_or_explained(data):
    try:
        assert len(replay(read_record(data)).hands) == 3
    except MalformedRecord as error:
        assert "%(" not in explain_malformed(error)  # noqa: PT017 - either outcome is right
    except IllegalMove as illegal:
        assert illegal.code  # noqa: PT017
