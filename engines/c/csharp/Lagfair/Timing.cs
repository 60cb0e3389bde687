#nullable enable
using System.Numerics;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>Coyote time and input buffering, for an action that is possible only at times.</summary>
    public sealed unsafe class Grace : Handle
    {
        /// <summary>No chance yet, and no press.</summary>
        public Grace()
        {
            LagfairGrace* made;
            Native.lagfair_grace_new(&made).Check();
            Pointer = made;
        }

        /// <summary>Call it every frame. True means that a buffered press takes effect.</summary>
        public bool SetPossible(double now, bool possible, double bufferMs)
        {
            bool result;
            Native.lagfair_grace_set_possible(Raw, now, possible, bufferMs, &result).Check();
            return result;
        }

        /// <summary>The player presses. True means that the action happens.</summary>
        public bool Press(double now, double coyoteMs)
        {
            bool result;
            Native.lagfair_grace_press(Raw, now, coyoteMs, &result).Check();
            return result;
        }

        internal LagfairGrace* Raw => (LagfairGrace*)Pointer;

        private protected override void Free() => Native.lagfair_grace_free(Raw);
    }

    /// <summary>How far from its moment a press may land.</summary>
    public unsafe struct HitWindow
    {
        /// <summary>Before it.</summary>
        public double EarlyMs;

        /// <summary>After it.</summary>
        public double LateMs;

        /// <summary>-1 is early, 0 a hit and 1 late.</summary>
        public int Judge(double due, double now)
        {
            int result;
            Native.lagfair_window_judge(EarlyMs, LateMs, due, now, &result).Check();
            return result;
        }
    }

    /// <summary>The recent past of a position, in fixed memory.</summary>
    public sealed unsafe class Timeline : Handle
    {
        /// <summary>Remembers at least this far back.</summary>
        public Timeline(double lengthMs)
        {
            LagfairTimeline* made;
            Native.lagfair_timeline_new(lengthMs, &made).Check();
            Pointer = made;
        }

        /// <summary>Adds the position now.</summary>
        public void Record(double now, Vector3 position) =>
            Native.lagfair_timeline_record(Raw, now, position.Raw()).Check();

        /// <summary>The position that long ago, or null before the first.</summary>
        public Vector3? Rewound(double now, double rewindMs)
        {
            Vector3 result;
            return Native.lagfair_timeline_rewound(Raw, now, rewindMs, (LagfairVec3*)&result).Check() ? result : null;
        }

        /// <summary>Forgets the past, as after a respawn.</summary>
        public void Clear() =>
            Native.lagfair_timeline_clear(Raw).Check();

        internal LagfairTimeline* Raw => (LagfairTimeline*)Pointer;

        private protected override void Free() => Native.lagfair_timeline_free(Raw);
    }

    /// <summary>Dead reckoning: says when an object's last report has come to mislead.</summary>
    public sealed unsafe class Reckoning : Handle
    {
        /// <summary>Takes the largest unreported error, and the longest silence.</summary>
        public Reckoning(float threshold, double heartbeatMs)
        {
            LagfairReckoning* made;
            Native.lagfair_reckoning_new(threshold, heartbeatMs, &made).Check();
            Pointer = made;
        }

        /// <summary>Takes the true motion. True means that it must be reported.</summary>
        public bool Update(double now, Vector3 position, Vector3 velocity)
        {
            bool result;
            Native.lagfair_reckoning_update(Raw, now, position.Raw(), velocity.Raw(), &result).Check();
            return result;
        }

        internal LagfairReckoning* Raw => (LagfairReckoning*)Pointer;

        private protected override void Free() => Native.lagfair_reckoning_free(Raw);
    }

    /// <summary>Bucket synchronisation: every input takes effect a constant delay after it was made.</summary>
    public sealed unsafe class Buckets : Handle
    {
        /// <summary>Releases inputs at each multiple of the length.</summary>
        public Buckets(double lengthMs, int capacity)
        {
            LagfairBuckets* made;
            Native.lagfair_buckets_new(lengthMs, (nuint)capacity, &made).Check();
            Pointer = made;
        }

        /// <summary>Holds an input. False means that there was no room.</summary>
        public bool Hold(double madeAt, double delayMs, ulong input) =>
            Native.lagfair_buckets_hold(Raw, madeAt, delayMs, input).Check();

        /// <summary>The next input that is due.</summary>
        public ulong? Pop(double now)
        {
            ulong result;
            return Native.lagfair_buckets_pop(Raw, now, &result).Check() ? result : null;
        }

        internal LagfairBuckets* Raw => (LagfairBuckets*)Pointer;

        private protected override void Free() => Native.lagfair_buckets_free(Raw);
    }
}
