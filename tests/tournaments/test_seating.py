from collections import Counter
from itertools import combinations
from random import Random

from games.tournaments.seating import REACH, repeats_at, seat, table_sizes


def test_every_head_count_sits_at_tables_as_near_to_four_as_can_be():
    assert [table_sizes(n) for n in range(11)] == [
        [],
        [1],
        [2],
        [3],
        [4],
        [5],
        [3, 3],
        [4, 3],
        [4, 4],
        [5, 4],
        [5, 5],
    ]
    for people in range(3, 201):
        sizes = table_sizes(people)
        assert (sum(sizes), set(sizes) <= {3, 4, 5}) == (people, True)
        assert sum(size != 4 for size in sizes) == min(people % 4, -people % 4)


def test_at_every_head_count_everyone_sits_once_and_repeats_are_avoided():
    for people in range(1, 201):
        random, meetings, points = Random(people), Counter(), Counter()
        for _heat in range(3):
            order = sorted(random.sample(range(people), people), key=lambda person: -points[person])
            tables = seat(order, meetings)
            assert sorted(person for table in tables for person in table) == list(range(people))
            assert [len(table) for table in tables] == table_sizes(people)
            repeats = sum(repeats_at(table, meetings) for table in tables)
            assert repeats <= sum(repeats_at(table, meetings) for table in seat(order, Counter()))
            assert people < 40 or repeats == 0
            for table in tables:
                meetings.update(map(frozenset, combinations(table, 2)))
                points.update(
                    {person: place for place, person in enumerate(random.sample(table, len(table)))}
                )


def test_people_sit_by_standing_and_move_only_a_little_to_avoid_a_repeat():
    assert seat(range(8), Counter()) == [[0, 1, 2, 3], [4, 5, 6, 7]]
    assert seat(range(8), Counter([frozenset((0, 3))])) == [[0, 1, 2, 4], [3, 5, 6, 7]]
    everyone_has_met_a_neighbour = Counter(frozenset((n, n + 1)) for n in range(0, 200, 2))
    for number, table in enumerate(seat(range(200), everyone_has_met_a_neighbour)):
        assert all(abs(person // 4 - number) <= REACH for person in table)
