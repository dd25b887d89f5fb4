"""The packages of guild.rel, connect4.rel and duel.rel, as a Python programmer uses them."""

import copy
import gc
import pickle
import random
import threading
import unittest
from decimal import Decimal

import connect4
import duel
import guild
import numpy as np
from guild import Class, Hero, Order, Stats

STATS = Stats(attack=3, reach=1.25, runes=[Class.rogue, Class.mage])


class Values(unittest.TestCase):
    def setUp(self):
        self.world = guild.World(seed=1)
        self.hero = self.world.do.join(Class.mage, STATS)

    def test_values_come_back_as_they_went(self):
        orders = [Order.go([1, -2], True), Order.wait(), Order.hit(self.hero)]
        self.world.do.order(self.hero, orders)
        self.world.do.walk(self.hero, np.array([0.5, -2], np.float32))
        self.world.do.invest(Decimal("1e200"))
        self.assertEqual((self.hero.class_, self.hero.stats, self.hero.orders), (Class.mage, STATS, orders))
        self.assertEqual((self.hero.pos, self.hero.friend, self.hero.is_hurt), ([0.5, -2], None, False))
        self.assertAlmostEqual(self.world.get.gold() / Decimal("1e500"), 1)
        self.assertEqual(self.world.get.discounted(0.1), 0.075)
        self.assertEqual(self.world.get.ranks(), [Stats(1, 0, [Class.mage] * 2)] * 2)
        self.assertEqual(self.world.do.found().lambda_, 7)

    def test_constants_members_and_comments(self):
        self.assertEqual(
            (self.world.get.MOST(), self.world.get.MOTTO(), self.world.get.RATES()), (3, "all for öne", [1.5, 2.25])
        )
        self.assertEqual(
            (Class.rogue.power, Class.mage.title, Class.None_.power, Class.value_.value), (2, "the wise", 0, 3)
        )
        self.assertEqual((Hero.__doc__, Hero.hit_points.__doc__), ("Somebody who fights.", "Down to 0."))
        self.assertIn('"join" \\ at once', self.world.get.MOST.__doc__)

    def test_output_and_facts(self):
        self.assertEqual(self.world.output(), [guild.Joined(self.hero, STATS), "welcome, the wise"])
        other = self.world.do.found()
        self.world.do.like(self.hero, other, 4)
        (fact,) = self.world.facts(guild.likes, self.hero, ...)
        self.assertEqual((fact.weight, type(fact.what), self.world.objects(Hero)), (4, guild.World_, [self.hero]))
        self.assertEqual(self.world.facts(guild.likes, ..., self.hero), [])

    def test_failures_raise_and_change_nothing(self):
        self.world.repeat.join(Class.mage, STATS, 2)
        before = self.world.hash()
        with self.assertRaisesRegex(guild.Refused, r"the guild is full \(guild.rel:\d+\)"):
            self.world.do.join(Class.mage, STATS)
        with self.assertRaises(guild.Fault) as caught:
            self.world.do.hurt(self.hero, 51)
        self.assertEqual(caught.exception.code, "out of range")
        self.assertEqual(
            (self.world.can.join(Class.mage, STATS), self.world.can.join(Class.rogue, STATS)), (False, True)
        )
        self.assertRaises(guild.Refused, self.world.load, self.world.save()[:-1])
        self.assertEqual(self.world.hash(), before)
        self.world.do.leave(self.hero)
        self.assertRaises(guild.Fault, lambda: self.hero.hit_points)

    def test_a_wrong_argument_raises(self):
        world, hero = self.world, self.hero
        wrong = [
            None,
            "1",
            1.5,
            2**64,
            -(2**70),
            b"x",
            [1],
            [None] * 2,
            [[]] * 9,
            {},
            object(),
            float("nan"),
            True,
            Stats(None, 0, []),
            world,
        ]
        calls = [
            lambda x: world.do.join(x, STATS), lambda x: world.do.join(Class.mage, x),
            lambda x: world.do.order(hero, x), lambda x: world.do.hurt(hero, x), lambda x: world.do.hurt(x, 1),
            lambda x: world.do.walk(hero, x), world.play, world.load, world.view, world.count, world.go_back,
            world.apply_delta, world.object, lambda x: world.column(Hero, "pos", x), guild.World, guild.Batch,
        ]  # fmt: skip
        before = world.hash()
        for call in calls:
            for value in wrong:
                with self.subTest(call=calls.index(call), value=value):
                    self.assertRaises((TypeError, ValueError, guild.Refused), call, value)
        self.assertRaises(TypeError, world.copy_from, connect4.World())
        self.assertEqual(world.hash(), before)

    def test_copies_and_saves(self):
        twins = [self.world.copy(), copy.deepcopy(self.world), pickle.loads(pickle.dumps(self.world)), guild.World()]
        twins[-1].load(self.world.save_json())
        self.assertEqual({twin.hash() for twin in twins}, {self.world.hash()})
        twins[0].do.paint(1, 1)
        self.assertNotEqual(twins[0].hash(), self.world.hash())

    def test_columns_are_in_place_and_outlive_their_world(self):
        points, tiles = self.world.column(Hero, "hit_points"), self.world.array("tiles")
        self.world.do.hurt(self.hero, 8)
        self.world.do.paint(3, 2)
        self.assertEqual((points.tolist(), points.dtype, tiles.shape, tiles[2, 3]), ([42], np.uint8, (30, 40), 1))
        self.assertEqual(self.world.column(Hero, "stats.runes", 0).tolist(), [Class.rogue])
        self.assertEqual(self.world.array("ranks.attack").tolist(), [1, 1])
        self.assertRaises(ValueError, points.fill, 0)
        self.world.repeat.crowd(300_000)
        ids = self.world.ids(Hero)
        self.world.repeat.crowd(600_000)
        self.assertEqual(self.world.live(Hero).sum(), 900_001)
        del self.world, self.hero
        gc.collect()
        self.assertEqual((ids[-1], tiles.sum()), (300_001, 1))

    def test_marks(self):
        world, client = self.world, self.world.copy()
        mark, before = world.mark(), world.hash()
        world.do.paint(1, 0)
        other = world.do.join(Class.rogue, STATS)
        world.do.hurt(self.hero, 1)
        changes = world.changes(mark)
        self.assertEqual((changes.spawned, changes.written), ([other], [(self.hero, "hit_points")]))
        self.assertTrue(any(name == "tiles" and 1 in run for name, run in changes.globals))
        client.apply_delta(world.delta(mark))
        self.assertEqual(client.hash(), world.hash())
        later = world.mark()
        world.go_back(mark)
        self.assertEqual((world.hash(), world.changes(later).erased), (before, [other]))

    def test_interrupt(self):
        before, is_over = self.world.hash(), threading.Event()

        def keep_interrupting():
            while not is_over.wait(0.01):
                self.world.interrupt()

        threading.Thread(target=keep_interrupting).start()
        with self.assertRaisesRegex(guild.Fault, "interrupted"):
            try:
                self.world.do.spin()
            finally:
                is_over.set()
        self.assertEqual(self.world.hash(), before)


