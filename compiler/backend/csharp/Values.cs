    /// <summary>How a call ended. Unless it is Ok, the world is as it was.</summary>
    public enum Status { Ok, Refused, Fault }

    /// <summary>Why a call was refused, or how it faulted.</summary>
    public enum Code
    {
        NoError, Required, BadArgument, Ended, Overflow, DivideByZero, OutOfRange, None, Empty, SameSlot, OutOfMemory,
        Interrupted = 12, Runaway, BadSave = 32, WouldLoseData, Misuse
    }

    /// <summary>A refusal or fault. Only what is not a transaction throws one.</summary>
    public sealed class Failure : Exception
    {
        public readonly Code Code;
        /// <summary>Where in the rules, or "" and 0.</summary>
        public readonly string File;
        public readonly int Line;

        internal Failure(IntPtr error) : base(Text.At(Marshal.ReadIntPtr(error, IntPtr.Size)))
        {
            Code = (Code)Marshal.ReadInt32(error);
            File = Text.At(Marshal.ReadIntPtr(error, 2 * IntPtr.Size));
            Line = Marshal.ReadInt32(error, 3 * IntPtr.Size);
        }

        public override string ToString() => Line == 0 ? Message : $"{Message} ({File}:{Line})";
    }

    /// <summary>The rules' <c>fixed</c>: a whole number of millionths.</summary>
    public readonly struct Fixed : IEquatable<Fixed>, IComparable<Fixed>
    {
        public readonly long Millionths;

        Fixed(long millionths) { Millionths = millionths; }

        public static Fixed FromMillionths(long millionths) => new Fixed(millionths);
        public static implicit operator Fixed(int value) => new Fixed(value * 1000000L);
        public static implicit operator Fixed(decimal value) => new Fixed((long)decimal.Round(value * 1000000));
        public static explicit operator Fixed(double value) => new Fixed(checked((long)Math.Round(value * 1e6)));
        public static explicit operator decimal(Fixed value) => value.Millionths / 1000000m;
        public static explicit operator double(Fixed value) => value.Millionths / 1e6;
        public static explicit operator float(Fixed value) => (float)(value.Millionths / 1e6);
        public static bool operator ==(Fixed a, Fixed b) => a.Millionths == b.Millionths;
        public static bool operator !=(Fixed a, Fixed b) => a.Millionths != b.Millionths;
        public static bool operator <(Fixed a, Fixed b) => a.Millionths < b.Millionths;
        public static bool operator >(Fixed a, Fixed b) => a.Millionths > b.Millionths;
        public bool Equals(Fixed other) => this == other;
        public int CompareTo(Fixed other) => Millionths.CompareTo(other.Millionths);
        public override bool Equals(object other) => other is Fixed && this == (Fixed)other;
        public override int GetHashCode() => Millionths.GetHashCode();
        public override string ToString() => ((decimal)this).ToString(CultureInfo.InvariantCulture);
    }

    /// <summary>Value number Index of Outer that are laid out together, leaf by leaf, from word Start.</summary>
    internal readonly struct Part
    {
        readonly long[] words;
        readonly int start, outer, index;

        public Part(long[] words, int start, int outer = 1, int index = 0)
        {
            this.words = words;
            this.start = start;
            this.outer = outer;
            this.index = index;
        }

        public long Word => words[start + index];
        public float Float => new FloatBits { Bits = (uint)Word }.Value;
        public void Set(long word) { words[start + index] = word; }
        public void SetFloat(float value) { Set(new FloatBits { Value = value }.Bits); }
        public Part Element(int length, int at) => new Part(words, start, outer * length, index * length + at);
        public Part Member(int offset) => new Part(words, start + outer * offset, outer, index);

        public static void CheckLength(int length, int least, int most)
        {
            if (length < least || length > most) throw new ArgumentException($"{length} items where the rules take {(least == most ? "" : "at most ")}{most}");
        }
    }

    [StructLayout(LayoutKind.Explicit)]
    internal struct FloatBits
    {
        [FieldOffset(0)] public uint Bits;
        [FieldOffset(0)] public float Value;
    }

    internal static class Text
    {
        public static byte[] Terminated(string text) => Encoding.UTF8.GetBytes(text.IndexOf('\0') < 0 ? text + "\0" : throw new ArgumentException("the text holds a zero character"));

        public static byte[] Bytes(IntPtr address, int size)
        {
            var bytes = new byte[size];
            if (size > 0) Marshal.Copy(address, bytes, 0, size);
            return bytes;
        }

        public static string At(IntPtr address)
        {
            int size = 0;
            while (Marshal.ReadByte(address, size) != 0) size++;
            return Encoding.UTF8.GetString(Bytes(address, size));
        }
    }

    /// <summary>A call of an action, which can be played in any world. It lasts until its list is filled again.</summary>
    public readonly struct Move
    {
        internal readonly long[] Words;
        internal readonly int Start;

        internal Move(long[] words, int start) { Words = words; Start = start; }

        /// <summary>Which action.</summary>
        public Call Action => (Call)Words[Start];
        /// <summary>How many arguments it has.</summary>
        public int Count => (int)Words[Start + 1];
        /// <summary>An argument: a number, a member's position, or an ID.</summary>
        public long this[int index] => (uint)index < (uint)Count ? Words[Start + 2 + index] : throw new IndexOutOfRangeException();
    }

    /// <summary>Keep one and fill it again: once it is large enough, that allocates nothing.</summary>
    public sealed class MoveList
    {
        long[] words = new long[256];
        readonly List<int> starts = new List<int>();

        public int Count => starts.Count;
        public Move this[int index] => new Move(words, starts[index]);

        internal void Fill(IntPtr first, int count)
        {
            starts.Clear();
            for (int move = 0, end = 0; move < count; move++, first += 4 * IntPtr.Size)
            {
                int size = Marshal.ReadInt32(first, 3 * IntPtr.Size);
                if (end + 2 + size > words.Length) Array.Resize(ref words, 2 * (end + 2 + size));
                starts.Add(end);
                words[end] = Marshal.ReadInt32(first);
                words[end + 1] = size;
                if (size > 0) Marshal.Copy(Marshal.ReadIntPtr(first, 2 * IntPtr.Size), words, end + 2, size);
                end += 2 + size;
            }
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeColumn
    {
        public IntPtr Data;
        public int Element;
        public IntPtr Stride, Count, Live, Ids;
    }

    /// <summary>One scalar of every row, in place. Reading it after the world has changed throws.</summary>
    public readonly struct Column
    {
        readonly WorldBase world;
        readonly long version;
        readonly NativeColumn column;

        internal Column(WorldBase world, NativeColumn column)
        {
            this.world = world;
            this.column = column;
            version = world.Version;
        }

        public int Count => (int)column.Count;
        /// <summary>For code that reads the memory itself. Row i is at Data + i * Stride.</summary>
        public IntPtr Data => column.Data;
        public int Stride => (int)column.Stride;

        /// <summary>Whether the row holds an object. Every element of a global does.</summary>
        public bool IsLive(int row) => column.Live == IntPtr.Zero || Marshal.ReadByte(At(column.Live, row, 1)) != 0;
        public long Id(int row) => column.Ids == IntPtr.Zero ? 0 : Marshal.ReadInt64(At(column.Ids, row, 8));
        public float Float(int row) => new FloatBits { Bits = (uint)this[row] }.Value;
        public Fixed Fixed(int row) => Rel.Fixed.FromMillionths(this[row]);

        /// <summary>An int, 0 or 1, a member's position, or an ID.</summary>
        public long this[int row]
        {
            get
            {
                IntPtr at = At(column.Data, row, Stride);
                switch (column.Element)
                {
                    case 0: return Marshal.ReadByte(at);
                    case 1: return unchecked((sbyte)Marshal.ReadByte(at));
                    case 2: return unchecked((ushort)Marshal.ReadInt16(at));
                    case 3: return Marshal.ReadInt16(at);
                    case 5: return Marshal.ReadInt32(at);
                    case 6: return Marshal.ReadInt64(at);
                    default: return unchecked((uint)Marshal.ReadInt32(at));
                }
            }
        }

        IntPtr At(IntPtr first, int row, long stride)
        {
            if ((uint)row >= (uint)Count) throw new IndexOutOfRangeException();
            if (world.Version != version) throw new InvalidOperationException("the world has changed since the column was taken");
            return new IntPtr(first.ToInt64() + row * stride);
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeOutput
    {
        public int Event;
        public IntPtr Values, Size;
    }

    /// <summary>Goes through the events and printed lines of the last transaction. Start with a new one.</summary>
    public struct Output
    {
        internal IntPtr Cursor;
        internal NativeOutput Item;
        internal long Version;

        public bool IsPrinted => Item.Event < 0;
    }
