"""Drives `relc repl` through a pseudo-terminal, in an empty folder:  terminal.py EXAMPLES"""

import os
import sys
import time
import unittest
from pathlib import Path

import pexpect
import psutil

EXAMPLES = Path(sys.argv.pop())
GAME = Path("game.rel")
RULES = "kind Frog { health: int = 10 }\nglobal hero = spawn Frog\nglobal score = 0\n"


class Terminal(unittest.TestCase):
    def start(self, rules=RULES):
        GAME.write_text(rules)
        self.repl = pexpect.spawn(
            "relc",
            ["repl", str(GAME)],
            encoding="utf-8",
            timeout=120,
            dimensions=(50, 200),
            env={**os.environ, "TERM": "xterm", "NO_COLOR": "1"},
        )
        self.repl.delaybeforesend = None
        self.addCleanup(self.repl.close, force=True)
        self.repl.expect_exact("> ")

    def answer(self):
        """The lines up to the next prompt, but for the echo of what was typed."""
        self.repl.expect(r"\n\r?(> |\.\.\. )")
        return [line.strip() for line in self.repl.before.split("\n")[1:]]

    def say(self, line):
        self.repl.send(line + "\r")
        return self.answer()

    def save(self, rules):
        """Saves as an editor does, and touches no key."""
        Path("new").write_text(rules)
        Path("new").replace(GAME)
        return self.answer()

    def test_the_world_outlives_changes_to_the_rules(self):
        self.start()
        self.assertEqual(self.say("kind Fly {"), [])
        self.assertEqual(self.say("  worth: int = 5"), [])
        self.assertEqual(self.say("}"), ["ok"])
        self.assertEqual(self.say("transaction eat(f: Fly) { score += f.worth; hero.health += 1; erase f }"), ["ok"])
        self.assertEqual(self.say("repeat 2 { spawn Fly }"), ["ok", "+ Fly #2 = {worth: 5}", "+ Fly #3 = {worth: 5}"])
        self.assertEqual(self.say("eat(#2)"), ["ok", "score: 0 -> 5", "Frog #1.health: 10 -> 11", "- Fly #2"])
        after_one_fly = self.say(":hash")
        self.say("eat(#3)")
        self.assertEqual(self.say(":undo")[:2], ["ok", "score: 10 -> 5"])
        self.assertEqual(self.say(":hash"), after_one_fly)

        with_age = RULES.replace("= 10", "= 10, age: int = 2")
        self.assertEqual(self.save(with_age), ["reloaded game.rel", "+ Frog #1.age = 2"])
        self.assertEqual(self.say("[hero.health, hero.age, score, count(Fly)]"), ["[11, 2, 5, 1]"])

        world = self.say(":dump")
        complaint = self.save(with_age + "transaction broken( {\n")
        self.assertRegex(complaint[0], r"^game.rel:4:\d+: error: ")
        self.assertEqual(complaint[-1], "error: not reloaded; the old rules and the world stay")
        self.assertEqual(self.say(":dump"), world)
        self.assertEqual(self.say("hero.age + 1"), ["3"])

        self.assertRegex(self.save(RULES)[0], r"^error: .*age.*`:reload --drop`")
        self.assertEqual(self.say(":dump"), world)
        self.assertEqual(self.say(":reload --drop"), ["reloaded game.rel", "- Frog #1.age"])
        self.assertEqual(self.say("eat(#3)")[:2], ["ok", "score: 5 -> 10"])

    def test_an_imported_file_is_watched_and_its_declaration_wins(self):
        Path("prices.rel").write_text("")
        self.start('import "prices.rel"\n')
        self.say("fn price() = 1")
        self.assertEqual(self.say(":watch price()"), ["watch price() = 1"])
        Path("new").write_text("fn price() = 2\n")
        Path("new").replace("prices.rel")
        self.assertEqual(self.answer()[-2:], ["reloaded game.rel", "watch price() = 2"])

    def test_saving_a_table_reloads_the_rules(self):
        Path("cards.csv").write_text("name,cost\nImp,1\n")
        self.start('enum Card(name: text, cost: int) from "cards.csv"\n')
        self.assertEqual(self.say(":watch Card.imp.cost"), ["watch Card.imp.cost = 1"])
        Path("new").write_text("name,cost\nImp,4\n")
        Path("new").replace("cards.csv")
        self.assertEqual(self.answer()[-2:], ["reloaded game.rel", "watch Card.imp.cost = 4"])

    def test_ctrl_c_stops_a_call_and_undoes_it(self):
        self.start(RULES + "transaction spin() { repeat MAX_INT { score = random(0..9) + score / 2 } }\n")
        before = self.say(":hash")
        for line in ["spin()", "hero.health = 1; spin()"]:
            self.repl.send(line + "\r")
            self.repl.expect_exact(line + "\r\n")
            time.sleep(0.3)
            self.repl.sendintr()
            self.repl.expect(r"fault: interrupted.*\n> ")
            self.assertEqual(self.say(":hash"), before)
        self.say("kind Unfinished {")
        time.sleep(0.1)
        self.repl.sendintr()
        self.answer()
        self.assertEqual(self.say("score + 1"), ["1"])

    def test_completion_and_history(self):
        self.start()
        self.assertEqual(self.say("her\t.hea\t + 1 // é"), ["11"])
        self.assertEqual(self.say("\x1b[A"), ["11"])
        self.repl.send(":re\t")
        self.assertEqual(self.answer(), ["reload  repeat  reset  restore"])
        self.repl.send("\x15\x04")
        self.repl.expect(pexpect.EOF)
        self.assertEqual(self.repl.wait(), 0)
        self.start()
        self.assertEqual(self.say("\x1b[A"), ["11"])

    def test_keys_work_after_ctrl_z_and_fg(self):
        GAME.write_text(RULES)
        settings = {**os.environ, "TERM": "xterm", "NO_COLOR": "1", "PS1": "shell$ "}
        self.repl = pexpect.spawn("bash", ["--norc"], encoding="utf-8", timeout=120, env=settings)
        self.addCleanup(self.repl.close, force=True)
        self.repl.sendline(f"relc repl {GAME}")
        self.repl.expect_exact("> ")
        self.repl.send("1 + her")
        self.repl.expect_exact("1 + her")
        self.repl.sendcontrol("z")
        self.repl.expect(r"Stopped.*shell\$ ")
        self.repl.sendline("fg")
        self.repl.expect_exact("> 1 + her", timeout=30)
        self.assertEqual(self.say("\t.hea\t"), ["11"])
        self.assertEqual(self.say("\x1b[A"), ["11"])

    def test_a_long_line_wraps_at_the_width_after_a_resize(self):
        self.start()
        self.repl.setwinsize(50, 20)
        self.repl.send("score + 1 + 2 + 3 + 4 + 5")
        self.repl.expect_exact("5")
        self.repl.send("\x01")
        self.repl.expect(r"\x1b\[1?A", timeout=30)  # The start of the line is now a row further up.

    @unittest.skipIf("RELC_SANITIZED" in os.environ, "a sanitizer holds on to freed memory")
    def test_reloading_takes_no_more_memory(self):
        self.start((EXAMPLES / "score.rel").read_text() + "global turns = 0\ntransaction turn() { turns += 1 }\n")

        def memory_after(reloads):
            for _ in range(reloads):
                self.assertEqual(self.say(":reload"), ["reloaded game.rel"])
                self.assertEqual(self.say("turn")[0], "ok")
            return psutil.Process(self.repl.pid).memory_info().rss

        warm = memory_after(20)
        self.assertLess(memory_after(100) - warm, 1 << 20)


unittest.main()
