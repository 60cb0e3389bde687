#nullable enable
using System.Numerics;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>An amount of delay, ready to be drawn.</summary>
    public struct Gauge
    {
        /// <summary>The delay in milliseconds, for a label.</summary>
        public double Ms;

        /// <summary>How full the gauge is, from 0 to 1, for a bar's length or a colour.</summary>
        public float Level;
    }

    /// <summary>A see-through copy of an object at another time.</summary>
    public struct Ghost
    {
        /// <summary>The position at which to draw the ghost.</summary>
        public Vector3 Position;

        /// <summary>The ghost's opacity, which is above 0 and at most 1.</summary>
        public float Opacity;
    }

    /// <summary>
    /// Gauges and ghosts that show players their latency. Each method returns null while there is nothing to
    /// show.
    /// </summary>
    public unsafe struct Decorators
    {
        /// <summary>The latency at which a gauge is full.</summary>
        public double FullMs;

        /// <summary>The jitter at which the jitter gauge is full.</summary>
        public double FullJitterMs;

        /// <summary>The share of a round trip that input takes to reach the game.</summary>
        public double UplinkShare;

        /// <summary>The latency at which a future ghost starts to fade.</summary>
        public double FadeFromMs;

        /// <summary>The latency at which a future ghost has vanished. With 0, it never fades.</summary>
        public double FadeToMs;

        /// <summary>
        /// The usual settings: gauges are full at 250 ms of latency and 30 ms of jitter, and ghosts do not
        /// fade.
        /// </summary>
        public static Decorators Default =>
            new Decorators { FullMs = 250, FullJitterMs = 30, UplinkShare = 0.5 };

        /// <summary>Returns a gauge of the delay from an input to its result on screen.</summary>
        public Gauge? RoundTrip(Player player)
        {
            var settings = Raw;
            Gauge result;
            var status = Native.lagfair_gauge_round_trip(&settings, player.Raw, (LagfairGauge*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>Returns a gauge of how much the latency varies.</summary>
        public Gauge? Jitter(Player player)
        {
            var settings = Raw;
            Gauge result;
            var status = Native.lagfair_gauge_jitter(&settings, player.Raw, (LagfairGauge*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>Returns a gauge of the one-way delay from the player to the game.</summary>
        public Gauge? Uplink(Player player)
        {
            var settings = Raw;
            Gauge result;
            var status = Native.lagfair_gauge_uplink(&settings, player.Raw, (LagfairGauge*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>Returns a gauge of the one-way delay from the game to the player.</summary>
        public Gauge? Downlink(Player player)
        {
            var settings = Raw;
            Gauge result;
            var status = Native.lagfair_gauge_downlink(&settings, player.Raw, (LagfairGauge*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>Returns a gauge of the delay from one player's action to another player's seeing it.</summary>
        public Gauge? Between(Player actor, Player watcher)
        {
            var settings = Raw;
            Gauge result;
            var status = Native.lagfair_gauge_between(&settings, actor.Raw, watcher.Raw, (LagfairGauge*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>
        /// Returns a ghost at the position that an object had in the frame which this player is now reacting
        /// to.
        /// </summary>
        public Ghost? Past(Player player, double now, Timeline timeline, double strength)
        {
            var settings = Raw;
            Ghost result;
            var status = Native.lagfair_ghost_past(&settings, player.Raw, now, timeline.Raw, strength, (LagfairGhost*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>
        /// Returns a ghost at the position that an object will have when an input made now takes effect.
        /// </summary>
        public Ghost? Future(Player player, Vector3 position, Vector3 velocity, double strength)
        {
            var settings = Raw;
            Ghost result;
            var status = Native.lagfair_ghost_future(&settings, player.Raw, position.Raw(), velocity.Raw(),
                strength, (LagfairGhost*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>This struct as the library's own type. The two must have the same fields, in the same order.</summary>
        private LagfairDecorators Raw
        {
            get
            {
                var copy = this;
                return *(LagfairDecorators*)&copy;
            }
        }
    }
}
