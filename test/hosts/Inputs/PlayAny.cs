// As play_any.c.
static class PlayAny
{
    static void Main()
    {
        using (var world = new Game.World(7))
        {
            var moves = new Game.Rel.MoveList();
            for (int step = 0; step < 30; step++)
            {
                world.Moves(moves);
                if (moves.Count > 0 && world.Play(moves[(step * 7 + 3) % moves.Count]) != Game.Rel.Status.Ok) throw world.Error;
                world.Console(":tick");
            }
            System.Console.WriteLine(world.Hash.ToString("x16"));
        }
    }
}
