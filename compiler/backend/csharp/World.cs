    internal sealed class Handle : SafeHandle
    {
        public Handle(IntPtr world) : base(IntPtr.Zero, true) { SetHandle(world); }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.free(handle);
            return true;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeOptions
    {
        public IntPtr Size;
        public ulong Seed;
        public IntPtr Allocate, Release, User, MemoryCap;
        public int Threads;
        public IntPtr ParallelFor;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeMove
    {
        public int Action;
        public IntPtr Name, Arguments, Size;
    }

    /// <summary>What every game's world can do. It takes one call at a time. A seat is a player's position, from 0.</summary>
    public abstract partial class WorldBase : IDisposable
    {
        const int ErrorBytes = 320;

        internal readonly Handle Handle;
        /// <summary>Room for the arguments and the result of any call.</summary>
        internal readonly long[] Words;
        /// <summary>Goes up whenever columns or output may move, as even a dry run can make them.</summary>
        internal long Version;
        long[] ids = new long[64];

        internal WorldBase(ulong seed, long memoryCap, int threads, ulong rulesHash, int words)
        {
            if (Native.rules_hash() != rulesHash) throw new InvalidOperationException("the library was built from other rules");
            if (memoryCap < 0) throw new ArgumentOutOfRangeException(nameof(memoryCap));
            var options = new NativeOptions { Size = (IntPtr)(7 * IntPtr.Size + 8), Seed = seed, MemoryCap = (IntPtr)memoryCap, Threads = threads };
            IntPtr error = Marshal.AllocHGlobal(ErrorBytes);
            try
            {
                IntPtr world;
                if (Native.create(ref options, out world, error) != Status.Ok) throw new Failure(error);
                Handle = new Handle(world);
            }
            finally
            {
                Marshal.FreeHGlobal(error);
            }
            Words = new long[words];
        }

        /// <summary>Frees the world. Any later call throws.</summary>
        public void Dispose()
        {
            Version++;
            Handle.Dispose();
        }

        /// <summary>Why the last call was refused or faulted. Ask before the next call.</summary>
        public Failure Error => new Failure(Native.error(Handle));
        /// <summary>The same, without allocating.</summary>
        public Code ErrorCode => (Code)Marshal.ReadInt32(Native.error(Handle));
        /// <summary>Equal worlds have equal hashes on every platform.</summary>
        public ulong Hash => Native.hash(Handle);
        /// <summary>In bytes.</summary>
        public long Memory => (long)Native.memory(Handle);
        /// <summary>Whether a question is open, so that only its answers can be played.</summary>
        public bool IsAsking => Native.is_asking(Handle) != 0;
        /// <summary>The seat that must answer, or -1.</summary>
        public int Asked => Native.asked(Handle);

        internal void Check(Status status)
        {
            if (status != Status.Ok) throw Error;
        }

        internal Status Run(int call, int mode, int resultAt)
        {
            return Native.call(Handle, call, mode, ref Words[0], ref Words[resultAt]);
        }

        /// <summary>Snapshot and restore.</summary>
        public void CopyFrom(WorldBase other)
        {
            Version++;
            Check(Native.copy(Handle, other.Handle));
        }

        /// <summary>Changes the draws to come, and nothing else.</summary>
        public void Reseed(ulong seed) { Native.reseed(Handle, seed); }

        public byte[] Save() => Save(0);
        public string SaveJson() => Encoding.UTF8.GetString(Save(1));

        byte[] Save(int format)
        {
            IntPtr bytes, size;
            Check(Native.save(Handle, format, out bytes, out size));
            return Text.Bytes(bytes, (int)size);
        }

        /// <summary>Takes a save of either form. If data would be lost, it throws unless <c>drop</c> is set.</summary>
        public void Load(byte[] save, bool drop = false)
        {
            Version++;
            Check(Native.load(Handle, save, (IntPtr)save.Length, drop ? (byte)1 : (byte)0));
        }

        /// <summary>The console's answer to one line.</summary>
        public string Console(string line)
        {
            IntPtr answer;
            Version++;
            Native.console(Handle, Text.Terminated(line), out answer);
            return Text.At(answer);
        }

        /// <summary>Steps to the next event or printed line; false after the last.</summary>
        public bool Next(ref Output output)
        {
            if (output.Cursor != IntPtr.Zero) CheckCurrent(output);
            output.Version = Version;
            if (Native.next_output(Handle, ref output.Cursor, out output.Item) != 0) return true;
            output = default(Output);
            return false;
        }

        /// <summary>The line that the console shows for it.</summary>
        public string TextOf(Output output)
        {
            CheckCurrent(output);
            return Text.At(Native.output_text(Handle, ref output.Item));
        }

        internal bool TakeEvent(Output output, int index)
        {
            CheckCurrent(output);
            if (output.Item.Event != index) return false;
            Marshal.Copy(output.Item.Values, Words, 0, (int)output.Item.Size);
            return true;
        }

        void CheckCurrent(Output output)
        {
            if (output.Version != Version || output.Cursor == IntPtr.Zero) throw new InvalidOperationException("the output is not that of this world's last transaction");
        }

        /// <summary>Each action call that would be ok: all, or those of one seat and those that are anyone's.</summary>
        public void Moves(MoveList into, int seat = -1)
        {
            IntPtr first, count;
            Version++;
            Check(seat == -1 ? Native.moves(Handle, out first, out count) : Native.seat_moves(Handle, seat, out first, out count));
            into.Fill(first, (int)count);
        }

        public Status Play(Move move)
        {
            Version++;
            Array.Copy(move.Words, move.Start + 2, Words, 0, move.Count);
            return Run((int)move.Action, 0, move.Count);
        }

        /// <summary>Fills the list with the one move that "random", "greedy:NAME" or "mcts:N" picks. False if the seat has none.</summary>
        public bool Choose(int seat, string bot, ulong seed, MoveList into)
        {
            Version++;
            IntPtr move = Marshal.AllocHGlobal(4 * IntPtr.Size);
            try
            {
                Status status = Native.choose(Handle, seat, Text.Terminated(bot), seed, move);
                if (status == Status.Fault) throw Error;
                into.Fill(move, status == Status.Ok ? 1 : 0);
                return status == Status.Ok;
            }
            finally
            {
                Marshal.FreeHGlobal(move);
            }
        }

        /// <summary>The move's words are in memory that the world owns, until the next call.</summary>
        NativeMove Lend(Move move)
        {
            IntPtr words = Native.words(Handle, (IntPtr)(move.Count + 1));
            if (words == IntPtr.Zero) throw Error;
            Marshal.Copy(move.Words, move.Start + 2, words, move.Count);
            return new NativeMove { Action = (int)move.Action, Arguments = words };
        }

        /// <summary>As the console writes it.</summary>
        public string TextOf(Move move)
        {
            NativeMove lent = Lend(move);
            return Text.At(Native.move_text(Handle, ref lent));
        }

        /// <summary>Whose the move would be; -1 for anyone's.</summary>
        public int Mover(Move move)
        {
            int seat;
            NativeMove lent = Lend(move);
            Check(Native.mover(Handle, ref lent, out seat));
            return seat;
        }

        public double Payoff(int seat)
        {
            double payoff;
            Check(Native.seat_payoff(Handle, seat, out payoff));
            return payoff;
        }

        /// <summary>What the player sees of the world, as JSON.</summary>
        public string View(int seat)
        {
            IntPtr json;
            Check(Native.view(Handle, seat, out json));
            return Text.At(json);
        }

        /// <summary>What the player sees of the last transaction's events and printed lines.</summary>
        public string SeenOutput(int seat)
        {
            IntPtr lines;
            Check(Native.seen_output(Handle, seat, out lines));
            return Text.At(lines);
        }

        /// <summary>What the player sees of a move that is about to be made.</summary>
        public string SeenMove(int seat, Move move)
        {
            IntPtr text;
            NativeMove lent = Lend(move);
            Check(Native.seen_move(Handle, seat, ref lent, out text));
            return Text.At(text);
        }

        /// <summary>The kind of a live object, or None.</summary>
        public Kind KindOf(AnyObject of) => (Kind)Native.type_of(Handle, of.Id);

        /// <summary>The IDs of a type, or with <c>given</c> of the facts whose keys are in Words.</summary>
        internal long[] Ids(int type, byte[] given, out int count)
        {
            while (true)
            {
                var room = (IntPtr)ids.Length;
                count = (int)(given == null ? Native.list(Handle, type, ref ids[0], room) : Native.match(Handle, type, ref Words[0], given, ref ids[0], room));
                if (count <= ids.Length) return ids;
                ids = new long[2 * count];
            }
        }

        internal Column ColumnOf(int type, int first, int count, int element)
        {
            NativeColumn column;
            if ((uint)element >= (uint)count) throw new ArgumentOutOfRangeException(nameof(element));
            Check(Native.column(Handle, type, first + element, out column));
            return new Column(this, column);
        }

        internal Column GlobalColumn(int global, int leaf)
        {
            NativeColumn column;
            Check(Native.global_column(Handle, global, leaf, out column));
            return new Column(this, column);
        }
    }

    /// <summary>An object of any kind, by its ID. The default is none.</summary>
    public readonly struct AnyObject : IEquatable<AnyObject>
    {
        public readonly long Id;

        public AnyObject(long id) { Id = id; }

        public bool IsNone => Id == 0;
        public static bool operator ==(AnyObject a, AnyObject b) => a.Id == b.Id;
        public static bool operator !=(AnyObject a, AnyObject b) => a.Id != b.Id;
        public bool Equals(AnyObject other) => Id == other.Id;
        public override bool Equals(object other) => other is AnyObject && Equals((AnyObject)other);
        public override int GetHashCode() => Id.GetHashCode();
        public override string ToString() => IsNone ? "none" : "#" + Id;
    }
