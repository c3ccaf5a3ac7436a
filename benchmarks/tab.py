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

from tests.browser.jupyter import QUIET, WINDOW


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
def chromium_tab():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = ["chromium", *QUIET, "--headless", "--no-first-run", "about:blank"]
        command += ["--remote-debugging-port=0", f"--user-data-dir={profile}"]
        command += ["--no-sandbox"] if os.geteuid() == 0 else []
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
            try:
                yield first_tab(browser)
            finally:
                browser.terminate()


def first_tab(browser):
    ready = next(line for line in browser.stderr if "DevTools listening" in line)
    browser.stderr.close()
    with urlopen(f"http://{urlsplit(ready.split()[-1]).netloc}/json") as listing:
        page = next(target for target in json.load(listing) if target["type"] == "page")
    tab = Tab(
        websocket.create_connection(page["webSocketDebuggerUrl"], 300, suppress_origin=True)
    )
    tab.send("Emulation.setDeviceMetricsOverride", **WINDOW, deviceScaleFactor=1, mobile=False)
    tab.send("Emulation.setFocusEmulationEnabled", enabled=True)  # or no notebook is current
    return tab
