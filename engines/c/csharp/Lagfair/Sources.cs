#nullable enable
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>Reads a profile whenever its file changes.</summary>
    public sealed unsafe partial class Watcher
    {
        /// <summary>Starts watching a file, which need not exist yet.</summary>
        public Watcher(string path)
        {
            using var arena = new Arena();
            LagfairWatcher* created;
            Native.lagfair_watcher_new(arena.Text(path), &created).Check();
            Pointer = created;
        }

        /// <summary>
        /// Passes the new profile to the player if the file has changed. If the file is invalid, this returns
        /// the error once, and the player keeps the profile that they have. Otherwise it returns null.
        /// </summary>
        public string? Apply(Player player) =>
            Native.lagfair_watcher_apply(Raw, player.Raw) < 0 ? Boundary.LastError : null;
    }

    /// <summary>Takes latency from <c>lagfair probe</c> on this machine. It never blocks.</summary>
    public sealed unsafe partial class Listener
    {
        /// <summary>Starts listening. Port 0 means the probe's default port.</summary>
        public Listener(ushort port = 0)
        {
            LagfairListener* created;
            Native.lagfair_listener_new(port, &created).Check();
            Pointer = created;
        }
    }
}
