    public enum ChangeKind { Erased, Spawned, Written, GlobalWritten }

    /// <summary>One thing that has changed since a mark.</summary>
    public struct Change
    {
        public ChangeKind What;
        /// <summary>None for a global.</summary>
        public Kind Kind;
        public AnyObject Object;
        /// <summary>The field or global that was written, counted from 0 as declared; else -1.</summary>
        public int Field;
        /// <summary>Of a global: the run of its words that was written.</summary>
        public int First, Count;
    }

    public abstract partial class WorldBase
    {
        /// <summary>Marks the present. A load or a copy to this world forgets every mark.</summary>
        public long Mark()
        {
            long mark;
            Check(Native.mark(Handle, out mark));
            return mark;
        }

        /// <summary>The mark stays. The later ones still serve Changes, but cannot be gone back to.</summary>
        public void GoBack(long mark)
        {
            Version++;
            Check(Native.go_back(Handle, mark));
        }

        public void ForgetMarks(long before) { Native.forget_marks(Handle, before); }

        /// <summary>What was erased, spawned and written, in that order.</summary>
        public void Changes(long since, List<Change> into)
        {
            const int changeBytes = 32;
            IntPtr at, count;
            Check(Native.changes(Handle, since, out at, out count));
            into.Clear();
            for (; into.Count < (int)count; at += changeBytes)
            {
                into.Add(new Change
                {
                    What = (ChangeKind)Marshal.ReadInt32(at),
                    Kind = (Kind)Marshal.ReadInt32(at, 4),
                    Field = Marshal.ReadInt32(at, 8),
                    First = Marshal.ReadInt32(at, 12),
                    Count = Marshal.ReadInt32(at, 16),
                    Object = new AnyObject(Marshal.ReadInt64(at, 24))
                });
            }
        }

        /// <summary>
        /// Writes the change since a mark, of one seat's view or of the whole world, and returns its size. Since 0, it is
        /// all there is. The buffer is replaced if it is null or too small.
        /// </summary>
        public int Delta(long since, ref byte[] buffer, int seat = -1)
        {
            IntPtr bytes, size;
            Check(Native.delta(Handle, since, seat, out bytes, out size));
            if (buffer == null || buffer.Length < (int)size) buffer = new byte[2 * (int)size];
            Marshal.Copy(bytes, buffer, 0, (int)size);
            return (int)size;
        }

        /// <summary>It is refused if it is damaged, or if this world is not as the other was at the mark.</summary>
        public Status ApplyDelta(byte[] delta, int size)
        {
            if ((uint)size > (uint)delta.Length) throw new ArgumentOutOfRangeException(nameof(size));
            Version++;
            return Native.apply_delta(Handle, delta, (IntPtr)size);
        }
    }