class Players(unittest.TestCase):
    def test_a_bot_takes_a_win(self):
        world = connect4.World()
        for column in (0, 1, 0, 1, 0, 1):
            world.do.drop(column)
        move = world.choose(0, "mcts:300")
        self.assertEqual((str(move), move.arguments, world.mover(move), world.moves(1)), ("drop(0)", (0,), 0, []))
        world.play(move)
        self.assertEqual(
            (world.get.winner(), world.payoff(1), world.view(1)["globals"]["winner"]), (connect4.Disc.red, -1, "red")
        )

    def test_changes_leave_out_the_calls_that_wait(self):
        world = duel.World(1)
        mark = world.mark()
        world.play(world.moves()[-1])
        names = {name for name, _ in world.changes(mark).globals}
        self.assertTrue(names and not any(name.startswith("waiting") for name in names))

    def test_a_client_that_is_fed_a_players_changes_has_that_view_and_no_more(self):
        for game in (duel, connect4):
            for seed in range(10):
                dice, world, client = random.Random(seed), game.World(seed), game.World()
                mark = 0
                while True:
                    client.apply_delta(world.delta(mark, seed % 2))
                    self.assertEqual(client.view(seed % 2), world.view(seed % 2))
                    self.assertIn('"random":"0000000000000000"', client.console(":dump"))
                    mark = world.mark()
                    if not (moves := world.moves()):
                        break
                    world.play(dice.choice(moves))


