"""A tab of headless Chromium that nothing listens in on.

Playwright, which the tests use, turns on the browser's network inspector. That copies every
picture to two more processes, on the cores being timed, and no student's browser does so.
"""

import contextlib
import json
import os
import subprocess
import tempfile
from urllib.parse import urlsplit
from urllib.request import urlopen

import websocket

from tests.browser.jupyter import QUIET


class Tab:
    def __init__(self, connection):
        self.connection = connection

    def send(self, method, **params):
        self.connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        while "id" not in (reply := json.loads(self.connection.recv())):
            pass
        return reply["result"]

    def evaluate(self, script):
        """The value of this JavaScript, once any promise has settled."""
        reply = self.send(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"]["text"])
        return reply["result"].get("value")


@contextlib.contextmanager
def chromium_tab(scale):
    """A window of 1366 × 768 CSS pixels, each `scale` screen pixels wide."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = [
            "--headless",
            "--no-first-run",
            "--remote-debugging-port=0",
            f"--user-data-dir={profile}",
        ]
        options += ["--no-sandbox"] if os.geteuid() == 0 else []
        command = ["chromium", *QUIET, *options, f"--force-device-scale-factor={scale}"]
        with subprocess.Popen(
            [*command, "about:blank"], stderr=subprocess.PIPE, text=True
        ) as browser:
            try:
                ready = next(line for line in browser.stderr if "DevTools listening" in line)
                browser.stderr.close()
                with urlopen(f"http://{urlsplit(ready.split()[-1]).netloc}/json") as listing:
                    page = next(t for t in json.load(listing) if t["type"] == "page")
                address = page["webSocketDebuggerUrl"]
                tab = Tab(websocket.create_connection(address, 300, suppress_origin=True))
                size = dict(width=1366, height=768, deviceScaleFactor=0, mobile=False)
                tab.send("Emulation.setDeviceMetricsOverride", **size)
                tab.send("Emulation.setFocusEmulationEnabled", enabled=True)
                yield tab
            finally:
                browser.terminate()
