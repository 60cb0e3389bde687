#nullable enable
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>Reads a profile whenever its file changes.</summary>
    public sealed unsafe class Watcher : Handle
    {
        /// <summary>The file need not exist yet.</summary>
        public Watcher(string path)
        {
            using var arena = new Arena();
            LagfairWatcher* made;
            Native.lagfair_watcher_new(arena.Text(path), &made).Check();
            Pointer = made;
        }

        /// <summary>Hands a changed profile to the player. Returns a faulty file's error, once.</summary>
        public string? Apply(Player player) =>
            Native.lagfair_watcher_apply(Raw, player.Raw) < 0 ? Boundary.LastError : null;

        internal LagfairWatcher* Raw => (LagfairWatcher*)Pointer;

        private protected override void Free() => Native.lagfair_watcher_free(Raw);
    }

    /// <summary>Takes latency from <c>lagfair probe</c> on this machine. It never blocks.</summary>
    public sealed unsafe class Listener : Handle
    {
        /// <summary>With port 0, listens on the usual one.</summary>
        public Listener(ushort port = 0)
        {
            LagfairListener* made;
            Native.lagfair_listener_new(port, &made).Check();
            Pointer = made;
        }

        /// <summary>For one player: takes the waiting readings, and updates them.</summary>
        public void Feed(double now, Player player) =>
            Native.lagfair_listener_feed(Raw, now, player.Raw).Check();

        /// <summary>For several players: takes the waiting readings, and counts them.</summary>
        public int Poll(double now)
        {
            nuint result;
            Native.lagfair_listener_poll(Raw, now, &result).Check();
            return (int)result;
        }

        /// <summary>The host's number for the client of one of those readings.</summary>
        public uint Client(int index)
        {
            uint result;
            Native.lagfair_listener_client(Raw, (nuint)index, &result).Check();
            return result;
        }

        /// <summary>Gives a player the readings that are their client's.</summary>
        public void Apply(double now, uint client, Player player) =>
            Native.lagfair_listener_apply(Raw, now, client, player.Raw).Check();

        internal LagfairListener* Raw => (LagfairListener*)Pointer;

        private protected override void Free() => Native.lagfair_listener_free(Raw);
    }
}
