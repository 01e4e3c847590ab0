"""Works out places, careers and ratings from a replayed game, as docs/playing.md describes them.

It uses nothing from ``games.results``, which is what it checks.
"""

from openskill.models import PlackettLuce

from games.engine import places

STARTING_RATING = 1500


def wrong_results(stored, final_state, log, is_rated):
    if final_state.winner is None:
        return
    seats, place_of = stored["seats"], places(final_state)
    people = [index for index, seat in enumerate(seats) if seat["is_person"]]
    leavers = [i for i in people if seats[i]["stand_in"] or _was_mostly_absent(i, log)]
    ratings, turns = {}, [(move.seat, move.by) for move in log if move.verb in ("play", "pass")]
    for rated in people if is_rated else ():
        in_order = sorted(leavers, key=lambda leaver: leaver != rated)[::-1]  # a leaver is last of all
        ranks = {i: len(seats) + 1 + in_order.index(i) if i in leavers else place_of[i] for i in people}
        ratings[rated] = _first_ratings(ranks)[rated]
    for index, seat in enumerate(seats):
        rating = ratings.get(index)
        expected = {
            "place": place_of[index],
            "rating": rating,
            "rating change": rating and rating - STARTING_RATING,
            "career games": int(index in people),
            "career wins": int(
                index in people and index == final_state.winner and has_earned(index, seat, turns)
            ),
            "career rated games": int(index in ratings),
            "career rating": rating or STARTING_RATING,
        }
        for name, value in expected.items():
            if seat["results"][name] != value:
                yield f"seat {index} has {name} {seat['results'][name]}, where its game gives {value}"


def turns_of(game):
    logged = zip(game["record"]["moves"], game["rows"], strict=True)
    return [(move["seat"], by) for move, (_number, by, _at) in logged if move["do"] in ("play", "pass")]


def points_earned(game):
    """By seat, for a game in which nobody was replaced, or an event's, where those come last."""
    seats, turns = game["seats"], turns_of(game)
    scores = [(seat["stand_in"], *score) for seat, score in zip(seats, game["scores"], strict=True)]
    beaten = [sum(other > mine for other in scores) + (scores.count(mine) - 1) / 2 for mine in scores]
    return [
        60 * beaten[index] / (len(seats) - 1) * has_earned(index, seat, turns)
        for index, seat in enumerate(seats)
    ]


def has_earned(index, seat, turns):
    """``turns`` holds the seat and the mover of each turn."""
    movers = [by for other, by in turns if other == index]
    by_a_bot = sum(by in ("bot", "stand_in") for by in movers)
    return not seat["stand_in"] and ("player" in movers or not movers) and by_a_bot <= len(movers) / 2


def _was_mostly_absent(seat, log):
    turns = [move.by for move in log if move.seat == seat and move.verb in ("play", "pass")]
    return sum(by != "player" for by in turns) > len(turns) / 4


def _first_ratings(ranks):
    """By seat, for people who had never played."""
    model = PlackettLuce()
    teams = model.rate([[model.rating()] for _seat in ranks], ranks=list(ranks.values()))
    return {
        seat: round(STARTING_RATING + 40 * (one.mu - 25)) for seat, [one] in zip(ranks, teams, strict=True)
    }