def random_actions(batch, dice):
    return (batch.masks * (1 + dice.random(batch.masks.shape))).argmax(axis=1)


class Batches(unittest.TestCase):
    def test_a_batch_plays_as_its_worlds_would(self):
        for game in (connect4, duel):
            batch, dice, ended = game.Batch(5, seed=3), np.random.default_rng(0), 0
            for _ in range(150):
                world, actions = batch.world(2), random_actions(batch, dice)
                moves = {move.text: move for move in world.moves(int(batch.players[2]))}
                self.assertEqual({batch.move_text(2, column) for column in np.flatnonzero(batch.masks[2])}, set(moves))
                world.play(moves[batch.move_text(2, actions[2])])
                rewards, done = batch.step(actions)
                self.assertEqual(done[2], not world.moves())
                self.assertEqual(rewards[2].tolist(), [world.payoff(seat) * done[2] for seat in (0, 1)])
                self.assertTrue(done[2] or batch.world(2).hash() == world.hash())
                ended += done.sum()
            self.assertGreater(ended, 3)

    def test_an_observation_is_the_view_flattened(self):
        batch = connect4.Batch(1)
        batch.step([3])
        board, rest = np.split(batch.observations[0], [6 * 7 * 3])
        self.assertEqual(board.reshape(6, 7, 3).argmax(axis=2).tolist(), batch.world(0).get.board())
        self.assertEqual(rest.tolist(), [0, 1] + [1, 0, 0] + [0, 1])

    def test_an_observation_changes_with_the_view_alone(self):
        batch, seen = duel.Batch(400, seed=5), {}
        for index in range(len(batch)):
            seen.setdefault(str(batch.world(index).view(0)), set()).add(batch.observe(index, 0).tobytes())
        self.assertEqual({len(rows) for rows in seen.values()}, {1})
        self.assertEqual(len(set.union(*seen.values())), len(seen))
        self.assertLess(len(seen), len({batch.world(index).hash() for index in range(len(batch))}))

    def test_threads_change_nothing(self):
        ends = []
        for threads in (1, 3):
            batch, dice = duel.Batch(50, seed=1, threads=threads, seat=1, bot="random"), np.random.default_rng(0)
            for _ in range(40):
                batch.step(random_actions(batch, dice))
            ends.append(batch.observations.tobytes())
            self.assertEqual(set(batch.players), {1})
        self.assertEqual(*ends)

    def test_wrong_actions_change_no_world(self):
        batch = connect4.Batch(2)
        before = batch.observations.copy()
        self.assertRaisesRegex(connect4.Refused, "world 1: action 7 is not in its mask", batch.step, [0, 7])
        self.assertRaises(connect4.Refused, batch.step, [0, -1])
        self.assertRaises(ValueError, batch.step, [0])
        self.assertRaises(TypeError, batch.step, [0.0, 1.0])
        self.assertTrue((batch.observations == before).all())

    def test_too_little_padding_is_an_error(self):
        with self.assertRaisesRegex(duel.Fault, "more than the observation has rows for"):
            batch, dice = duel.Batch(4, padding=0), np.random.default_rng(0)
            for _ in range(100):
                batch.step(random_actions(batch, dice))

    def test_the_aec_loop(self):
        env, paid = connect4.env(), {}
        env.reset(seed=1)
        for agent in env.agent_iter():
            seen, paid[agent], is_over, _, _ = env.last()
            env.step(None if is_over else int(seen["action_mask"].argmax()))
        self.assertEqual(paid, {"red": 1, "yellow": -1})


if __name__ == "__main__":
    unittest.main()
