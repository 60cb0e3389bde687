// A terminal game that shows how to use Lagfair's editor, input delay, playtests and bot. Any key swings the bat.
// With --stand-in, the bot plays a playtest in a person's place, at full speed.
using System.Diagnostics;
using Lagfair;

const double FramesPerSecond = 60;
const int PauseBetweenFramesMs = 8;
const string EraseRestOfLine = "\u001b[K";

bool hasStandIn = args.Contains("--stand-in");
using var game = new Game(new GameSettings
{
    Name = "Swing",
    ProfilePath = "lagfair.toml",
    Development = true, // Leave this off in a shipped build.
    TrialCommand = $"dotnet \"{typeof(Batter).Assembly.Location}\"",
});
// A round lasts 30 seconds, and its score is the number of hits.
game.DeclareRounds("hits", timeLimit: 30, lowerIsBetter: false, span: 0);
var batter = new Batter();
// This lets the profile pick the batter's public numbers, such as Reach.
game.Add(batter);

using var bot = new Autopilot(Style.TimePress, hasXKeys: false, hasYKeys: false);
bool isInRealTime = !game.IsRunningTrials() && !hasStandIn;
bool botWasPressing = false;
var clock = Stopwatch.StartNew();
for (long frameNumber = 0; ; frameNumber++)
{
    // When the bot plays, frames run as fast as they can, and time is counted in frames.
    double now = isInRealTime ? clock.Elapsed.TotalSeconds : frameNumber / FramesPerSecond;
    Frame frame = game.BeginFrame(now);
    while (game.TakeMessage() is string message)
    {
        Console.Error.WriteLine($"Lagfair: {message}");
    }
    if (frame.ShouldQuit)
    {
        break;
    }
    if (frame.StartsRound)
    {
        batter.Restart(frame.Seed);
        botWasPressing = false;
    }

    // All input goes through Lagfair's queue, which delays it by the latency that is being tested.
    if (frame.IsPlayedByBot || hasStandIn)
    {
        bot.SeeTarget(batter.BallNumber, batter.Ball, 0, Batter.DrawnRadius);
        bool isPressing = bot.Step(game, Batter.Plate, 0, 0)?.Action ?? false;
        if (isPressing && !botWasPressing)
        {
            game.PushInput(ConsoleKey.Spacebar);
        }
        botWasPressing = isPressing;
    }
    else if (!Console.IsInputRedirected && Console.KeyAvailable)
    {
        game.PushInput(Console.ReadKey(intercept: true).Key);
    }
    while (game.PopInput(out ConsoleKey _))
    {
        batter.Swing();
    }

    batter.Step((float)frame.StepSeconds);
    game.SetScore(batter.Hits);
    game.EndFrame(frame.StepSeconds);

    if (isInRealTime)
    {
        if (!Console.IsOutputRedirected)
        {
            string overlay = game.Overlay().Replace('\n', ' ');
            Console.Write($"\r{batter.Draw()} {overlay}{EraseRestOfLine}");
        }
        Thread.Sleep(PauseBetweenFramesMs);
    }
}
