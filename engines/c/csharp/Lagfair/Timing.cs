#nullable enable
using System.Numerics;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>Coyote time and input buffering, for an action that is possible only at times.</summary>
    public sealed unsafe partial class Grace
    {
        /// <summary>
        /// Creates the state for one action, which has not yet been possible and has not been pressed.
        /// </summary>
        public Grace()
        {
            LagfairGrace* created;
            Native.lagfair_grace_new(&created).Check();
            Pointer = created;
        }
    }

    /// <summary>How early or late a press may be and still hit its cue.</summary>
    public unsafe struct HitWindow
    {
        /// <summary>How long before the cue a press still hits, in milliseconds.</summary>
        public double EarlyMs;

        /// <summary>How long after the cue a press still hits, in milliseconds.</summary>
        public double LateMs;

        /// <summary>
        /// Judges a press at <c>now</c> against a cue at <c>due</c>, both in seconds. Returns -1 for early, 0
        /// for a hit and 1 for late.
        /// </summary>
        public int Judge(double due, double now)
        {
            int result;
            Native.lagfair_window_judge(EarlyMs, LateMs, due, now, &result).Check();
            return result;
        }
    }

    /// <summary>The recent history of a position, kept in a fixed amount of memory.</summary>
    public sealed unsafe partial class Timeline
    {
        /// <summary>Creates a timeline that remembers at least the last <c>lengthMs</c> milliseconds.</summary>
        public Timeline(double lengthMs)
        {
            LagfairTimeline* created;
            Native.lagfair_timeline_new(lengthMs, &created).Check();
            Pointer = created;
        }
    }

    /// <summary>Dead reckoning, which says when an object's motion must be reported again.</summary>
    public sealed unsafe partial class Reckoning
    {
        /// <summary>
        /// Creates the state for one object. <c>threshold</c> is the largest error in position that is not
        /// reported, and <c>heartbeatMs</c> is the longest time between reports.
        /// </summary>
        public Reckoning(float threshold, double heartbeatMs)
        {
            LagfairReckoning* created;
            Native.lagfair_reckoning_new(threshold, heartbeatMs, &created).Check();
            Pointer = created;
        }
    }

    /// <summary>Bucket synchronisation: every input takes effect a constant delay after it was made.</summary>
    public sealed unsafe partial class Buckets
    {
        /// <summary>
        /// Creates a queue that releases inputs at each multiple of <c>lengthMs</c>. At most <c>capacity</c>
        /// inputs can wait.
        /// </summary>
        public Buckets(double lengthMs, int capacity)
        {
            LagfairBuckets* created;
            Native.lagfair_buckets_new(lengthMs, (nuint)capacity, &created).Check();
            Pointer = created;
        }

        /// <summary>Holds an input until <c>delayMs</c> after it was made. Returns false if there is no room.</summary>
        public bool Hold(double madeAt, double delayMs, ulong input)
        {
            var status = Native.lagfair_buckets_hold(Raw, madeAt, delayMs, input);
            return status != LagfairStatus.Full && status.Check();
        }
    }
}
