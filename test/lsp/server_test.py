"""Drives `relc lsp` through python-lsp-jsonrpc, as an editor would."""

import queue
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from pylsp_jsonrpc.endpoint import Endpoint
from pylsp_jsonrpc.exceptions import JsonRpcException
from pylsp_jsonrpc.streams import JsonRpcStreamReader, JsonRpcStreamWriter

PATIENCE = 60

ITEMS = """\
enum Mood(cost: int) { calm(1), angry(2) }

/// Lives in the pond.
kind Frog {
  /// Falls when it is bitten.
  health: int = START
  mood: Mood
  at: vec2
  formula alive = health > 0
}
relation likes(who: Frog, whom: Frog) { weight: int }
event Bitten(who: Frog)
"""

GAME = """\
import "the items.rel"

const START = 10
global score = 0

/// One bite.
transaction bite(f: Frog) {
  print "🐸é"; f.health -= 1
  score += 2
}

transaction snack(frog: Frog) {
  bite(frog)
  bite(frog)
  let left = max(frog.health, 0)
  print "{left}"
}
"""


def position(text, offset):
    lines = text[:offset].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_of(text, at):
    lines = text.split("\n")
    before = lines[at["line"]].encode("utf-16-le")[:2 * at["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[:at["line"]]) + len(before)


def text_in(text, span):
    return text[offset_of(text, span["start"]):offset_of(text, span["end"])]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -offset_of(text, edit["range"]["start"])):
        start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Session(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="rél ")))
        self.folder = folder
        self.texts = {}
        self.game, self.items = self.write("game.rel", GAME), self.write("the items.rel", ITEMS)
        self.start({})

    def start(self, capabilities):
        server = subprocess.Popen(["relc", "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.server = self.enterContext(server)
        self.addCleanup(self.server.kill)
        self.published, self.unmatched = {}, queue.Queue()
        handlers = {"textDocument/publishDiagnostics": lambda report: self.published.update({report["uri"]: report}),
                    "window/logMessage": self.unmatched.put, "client/registerCapability": self.unmatched.put}
        self.client = Endpoint(handlers, JsonRpcStreamWriter(self.server.stdin).write)
        threading.Thread(target=JsonRpcStreamReader(self.server.stdout).listen, args=[self.take], daemon=True).start()
        answer = self.ask("initialize", rootUri=self.folder.as_uri(), capabilities=capabilities)
        self.capabilities = answer["capabilities"]
        self.client.notify("initialized", {})
        self.open(self.game)

    def take(self, message):
        if message.get("id", 0) is None:
            self.unmatched.put(message["error"])
        else:
            self.client.consume(message)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        self.texts[(self.folder / name).as_uri()] = text
        return (self.folder / name).as_uri()

    def ask(self, method, **params):
        return self.client.request(method, params).result(PATIENCE)

    def open(self, uri):
        document = {"uri": uri, "languageId": "rel", "version": 1, "text": self.texts[uri]}
        self.client.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, uri, old, new):
        text = self.texts[uri]
        start = text.index(old)
        change = {"range": {"start": position(text, start), "end": position(text, start + len(old))}, "text": new}
        self.texts[uri] = text.replace(old, new, 1)
        document = {"uri": uri, "version": 2}
        self.client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def at(self, method, uri, marked, **params):
        """Asks about the position of the `|` in `marked`."""
        offset = self.texts[uri].index(marked.replace("|", "")) + marked.index("|")
        at = position(self.texts[uri], offset)
        return self.ask(f"textDocument/{method}", textDocument={"uri": uri}, position=at, **params)

    def hover(self, marked):
        return self.at("hover", self.game, marked)["contents"]["value"]

    def diagnostics(self, uri):
        self.ask("workspace/symbol", query="")
        return self.published[uri]["diagnostics"]

    def shown(self, location):
        uri, span = location["uri"], location["range"]
        return uri, span["start"]["line"], text_in(self.texts[uri], span)

    def completions(self, marked):
        line = marked.replace("|", "") + "\n"
        self.change(self.game, '  print "{left}"\n', line + '  print "{left}"\n')
        labels = {item["label"] for item in self.at("completion", self.game, marked + '\n  print "{left}"')}
        self.change(self.game, line + '  print "{left}"\n', '  print "{left}"\n')
        return labels

    def test_diagnostics_follow_typing(self):
        self.assertEqual(self.diagnostics(self.game), [])
        self.change(self.game, "f.health -=", "f.helth -=")
        [error] = self.diagnostics(self.game)
        self.assertEqual(self.published[self.game]["version"], 2)
        self.assertEqual(error["range"]["start"], {"line": 7, "character": 17})
        self.assertEqual((error["severity"], text_in(self.texts[self.game], error["range"])), (1, "helth"))
        [fix] = self.ask("textDocument/codeAction", textDocument={"uri": self.game}, range=error["range"], context={})
        self.assertEqual(edited(self.texts[self.game], fix["edit"]["changes"][self.game]), GAME)
        self.change(self.game, "helth", "health")
        self.assertEqual(self.diagnostics(self.game), [])

    def test_an_imported_file_is_checked_as_part_of_its_program(self):
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.game}})
        self.open(self.items)
        self.assertEqual(self.diagnostics(self.items), [])
        self.change(self.items, "health: int", "life: int")
        self.assertEqual(len(self.diagnostics(self.game)), 2)
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.items}})
        self.assertEqual(self.diagnostics(self.game), [])

    def test_a_bad_cell_is_shown_in_its_table(self):
        table = self.write("cards.csv", "name,cost\nImp,1\nOgre,many\n")
        self.open(self.write("cards.rel", 'enum Card(name: text, cost: int) from "cards.csv"\n'))
        [error] = self.diagnostics(table)
        self.assertEqual(self.shown({"uri": table, "range": error["range"]}), (table, 2, "many"))

    def test_hover(self):
        self.assertEqual(self.hover("f.h|ealth"), "```rel\nFrog.health: int\n```\n\nFalls when it is bitten.")
        self.assertIn("kind Frog { health: int, mood: Mood, at: [float; 2] }\n```\n\nLives in", self.hover("f: |Frog"))
        self.assertIn("const START: int = 10", self.hover("START|"))
        self.assertIn("left: int", self.hover("{le|ft}"))
        self.assertIn("The greatest", self.hover("m|ax"))
        self.assertIn("transaction bite(f: Frog)\n```\n\nOne bite.", self.hover("b|ite(frog)"))
        self.assertIsNone(self.at("hover", self.game, "glo|bal"))

    def test_hover_shows_fused_updates(self):
        self.change(self.game, 'print "🐸é"; ', "")
        updates = "Fused updates:\n```rel\nfrog.health = frog.health - 2\nscore = score + 4\n```"
        self.assertIn(updates, self.hover("sna|ck"))

    def test_definition_and_references_cross_imports(self):
        self.assertEqual(self.shown(self.at("definition", self.game, "f.|health")), (self.items, 5, "health"))
        self.assertEqual(self.at("definition", self.game, "the |items")["uri"], self.items)
        uses = [(self.game, 7, "health"), (self.game, 14, "health"), (self.items, 8, "health")]
        found = self.at("references", self.items, "|health: int", context={"includeDeclaration": False})
        self.assertEqual([self.shown(location) for location in found], uses)
        self.assertEqual(len(self.at("references", self.game, "f.|health", context={"includeDeclaration": True})), 4)
        self.assertEqual(len(self.at("documentHighlight", self.game, "snack(|frog")), 4)

    def test_rename_reaches_every_program_that_shares_the_name(self):
        other = self.write("other.rel", 'import "the items.rel"\nconst START = 1\nfn hp(f: Frog) = f.health\n')
        self.assertEqual(text_in(GAME, self.at("prepareRename", self.game, "f.he|alth")), "health")
        changes = self.at("rename", self.game, "f.he|alth", newName="life")["changes"]
        self.assertEqual(set(changes), {self.game, self.items, other})
        for uri, edits in changes.items():
            self.assertEqual(edited(self.texts[uri], edits), self.texts[uri].replace("health", "life"))

    def test_rename_refuses_what_would_change_the_meaning(self):
        for marked, name in [("|score", "START"), ("|score", "f"), ("|score", "if"), ("|score", "a b"), ("|max", "m"),
                             ("|bite(f", "max")]:
            with self.subTest(name), self.assertRaises(JsonRpcException) as refusal:
                self.at("rename", self.game, marked, newName=name)
            self.assertEqual(refusal.exception.code, -32803)

    def test_completion_in_unfinished_lines(self):
        fields = {"id", "health", "mood", "at", "alive"}
        for line in ["frog.|", "if frog.he|", "score = max(1, frog.|", 'print "é {frog.|}"', 'print "{frog.|',
                     "let n = sum(g.| for g in Frog)", "likes(frog, frog).whom.|", "for g in Frog where g.|"]:
            self.assertEqual(self.completions(line), fields, line)
        self.assertEqual(self.completions("frog.mood = Mood.|"), {"calm", "angry"})
        self.assertEqual(self.completions("score = frog.mood.|"), {"cost"})
        self.assertEqual(self.completions("frog.at.|"), {"x", "y", "shuffle"})
        self.assertEqual(self.completions("spawn |"), {"Frog"})
        self.assertEqual(self.completions("link |"), {"likes"})
        self.assertEqual(self.completions("emit B|"), {"Bitten"})
        self.assertEqual(self.completions("if can |"), {"bite", "snack"})
        self.assertIn("mood:", self.completions("spawn Frog(|"))
        self.assertEqual(self.completions("// frog.|"), set())
        self.assertEqual(self.completions('print "frog.|"'), set())
        for line in ["score += |", "for i in 0..|"]:
            names = self.completions(line)
            self.assertLessEqual({"frog", "left", "score", "Frog", "bite", "clamp", "not"}, names)
            self.assertFalse({"f", "health", "calm"} & names)
        self.assertIn("transaction", [item["label"] for item in self.at("completion", self.game, "10\n|global")])

    def test_records(self):
        records = "record Stats {\n  /// How hard it hits.\n  attack: int = 1\n  reach: fixed\n}\n"
        records += "record Gear { worn: [Stats; 2] }\nglobal gear = Gear([Stats(attack: 2); 2])\n"
        self.change(self.game, "global score", records + "formula power = gear.worn[0].attack\nglobal score")
        self.assertEqual(self.diagnostics(self.game), [])
        self.assertIn("record Stats { attack: int, reach: fixed }", self.hover("[St|ats(attack"))
        self.assertEqual(self.hover("].att|ack"), "```rel\nStats.attack: int\n```\n\nHow hard it hits.")
        declared = self.at("definition", self.game, "].att|ack")
        text = self.texts[self.game]
        self.assertEqual(declared["range"]["start"], position(text, text.index("attack")))
        self.assertEqual(len(self.at("references", self.game, "record St|ats", context={})), 3)
        for marked, old in [("(att|ack", "attack"), ("[St|ats;", "Stats")]:
            edits = self.at("rename", self.game, marked, newName="Other")["changes"][self.game]
            self.assertEqual(edited(self.texts[self.game], edits), self.texts[self.game].replace(old, "Other"))
        with self.assertRaises(JsonRpcException):
            self.at("rename", self.game, "(att|ack", newName="reach")
        stats = self.ask("textDocument/documentSymbol", textDocument={"uri": self.game})[1]
        self.assertEqual([stats["name"], *(child["name"] for child in stats["children"])], ["Stats", "attack", "reach"])
        self.assertEqual(self.completions("gear.|"), {"worn"})
        for line in ["gear.worn[1].|", "score = Stats(3).a|", "for s in gear.worn where s.|"]:
            self.assertEqual(self.completions(line), {"attack", "reach"}, line)
        self.assertLessEqual({"attack:", "reach:"}, self.completions("let s = Stats(|"))
        self.assertEqual(self.completions("score = Stats.|"), set())

    def test_a_file_that_does_not_parse_still_answers(self):
        self.change(self.game, "score += 2\n}", "score += f.health * * 2\n")
        self.assertEqual(len(self.diagnostics(self.game)), 2)
        self.assertIn("global score: int", self.hover("sco|re += f"))
        self.assertEqual(self.shown(self.at("definition", self.game, "f.heal|th *")), (self.items, 5, "health"))
        symbols = self.ask("textDocument/documentSymbol", textDocument={"uri": self.game})
        self.assertEqual([symbol["name"] for symbol in symbols], ["START", "score", "bite", "snack"])
        self.assertEqual(self.ask("textDocument/formatting", textDocument={"uri": self.game}, options={}), [])

    def test_symbols(self):
        frog = self.ask("textDocument/documentSymbol", textDocument={"uri": self.items})[1]
        self.assertEqual([child["name"] for child in frog["children"]], ["health", "mood", "at", "alive"])
        self.assertEqual([symbol["name"] for symbol in self.ask("workspace/symbol", query="bt")], ["bite", "Bitten"])

    def test_formatting_a_document_that_has_no_file(self):
        self.texts["untitled:1"] = 'init{print"🐸"  }'
        self.open("untitled:1")
        edits = self.ask("textDocument/formatting", textDocument={"uri": "untitled:1"}, options={})
        self.assertEqual(edited(self.texts["untitled:1"], edits), 'init { print "🐸" }\n')

    def formatted(self, uri):
        return edited(self.texts[uri], self.ask("textDocument/formatting", textDocument={"uri": uri}, options={}))

    def test_a_byte_order_mark_counts_as_a_character(self):
        uri = self.write("gold.rel", "global gold=12\n")
        self.open(uri)
        self.change(uri, "12", "\ufeff12")
        self.change(uri, "\ufeff", "")
        self.assertEqual(self.formatted(uri), "global gold = 12\n")
        self.change(uri, "global", "\ufeffglobal")
        self.assertEqual(self.diagnostics(uri), [])
        self.change(uri, "12", "silver")
        self.assertEqual(text_in(self.texts[uri], self.diagnostics(uri)[0]["range"]), "silver")
        self.assertEqual(self.formatted(uri), "global gold = silver\n")

    def test_a_file_that_is_open_under_two_names(self):
        real, link = self.write("real.rel", "global a=1\n"), (self.folder / "link.rel").as_uri()
        (self.folder / "link.rel").symlink_to("real.rel")
        self.texts[link] = self.texts[real]
        self.open(real)
        self.open(link)
        self.change(link, "1", "nothing")
        self.assertEqual([len(self.diagnostics(uri)) for uri in (real, link)], [0, 1])
        self.assertEqual([self.formatted(real), self.formatted(link)], ["global a = 1\n", "global a = nothing\n"])
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": link}})
        self.change(real, "1", "2")
        self.assertEqual((self.formatted(real), self.diagnostics(link)), ("global a = 2\n", []))

    def test_every_spelling_of_a_file_uri(self):
        for start in ["file:/", "FILE:///", "file://localhost/"]:
            uri = self.game.replace("file:///", start)
            self.texts[uri] = GAME
            self.open(uri)
            self.assertEqual(self.diagnostics(uri), [], start)

    def test_it_offers_what_the_client_understands(self):
        self.assertEqual([self.capabilities["renameProvider"], self.capabilities["codeActionProvider"]], [True, False])
        self.diagnostics(self.game)
        self.assertTrue(self.unmatched.empty())
        literals = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
        self.start({"textDocument": {"rename": {"prepareSupport": True}, "codeAction": literals},
                    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
        self.assertEqual(self.capabilities["renameProvider"], {"prepareProvider": True})
        self.assertEqual(self.capabilities["codeActionProvider"], {"codeActionKinds": ["quickfix"]})
        [watch] = self.unmatched.get(timeout=PATIENCE)["registrations"]
        self.assertEqual(watch["method"], "workspace/didChangeWatchedFiles")
        self.write("the items.rel", ITEMS.replace("health", "helth"))
        self.client.notify(watch["method"], {"changes": [{"uri": self.items, "type": 2}]})
        about = {"textDocument": {"uri": self.game}, "range": self.diagnostics(self.game)[0]["range"]}
        self.assertEqual(len(self.ask("textDocument/codeAction", **about, context={"only": ["quickfix"]})), 1)
        self.assertEqual(self.ask("textDocument/codeAction", **about, context={"only": ["refactor"]}), [])

    def test_malformed_messages_are_answered_and_the_session_goes_on(self):
        def framed(body):
            return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

        for message, code in [(framed(b'{"id": 1, '), -32700), (framed(b"[" * 100_000), -32700), (framed(b""), -32700),
                              (framed(b"[]"), -32600), (b"Content-Length: -1\r\n\r\n{}", -32700)]:
            self.server.stdin.write(message)
            self.server.stdin.flush()
            self.assertEqual(self.unmatched.get(timeout=PATIENCE)["code"], code)
        self.client.notify("textDocument/didOpen", {"textDocument": {"uri": 3, "text": ""}})
        self.assertEqual(self.unmatched.get(timeout=PATIENCE)["message"], "`uri` must be a string")
        for method, code in [("textDocument/hover", -32602), ("textDocument/nothing", -32601)]:
            with self.assertRaises(JsonRpcException) as error:
                self.ask(method, textDocument={"uri": self.game})
            self.assertEqual(error.exception.code, code)
        far = {"line": 10**9, "character": 10**9}
        self.assertIsNone(self.ask("textDocument/hover", textDocument={"uri": self.game}, position=far))
        self.assertIn("score", self.hover("|score"))

    def test_exit_status_says_whether_it_was_shut_down(self):
        self.assertTrue(self.capabilities["hoverProvider"])
        self.assertIsNone(self.ask("shutdown"))
        self.client.notify("exit")
        self.assertEqual(self.server.wait(PATIENCE), 0)
        self.assertEqual(subprocess.run(["relc", "lsp", "--stdio"], input=b"").returncode, 1)


if __name__ == "__main__":
    unittest.main()
