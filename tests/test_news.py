import asyncio
from concurrent.futures import ThreadPoolExecutor

from games.news import Outbox, UserChanged


def test_news_from_many_threads_all_arrives_in_each_threads_order():
    batches = [range(start, start + 2000) for start in range(0, 8000, 2000)]

    async def receive_all():
        outbox = Outbox()
        outbox.open()
        with ThreadPoolExecutor(len(batches)) as threads:
            for batch in batches:
                threads.submit(list, map(outbox.put, map(UserChanged, batch)))
            async with asyncio.timeout(30):
                return [(await outbox.get()).user_id for _ in range(8000)]

    received = asyncio.run(receive_all())
    for batch in batches:
        assert [number for number in received if number in batch] == list(batch)


def test_news_that_comes_after_a_batch_was_delivered_arrives_too():
    async def receive_in_turn():
        outbox = Outbox()
        outbox.open()
        for number in range(3):
            outbox.put(UserChanged(number))
            assert await asyncio.wait_for(outbox.get(), 30) == UserChanged(number)

    asyncio.run(receive_in_turn())
