#nullable enable
using System.Numerics;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>A valid profile, which says how much help a game gives at each latency.</summary>
    public sealed unsafe partial class Profile
    {
        private Profile() { }

        /// <summary>Reads a profile from the text of its file.</summary>
        /// <exception cref="LagfairException">The text is not a valid profile.</exception>
        public static Profile Parse(string toml)
        {
            using var arena = new Arena();
            LagfairProfile* created;
            Native.lagfair_profile_parse(arena.Text(toml), &created).Check();
            return new Profile { Pointer = created };
        }

        /// <summary>Reads a profile from a file.</summary>
        /// <exception cref="LagfairException">The file cannot be read, or is not a valid profile.</exception>
        public static Profile Load(string path)
        {
            using var arena = new Arena();
            LagfairProfile* created;
            Native.lagfair_profile_load(arena.Text(path), &created).Check();
            return new Profile { Pointer = created };
        }
    }

    /// <summary>
    /// One player's latency and help. A parameter named <c>now</c> is a time in seconds. An attribute's name
    /// may be up to 255 bytes long.
    /// </summary>
    public sealed unsafe partial class Player
    {
        /// <summary>Creates a player who follows the profile. With no profile, the player gets no help.</summary>
        public Player(Profile? profile)
        {
            LagfairPlayer* created;
            Native.lagfair_player_new(profile == null ? null : profile.Raw, &created).Check();
            Pointer = created;
        }

        /// <summary>Wraps a game's own player, which the game frees.</summary>
        internal Player(LagfairPlayer* borrowed)
        {
            Pointer = borrowed;
            IsBorrowed = true;
        }

        /// <summary>
        /// The latency in use. It is null before the first sample, and once samples have stopped arriving.
        /// </summary>
        public double? LatencyMs
        {
            get
            {
                double result;
                return Native.lagfair_player_latency(Raw, &result).Check() ? result : null;
            }
        }

        /// <summary>Adds one sample of the player's latency. Returns false if the sample could not be used.</summary>
        public bool Sample(double now, double roundTripMs) =>
            Native.lagfair_player_sample(Raw, now, roundTripMs) == LagfairStatus.Ok;

        /// <summary>Returns an attribute's scaled value, in single precision.</summary>
        public float Scale(string attribute, float baseValue) =>
            (float)Scale(attribute, (double)baseValue);

        /// <summary>
        /// Returns the scaled value of an attribute that is a vector. Each axis is scaled by its own factor.
        /// </summary>
        public Vector3 Scale(string attribute, Vector3 baseValue)
        {
            byte* buffer = stackalloc byte[Boundary.NameBytes];
            Vector3 result;
            Native.lagfair_player_scale_vector(Raw, attribute.Encode(buffer), baseValue.Raw(), (LagfairVec3*)&result).Check();
            return result;
        }

        /// <summary>
        /// Uses this latency in place of the one that was measured. Pass null to go back to the measured one.
        /// </summary>
        public void SetOverride(double? latencyMs) =>
            Native.lagfair_player_set_override(Raw, latencyMs ?? -1).Check();
    }
}
