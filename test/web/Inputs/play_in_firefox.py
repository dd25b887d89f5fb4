"""Plays a move of chess by pointer, and waits for the bot's."""

from pathlib import Path

from firefox import firefox

with firefox() as send:
    def find(path):
        return next(iter(send("FindElement", using="xpath", value=path).values()))

    send("SetTimeouts", implicit=90_000)
    send("Navigate", url=Path("chess.html").resolve().as_uri())
    for label in "e2, White pawn", "e4":
        send("ElementClick", id=find(f"//button[@aria-label='{label}']"))
    find("//button[@aria-label='e4, White pawn']")
    find("//*[@class='story']/div[starts-with(., 'Black: Move')]")
