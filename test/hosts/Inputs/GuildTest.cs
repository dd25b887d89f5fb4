// The class of guild.rel, as a C# programmer uses it.
using System;
using System.Collections.Generic;
using System.Threading;
using Guild;
using Guild.Rel;

static class GuildTest
{
    static readonly Stats Strong = new Stats { Attack = 3, Reach = 1.25m, Runes = new[] { Class.Rogue, Class.Mage } };

    static void Expect(bool holds, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception("failed at line " + line);
    }

    static void Throws<T>(Action action, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0) where T : Exception
    {
        try { action(); } catch (T) { return; }
        Expect(false, line);
    }

    static void Values(World world, Hero hero)
    {
        var output = new Output();
        var joined = new Joined();
        Expect(world.Next(ref output) && world.TryRead(output, ref joined) && joined.Who == hero && joined.Stats.Reach == 1.25m);
        Expect(world.Next(ref output) && output.IsPrinted && world.TextOf(output) == "welcome, the wise" && !world.Next(ref output));
        Expect(world.DoOrder(hero, new List<Order> { Order.Go(new long[] { 1, -2 }, true), Order.Hit(hero) }) == Status.Ok);
        List<Order> orders = world.GetHeroOrders(hero);
        Expect(orders.Count == 2 && orders[0].AsGo.To[1] == -2 && orders[1].Which == Order.Case.Hit && orders[1].AsHit.Whom == hero);
        Expect(world.DoInvest(Big.Parse("1e200")) == Status.Ok && world.GetGold().ToString().EndsWith("e500"));
        Expect(Big.Parse("1e300").ToDouble() == 1e300 && world.GetDiscounted(0.1m) == 0.075m);
        Expect(world.GetMost() == 3 && world.GetMotto_() == "all for \u00F6ne" && world.GetClassPower(Class.Rogue) == 2);
        Expect(world.DoLike(hero, hero, 4) == Status.Ok && world.GetLikesWeight(world.FindLikes(hero, hero)) == 4);
        var facts = new List<Likes>();
        world.MatchLikes(null, hero, facts);
        Expect(facts.Count == 1 && world.KindOf(facts[0]) == Kind.Likes);
    }

    static void Failures(World world, Hero hero)
    {
        ulong before = world.Hash;
        Expect(world.DoHurt(hero, 51) == Status.Fault && world.ErrorCode == Code.OutOfRange && world.Error.File == "guild.rel");
        Expect(world.RepeatJoin(Class.Mage, Strong, 5) == Status.Refused && world.Error.Message == "the guild is full");
        Expect(world.DoJoin((Class)9, Strong) == Status.Refused && world.CheckJoin(Class.Mage, Strong) == Status.Ok);
        Throws<ArgumentException>(() => world.DoWalk(hero, new float[3]));
        Throws<Failure>(() => world.GetHeroHitPoints(new Hero(99)));
        Throws<Failure>(() => world.Load(new byte[] { 1, 2 }));
        Column points = world.ColumnHeroHitPoints();
        Expect(points[0] == 50 && points.Id(0) == hero.Id && world.CheckCrowd() == Status.Ok);
        Throws<InvalidOperationException>(() => points.Id(0));

        bool isOver = false;
        var other = new Thread(() => { for (; !Volatile.Read(ref isOver); Thread.Sleep(10)) world.Interrupt(); });
        other.Start();
        Expect(world.DoSpin() == Status.Fault && world.ErrorCode == Code.Interrupted);
        Volatile.Write(ref isOver, true);
        other.Join();
        Expect(world.Hash == before);
    }

    static void FramesAllocateNothing(World world, Hero hero)
    {
        var client = new World();
        client.Load(world.Save());
        var heroes = new List<Hero>();
        var changes = new List<Change>();
        var step = new[] { 0.5f, 1f };
        var moves = new MoveList();
        var stats = new Stats();
        byte[] delta = null;
        long allocated = 0;
        for (int frame = 0; frame < 100; frame++)
        {
            if (frame == 10) allocated = GC.GetAllocatedBytesForCurrentThread();
            long mark = world.Mark();
            world.ForgetMarks(mark);
            Expect(world.DoWalk(hero, step) == Status.Ok && world.DoPaint(1, 2) == Status.Ok && world.DoHurt(hero, 99) == Status.Fault);
            world.ListHero(heroes);
            world.Moves(moves);
            world.GetHeroStats(heroes[0], ref stats);
            world.Changes(mark, changes);
            Expect(changes[0].What == ChangeKind.Written && changes[0].Object == hero && changes[0].Kind == Kind.Hero);
            Expect(world.ColumnHeroPos(1).Float(0) == frame + 1 && world.ColumnTiles()[81] == frame + 1 && stats.Attack == 3);
            int size = world.Delta(mark, ref delta);
            Expect(client.ApplyDelta(delta, size) == Status.Ok && client.Hash == world.Hash);
        }
        Expect(GC.GetAllocatedBytesForCurrentThread() == allocated);
    }

    static void Main()
    {
        var world = new World(seed: 1);
        Hero hero;
        Expect(world.DoJoin(Class.Mage, Strong, out hero) == Status.Ok);
        Values(world, hero);
        Failures(world, hero);
        FramesAllocateNothing(world, hero);
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.DoCrowd());
        Console.WriteLine("all pass");
    }
}
