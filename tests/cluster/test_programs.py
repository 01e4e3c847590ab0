from tests.support.running_programs import api_client, example_playing, new_program, stream_of


async def test_two_programs_play_a_whole_game_on_two_processes(two_processes):
    with two_processes(settings={"CATCH_GRACE": 0}) as (first, second):
        (owner, token), (_other, rival) = await new_program(first), await new_program(second)
        async with api_client(first, token) as api, stream_of(api) as next_line:
            table = (await api.post("tables", json={"against": ["normal", "open"], "first_round": 2})).json()
            with (
                example_playing(first, token, "--games", "1"),
                example_playing(second, rival, "--join", table["code"]) as other,
            ):
                assert (await next_line(status="over"))["view"]["winner"] is not None
                assert "finished in place" in other.communicate(timeout=60)[0]
            made_by = 'SELECT DISTINCT "by" FROM games_move, games_lobby l WHERE game_id = l.id AND slug = %s'
            assert first.sql(made_by, table["id"]) == [("bot",)]  # neither timed out
            [(program,)] = first.sql("SELECT min(id) FROM games_program")
            await owner.at(second.url).post("/accounts/bots/", delete=program)
            assert (await next_line())["code"] == "unauthorized"
