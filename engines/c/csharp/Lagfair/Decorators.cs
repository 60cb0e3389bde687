#nullable enable
using System.Numerics;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>An amount of delay.</summary>
    public struct Gauge
    {
        /// <summary>For a label.</summary>
        public double Ms;

        /// <summary>From 0 to 1, for a length or a colour.</summary>
        public float Level;
    }

    /// <summary>A see-through copy of an object at another time.</summary>
    public struct Ghost
    {
        /// <summary>Where to draw it.</summary>
        public Vector3 Position;

        /// <summary>Above 0, and at most 1.</summary>
        public float Opacity;
    }

    /// <summary>Delay made visible. Each result is null while there is nothing to show.</summary>
    public unsafe struct Decorators
    {
        /// <summary>The delay at which a gauge is full.</summary>
        public double FullMs;

        /// <summary>The jitter at which its gauge is full.</summary>
        public double FullJitterMs;

        /// <summary>The share of a round trip that input takes to reach the game.</summary>
        public double UplinkShare;

        /// <summary>Where a future ghost starts to fade.</summary>
        public double FadeFromMs;

        /// <summary>Where it is gone. With 0, it never fades.</summary>
        public double FadeToMs;

        /// <summary>Gauges that fill at 250 ms and 30 ms of jitter, and no fading.</summary>
        public static Decorators Default =>
            new Decorators { FullMs = 250, FullJitterMs = 30, UplinkShare = 0.5 };

        /// <summary>From an input to its showing on screen.</summary>
        public Gauge? RoundTrip(Player player)
        {
            var rule = Raw;
            Gauge result;
            var status = Native.lagfair_gauge_round_trip(&rule, player.Raw, (LagfairGauge*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>How much the round trip varies.</summary>
        public Gauge? Jitter(Player player)
        {
            var rule = Raw;
            Gauge result;
            var status = Native.lagfair_gauge_jitter(&rule, player.Raw, (LagfairGauge*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>One way, from the player to the game.</summary>
        public Gauge? Uplink(Player player)
        {
            var rule = Raw;
            Gauge result;
            var status = Native.lagfair_gauge_uplink(&rule, player.Raw, (LagfairGauge*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>One way, from the game to the player.</summary>
        public Gauge? Downlink(Player player)
        {
            var rule = Raw;
            Gauge result;
            var status = Native.lagfair_gauge_downlink(&rule, player.Raw, (LagfairGauge*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>From one player's acting to another's seeing it.</summary>
        public Gauge? Between(Player actor, Player watcher)
        {
            var rule = Raw;
            Gauge result;
            var status = Native.lagfair_gauge_between(&rule, actor.Raw, watcher.Raw, (LagfairGauge*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>Where an object was in the frame that this player's input now answers.</summary>
        public Ghost? Past(Player player, double now, Timeline timeline, double strength)
        {
            var rule = Raw;
            Ghost result;
            var status = Native.lagfair_ghost_past(&rule, player.Raw, now, timeline.Raw, strength, (LagfairGhost*)&result);
            return status.Check() ? result : null;
        }

        /// <summary>Where an object will be when an input made now takes effect.</summary>
        public Ghost? Future(Player player, Vector3 position, Vector3 velocity, double strength)
        {
            var rule = Raw;
            Ghost result;
            var status = Native.lagfair_ghost_future(&rule, player.Raw, position.Raw(), velocity.Raw(),
                strength, (LagfairGhost*)&result);
            return status.Check() ? result : null;
        }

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
