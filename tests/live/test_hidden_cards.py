import re
from collections import Counter

from games.engine.cards import DECK
from games.narration.cards import card_name
from tests.support.crowd import new_moderator, newcomer, party_of, sights_of
from tests.support.truth import Sight
from tests.support.visitor import Screen, Visitor

_BY_NAME = {card_name(card).lower(): card for card in DECK}
_CODE = re.compile(r"(?<![\w-])([2-9TJQKA][CDHS])2?(?![\w-])")
_NAME = re.compile("|".join(map(re.escape, _BY_NAME)))


def cards_mentioned(text):
    """In any attribute or sentence, by code or by name."""
    text = re.sub(r'<span id="my_wild".*?(?=<\w+ id=|$)', "", text, flags=re.DOTALL)  # a picture of the rank
    return Counter(_CODE.findall(text)) + Counter(_BY_NAME[name] for name in _NAME.findall(text.lower()))


def assert_only_known_cards(text, sight, seat, truth):
    assert truth.agrees_with(seat, sight)
    just_played = {card for *_event, cards in sight.news for card in cards}
    assert cards_mentioned(text).keys() <= {*sight.hand, sight.top, *just_played}


async def test_no_frame_or_page_holds_a_hidden_card_or_the_seed(site):
    party = await party_of(site)
    onlookers = [Visitor(site.url), await new_moderator(site)]
    people, seats = [*party.people, *onlookers], [0, 1, 2, None, None]
    sockets = [*party.sockets, *[await onlooker.socket(party.path) for onlooker in onlookers]]
    visits = []
    for moves in (0, 3, 3):  # nobody can have won three rounds yet
        await party.move(moves)
        for seat, person in zip(seats, people, strict=True):
            pages = {name: (await person.get(party.path + name)).text for name in ("", "poll/", "log/")}
            visits.append((seat, pages))
            for name in ("record.json", "review/", "review/step/", "review/analysis/"):
                assert (await person.get(party.path + name)).status_code == 403
    await party.finish()
    await party.in_step(*sockets)
    truth = await party.truth()
    [(secret,)] = site.sql("SELECT secret FROM games_lobby WHERE id = %s", party.id)
    secrets = re.compile(f"{re.escape(truth.states[0].seed)}|{re.escape(secret)}")

    for seat, socket in zip(seats, sockets, strict=True):
        assert not secrets.search("".join(socket.frames))
        assert not cards_mentioned("".join(frame for frame in socket.frames if 'id="now"' not in frame))
        frames = [frame for frame in socket.frames if 'id="now"' in frame]
        assert len(frames) > 5
        for frame, sight in zip(frames, sights_of(socket), strict=True):
            assert_only_known_cards(frame, sight, seat, truth)

    illustrations = {}  # the rules' examples, which are on the page whatever the deal
    for seat, pages in visits:
        assert not secrets.search("".join(pages.values()))
        sight = Sight.of(Screen(pages["poll/"]))
        assert_only_known_cards(pages["poll/"], sight, seat, truth)
        extra = cards_mentioned(pages[""]) - cards_mentioned(pages["poll/"])
        assert illustrations.setdefault(seat is None, extra) == extra
        assert cards_mentioned(pages["log/"]).keys() <= set(truth.states[sight.moves].pile)
    other_game = await party_of(site)
    page, regions = [(await onlookers[0].get(other_game.path + name)).text for name in ("", "poll/")]
    assert cards_mentioned(page) - cards_mentioned(regions) == illustrations[True]


async def test_someone_left_in_a_private_lobby_sees_nothing_of_its_game(site):
    host = await newcomer(site)
    path = await host.open_lobby(visibility="private", size=3)
    lingering = await Visitor(site.url).socket(path)
    await host.post(f"{path}start/", htmx=True, fill_to=3)
    await lingering.until(lambda: 'data-phase="private"' in lingering.regions["phase"])
    player = await host.socket(path)
    await player.move()
    await lingering.refusal_of(do="pause")
    assert lingering.regions.keys() == {"phase", "lobby"}
    assert not cards_mentioned("".join(lingering.frames[1:]))  # the first holds the lobby's rules
