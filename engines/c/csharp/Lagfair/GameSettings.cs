#nullable enable
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>The settings with which a <see cref="Game"/> starts. A setting that is zero or null gets its default.</summary>
    public sealed unsafe class GameSettings
    {
        /// <summary>The game's name.</summary>
        public string? Name { get; set; }

        /// <summary>The path of the profile. In development, it is loaded again whenever it changes.</summary>
        public string? ProfilePath { get; set; }

        /// <summary>Allows the editor, input delay, playtests and trials. Leave it off in a shipped build.</summary>
        public bool Development { get; set; }

        /// <summary>The port of <c>lagfair probe</c>, or -1 to ignore the probe.</summary>
        public int ProbePort { get; set; }

        /// <summary>The port of <c>lagfair edit</c>, or -1 to ignore the editor.</summary>
        public int EditorPort { get; set; }

        /// <summary>A shell command that starts the game for a bot's trials, for the editor's Calibrate button.</summary>
        public string? TrialCommand { get; set; }

        /// <summary>The length of a frame in a bot's trials, in ms. The default is a sixtieth of a second.</summary>
        public double TrialStepMs { get; set; }

        /// <summary>The file to which a playtest adds its rounds. The default is playtest.csv.</summary>
        public string? PlaytestLog { get; set; }

        /// <summary>How many rounds each tester plays. The default is 15.</summary>
        public uint PlaytestRounds { get; set; }

        /// <summary>The highest latency in a playtest, in ms. The default is 150.</summary>
        public double PlaytestTopLatencyMs { get; set; }

        /// <summary>The folder that keeps a shipped game's records. By default there are no files.</summary>
        public string? FieldFolder { get; set; }

        internal LagfairGameSettings ToNative(Arena arena) => new LagfairGameSettings
        {
            name = arena.Text(Name),
            profile_path = arena.Text(ProfilePath),
            development = Development,
            probe_port = ProbePort,
            editor_port = EditorPort,
            trial_command = arena.Text(TrialCommand),
            trial_step_ms = TrialStepMs,
            playtest_log = arena.Text(PlaytestLog),
            playtest_rounds = PlaytestRounds,
            playtest_top_latency_ms = PlaytestTopLatencyMs,
            field_folder = arena.Text(FieldFolder),
        };
    }
}
