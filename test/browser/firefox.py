"""Headless Firefox. Debian has no geckodriver, so this speaks Marionette: JSON after its length and a colon."""

import json
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

# Any free port; and no names are looked up, so that Firefox's own background requests go nowhere.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}


@contextmanager
def firefox() -> Iterator[Callable[..., Any]]:
    """Gives a function that sends one WebDriver command."""
    with TemporaryDirectory(prefix="relc-firefox-") as profile:
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
        Path(profile, "user.js").write_text("".join(lines))
        command = ["env", f"HOME={profile}", "firefox-esr", "--headless", "--marionette", "--profile", profile]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as browser:
            try:
                yield connect(Path(profile, "MarionetteActivePort"))
            finally:
                browser.terminate()


def connect(port: Path) -> Callable[..., Any]:
    deadline = time.monotonic() + 120
    while not (port.exists() and port.read_text()):
        assert time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    stream = socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=120).makefile("rwb")

    def receive() -> Any:
        length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
        return json.loads(stream.read(int(length)))

    def send(name: str, **parameters: object) -> Any:
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        stream.write(b"%d:%s" % (len(message), message))
        stream.flush()
        _, _, error, result = receive()
        assert error is None, error
        return result.get("value")

    receive()
    send("NewSession")
    return send
