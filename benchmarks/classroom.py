"""A real JupyterHub on this machine, with simulated students dragging lesson 04's ★ lab.

    python -m benchmarks.classroom [students]

Each student has a server, a kernel that has run the whole lesson, and a websocket. A frame's
time runs from sending the slider's value to receiving the picture. It needs
configurable-http-proxy on the PATH, and about 0.3 GB of memory for each student.
"""

import asyncio
import json
import random
import secrets
import sys
import tempfile
import time
import uuid
from pathlib import Path
from subprocess import DEVNULL

import nbformat
import numpy as np
import psutil
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

from tests.notebooks import LESSONS, ROOT
from tests.servers import free_port, serving

SECONDS, TOKEN = 60, secrets.token_hex()
HUB = """
load_subconfig({course!r})
c.JupyterHub.bind_url = "http://127.0.0.1:{port}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{hub_port}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{proxy_port}"
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args.append("--allow-root")
c.JupyterHub.services = [dict(name="bench", api_token={token!r})]
scopes = ["admin:users", "admin:servers", "access:servers"]
c.JupyterHub.load_roles = [dict(name="bench", services=["bench"], scopes=scopes)]
"""


class Student:
    def __init__(self, port, name):
        self.host, self.name, self.degree, self.errors = f"127.0.0.1:{port}", name, 1, 0

    def request(self, scheme, path, method="GET"):
        headers, body = {"Authorization": f"token {TOKEN}"}, "{}" if method == "POST" else None
        url = f"{scheme}://{self.host}{path}"
        return HTTPRequest(url, method, headers, body, request_timeout=200)

    async def api(self, path, method="GET"):
        response = await AsyncHTTPClient().fetch(self.request("http", path, method))
        return json.loads(response.body or "{}")

    async def arrive(self):
        user = f"/hub/api/users/{self.name}"
        await self.api(user, "POST")
        await self.api(f"{user}/server", "POST")
        while not (await self.api(user))["server"]:
            await asyncio.sleep(0.5)
        lesson = await self.api(f"/user/{self.name}/api/contents/mlcourse/{LESSONS[4].name}")
        kernel = await self.api(f"/user/{self.name}/api/kernels", "POST")
        path = f"/user/{self.name}/api/kernels/{kernel['id']}/channels"
        self.socket = await websocket_connect(self.request("ws", path))
        for cell in nbformat.from_dict(lesson["content"]).cells:
            if cell.cell_type == "code":
                await self.run(cell.source)
        ids = await self.run(
            value="overfitting.controls['degree'].model_id, overfitting.screen.model_id"
        )
        self.slider, self.screen = ids.split("'")[1::2]

    def send(self, kind, content):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": self.name}
        message = {"header": header | {"version": "5.3"}, "parent_header": {}, "metadata": {}}
        self.socket.write_message(
            json.dumps(message | {"content": content, "channel": "shell"})
        )

    async def receive(self):
        message = json.loads(await self.socket.read_message())
        self.errors += message["msg_type"] == "error"
        return message["msg_type"], message["content"]

    async def run(self, code="", value="0"):
        """Run the code, then return the text of the expression `value`."""
        request = {"code": code, "silent": False, "user_expressions": {"value": value}}
        self.send("execute_request", request)
        while (reply := await self.receive())[0] != "execute_reply":
            pass
        return reply[1]["user_expressions"]["value"]["data"]["text/plain"]

    async def move(self):
        self.degree = random.choice([d for d in range(1, 16) if d != self.degree])
        start, data = time.perf_counter(), {"method": "update", "state": {"value": self.degree}}
        self.send("comm_msg", {"comm_id": self.slider, "data": data | {"buffer_paths": []}})
        while (message := await self.receive())[1].get("comm_id") != self.screen:
            pass
        self.errors += bool(message[1]["data"]["state"]["frame"]["message"])
        return time.perf_counter() - start

    async def keep_moving(self):
        times, start = [], time.perf_counter() + random.uniform(0, 2)
        for turn in range(SECONDS // 2):
            await asyncio.sleep(start + 2 * turn - time.perf_counter())
            times.append(await self.move())
        return times


def report(title, times):
    median, most, worst = 1000 * np.percentile(times, [50, 95, 100])
    print(f"| {title} | {np.size(times)} | {median:.0f} | {most:.0f} | {worst:.0f} |")


async def lesson_time(port, count, hub):
    students, start = [Student(port, f"student{i}") for i in range(count)], time.perf_counter()
    await asyncio.sleep(3)  # the proxy listens a moment before the hub is ready
    await asyncio.gather(*(student.arrive() for student in students))
    print(f"{count} log in at once and run the lesson: {time.perf_counter() - start:.0f} s")
    for _ in range(3):
        await asyncio.gather(*(student.move() for student in students))
    processes = [hub, *hub.children(recursive=True)]

    def cpu_seconds():
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    before = cpu_seconds()
    steady = await asyncio.gather(*(student.keep_moving() for student in students))
    cpu = (cpu_seconds() - before) / np.size(steady)
    print("\n| moves | frames | median, ms | 95%, ms | worst, ms |\n" + "| --- " * 5 + "|")
    report("every 2 s, at random phases", steady)
    report(
        "all at once", [await asyncio.gather(*(s.move() for s in students)) for _ in range(10)]
    )
    print(
        f"\nErrors: {sum(s.errors for s in students)}. CPU for each move: {1000 * cpu:.0f} ms."
    )
    for kind in ("ipykernel", "singleuser"):
        found = [p for p in processes if kind in " ".join(p.cmdline())]
        memory = np.mean([p.memory_full_info().pss for p in found]) / 1e6
        print(f"{len(found)} × {kind}: {memory:.0f} MB each (PSS)")
    pools = "[p['num_threads'] for p in __import__('threadpoolctl').threadpool_info()]"
    print("BLAS threads in a kernel:", await students[0].run(value=pools))


def main(count):
    AsyncHTTPClient.configure(None, max_clients=count)
    with tempfile.TemporaryDirectory() as folder:
        ports = {name: free_port() for name in ("port", "hub_port", "proxy_port")}
        course, homes = str(ROOT / "deploy" / "jupyterhub_config.py"), folder + "/{username}"
        config = HUB.format(course=course, homes=homes, token=TOKEN, **ports)
        Path(folder, "jupyterhub_config.py").write_text(config)
        with serving(
            [sys.executable, "-m", "jupyterhub"], ports["port"], cwd=folder, stdout=DEVNULL
        ) as hub:
            everything = lesson_time(ports["port"], count, psutil.Process(hub.pid))
            asyncio.run(asyncio.wait_for(everything, timeout=900))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30)
