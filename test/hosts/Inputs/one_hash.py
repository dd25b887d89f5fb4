"""Plays each game from C, Python, C# and a Windows binary, and requires one hash: one_hash.py GAME..."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
WINDOWS = "--target=x86_64-windows-gnu"


def run(*command, **options):
    return subprocess.run(
        [str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


def from_python(name):
    world = importlib.import_module(name).World(7)
    script = []
    for step in range(30):
        if moves := world.moves():
            script.append(moves[(step * 7 + 3) % len(moves)].text)
            world.play(moves[(step * 7 + 3) % len(moves)])
        if not world.console(":tick").startswith(("error", "fault")):
            script.append(":tick")
    return f"{world.hash():016x}", "\n".join([*script, ":hash\n"])


def check(game):
    name = f"game_{game.stem}"
    run("relc", "build", game, "--emit=python", "-o", name)
    importlib.invalidate_caches()
    expected, script = from_python(name)
    run("relc", "build", game, "--emit=csharp", "--prefix=game", "-o", "game")
    run("mcs", "-langversion:7.2", "-warnaserror", HERE / "PlayAny.cs", "game.cs", "-out:play.exe")
    run("relc", "build", game, "--emit=lib", "--prefix=game", "-o", "game", "-O0")
    run("cc", "-I.", HERE / "play_any.c", "game.a", "-lm", "-o", "play")
    run("relc", "build", game, WINDOWS, "-o", "game")
    found = {
        "C": run("./play"),
        "C#": run("mono", "play.exe"),
        "Windows": run("wine", "game.exe", "--seed=7", input=script),
    }
    for host, output in found.items():
        assert output.split()[-1] == expected, f"{game.name}: {host} gives {output.split()[-1]}, and Python {expected}"
    print(game.name, "agrees")


if __name__ == "__main__":
    sys.path.insert(0, os.getcwd())
    for path in sys.argv[1:]:
        check(Path(path))
