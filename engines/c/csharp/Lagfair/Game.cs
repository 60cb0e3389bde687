#nullable enable
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>Scales a game's objects, delays its input, and runs its playtests and a bot's trials.</summary>
    public sealed unsafe partial class Game
    {
        /// <summary>
        /// Starts Lagfair for a game. If the profile cannot be loaded, nothing is thrown: the game runs
        /// unscaled, and <see cref="TakeMessage"/> says why.
        /// </summary>
        public Game(GameSettings settings)
        {
            using var arena = new Arena();
            var raw = settings.ToNative(arena);
            LagfairGame* created;
            Check(Native.lagfair_game_new(&raw, &created));
            Pointer = created;
            LagfairPlayer* player;
            Check(Native.lagfair_game_player(Raw, &player));
            Player = new Player(player);
            Check(Native.lagfair_game_set_callback(Raw, TransferCallback, UserData));
        }

        /// <summary>The local player, for samples, manual levels and techniques. The game updates and frees it.</summary>
        public Player Player { get; }

        /// <summary>Returns an attribute's scaled value, in single precision.</summary>
        public float Scale(string attribute, float baseValue) => (float)Scale(attribute, (double)baseValue);

        /// <summary>
        /// Queues an input event of at most 128 bytes, to be delayed. Every event must be of the same type.
        /// </summary>
        public void PushInput<T>(T input) where T : unmanaged =>
            Check(Native.lagfair_game_push_input(Raw, &input, (nuint)sizeof(T)));

        /// <summary>Takes the next event whose delay has passed. Returns false if there is none.</summary>
        public bool PopInput<T>(out T input) where T : unmanaged
        {
            T result = default;
            bool wasDue = Check(Native.lagfair_game_pop_input(Raw, &result, (nuint)sizeof(T)));
            input = result;
            return wasDue;
        }

        /// <summary>Returns the next line for the game's log, or null if there is none.</summary>
        public string? TakeMessage()
        {
            if (values.Failures.Count > 0)
            {
                return values.Failures.Dequeue();
            }
            byte* message;
            return Check(Native.lagfair_game_take_message(Raw, &message)) ? Boundary.Decode(message) : null;
        }

        /// <summary>
        /// Makes an object and its descendants follow this player's help, in a game with several players. Call
        /// it in every frame. <c>client</c> is the probe's number for the player. Pass null if the game supplies
        /// the player's samples itself.
        /// </summary>
        public void UpdatePlayer(object owner, Player player, uint? client = null) =>
            Check(Native.lagfair_game_update_player(Raw, Find(owner).Id, player.Raw, (long?)client ?? -1));

        internal override void Release()
        {
            Player.Release();
            base.Release();
        }
    }

    /// <summary>A ready-made bot. Positions are on one plane, with y pointing down.</summary>
    public sealed unsafe partial class Autopilot
    {
        /// <summary>Creates a bot. The flags say whether the game has keys to move along each axis.</summary>
        public Autopilot(Style style, bool hasXKeys = true, bool hasYKeys = true)
        {
            LagfairAutopilot* created;
            Check(Native.lagfair_autopilot_new((int)style, hasXKeys, hasYKeys, &created));
            Pointer = created;
        }
    }
}
