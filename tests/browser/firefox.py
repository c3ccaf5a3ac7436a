"""A tab of the stock Firefox, over WebDriver BiDi. Playwright needs a build of its own."""

import contextlib
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import websocket

from tests.browser.jupyter import WINDOW
from tests.servers import free_port, serving

# Anything but loopback goes to a closed port there, so Firefox cannot call home.
OFFLINE = {"type": 1, "http": "127.0.0.1", "ssl": "127.0.0.1", "failover_direct": False}


class Tab:
    def __init__(self, connection):
        self.connection = connection
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.setViewport", context=self.context, viewport=WINDOW)

    def send(self, method, **params):
        self.connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        while "id" not in (reply := json.loads(self.connection.recv())):
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, script):
        """The value of this JavaScript, once any promise has settled. It travels as JSON."""
        wrapped = f"Promise.resolve({script}).then(value => JSON.stringify(value ?? null))"
        options = dict(target={"context": self.context}, awaitPromise=True)
        reply = self.send("script.evaluate", expression=wrapped, **options)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for(self, condition):
        assert self.evaluate(
            f"""(async () => {{ for (let i = 0; i < 900; i++) {{ if ({condition}) return true;
            await new Promise(done => setTimeout(done, 100)) }} }})()"""
        ), condition

    def drag(self, selector, across=0, down=0):
        """From the middle of the element. With no distance, that is a click."""
        box = self.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect()")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        start, *moves = (
            {"type": "pointerMove", "x": round(x + t * across), "y": round(y + t * down)}
            for t in (0, 0.25, 0.5, 1)
        )
        press, release = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        self.act("pointer", [start, press, *moves, release])

    def press(self, key):
        self.act("key", [{"type": f"key{way}", "value": key} for way in ("Down", "Up")])

    def act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])


@contextlib.contextmanager
def firefox_tab():
    port, nowhere = free_port(), free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        proxy = OFFLINE | {"http_port": nowhere, "ssl_port": nowhere}
        lines = [f'user_pref("network.proxy.{k}", {json.dumps(v)});' for k, v in proxy.items()]
        (Path(profile) / "user.js").write_text("\n".join(lines))
        command = [shutil.which("firefox-esr") or "firefox", "--headless", "--profile", profile]
        command += ["--remote-debugging-port", str(port)]
        with serving(
            command, port, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as browser:
            next(line for line in browser.stdout if b"WebDriver BiDi listening" in line)
            address = f"ws://127.0.0.1:{port}/session"
            connection = websocket.create_connection(address, 120, suppress_origin=True)
            with contextlib.closing(connection):
                yield Tab(connection)
