"""A classroom's Wi-Fi, as a relay on loopback: a 40 ms round trip, and 8 Mbit/s each way."""

import asyncio
import contextlib
import threading
import time
from urllib.parse import urlsplit

ROUND_TRIP_SECONDS = 0.04
BYTES_A_SECOND = 8e6 / 8


class Wire:
    """One direction, which all connections share."""

    free_at = 0.0

    async def carry(self, reader, writer):
        on_its_way = asyncio.Queue()

        async def deliver():
            while packet := await on_its_way.get():
                await asyncio.sleep(packet[0] - time.monotonic())
                writer.write(packet[1])

        with contextlib.closing(writer):
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(deliver())
                with contextlib.suppress(ConnectionError):
                    while data := await reader.read(8192):
                        start = max(self.free_at, time.monotonic())
                        self.free_at = start + len(data) / BYTES_A_SECOND
                        on_its_way.put_nowait((self.free_at + ROUND_TRIP_SECONDS / 2, data))
                on_its_way.put_nowait(None)


@contextlib.contextmanager
def wifi_to(url):
    """Yields the same server's address, by way of the relay."""
    up, down, port = Wire(), Wire(), urlsplit(url).port
    listening, done = [], threading.Event()
    ready = threading.Event()

    async def connect(from_page, to_page):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(up.carry(from_page, to_server), down.carry(from_server, to_page))

    async def serve():
        server = await asyncio.start_server(connect, "127.0.0.1", 0)
        listening.append(server.sockets[0].getsockname()[1])
        ready.set()
        await asyncio.to_thread(done.wait)
        server.close()

    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    try:
        assert ready.wait(30)
        yield f"http://127.0.0.1:{listening[0]}"
    finally:
        done.set()
        thread.join()
