// Measures the mean cost of a frame, as ../../bench/frame.c does. Each baseline looks the factor up
// once and writes every value. It runs the same game or player, with nothing added to it.
using System.Diagnostics;
using System.Numerics;
using Lagfair;

const int Frames = 36_000;
const int Repeats = 5;
using var profile = Profile.Parse("version = 1\n[[group]]\nname = 'size'\ncurve.points = [[100, 2]]");

Console.WriteLine("kind         values   Lagfair (us)   loop (us)");
Report("nothing", 0, () => TimeGame([], _ => { }), () => TimeWorld(0, useScaler: false));
foreach (int count in new[] { 1_000, 10_000 })
{
    var fields = Enumerable.Range(0, count).Select(_ => new WithField()).ToArray();
    Report("fields", count, () => TimeGame(fields, _ => { }), () => TimeGame([], factor =>
    {
        foreach (var item in fields)
        {
            item.Size = item.Base * factor;
        }
    }));

    var properties = Enumerable.Range(0, count).Select(_ => new WithProperty()).ToArray();
    Report("properties", count, () => TimeGame(properties, _ => { }), () => TimeGame([], factor =>
    {
        foreach (var item in properties)
        {
            item.Size = item.Base * factor;
        }
    }));

    Report("IWorld", count, () => TimeWorld(count, useScaler: true), () => TimeWorld(count, useScaler: false));
}

// Prints the fastest of several runs, since that one was disturbed least by other programs.
static void Report(string kind, int count, Func<double> scaled, Func<double> looped)
{
    var runs = Enumerable.Range(0, Repeats).Select(_ => (Scaled: scaled(), Looped: looped())).ToArray();
    Console.WriteLine($"{kind,-12} {count,6} {runs.Min(run => run.Scaled),14:F2} {runs.Min(run => run.Looped),11:F2}");
}

double TimeGame(object[] items, Action<float> writeByHand)
{
    using var game = new Game(new GameSettings { ProbePort = -1 });
    game.SetProfile(profile);
    foreach (object item in items)
    {
        game.Add(item);
    }
    double time = Time(game.Player, now =>
    {
        Frame frame = game.BeginFrame(now);
        if (items.Length == 0)
        {
            writeByHand(game.Scale("size", 1f));
        }
        game.EndFrame(frame.StepSeconds);
    });
    game.SetEnabled(false);
    return time;
}

double TimeWorld(int count, bool useScaler)
{
    using var player = new Player(profile);
    var world = new Sizes(Enumerable.Repeat(Vector3.One, count).ToArray());
    var bases = (Vector3[])world.Values.Clone();
    using var scaler = new Scaler(player, world);
    for (int key = 0; useScaler && key < count; key++)
    {
        scaler.Bind((ulong)key, "size");
    }
    return Time(player, now =>
    {
        player.Update(now);
        if (useScaler)
        {
            scaler.Sync();
            return;
        }
        float factor = player.Scale("size", 1f);
        for (int key = 0; key < count; key++)
        {
            world.Write((ulong)key, bases[key] * factor);
        }
    });
}

// Returns the mean time of a frame in microseconds, while the latency steps by 80 ms every 5 s.
static double Time(Player player, Action<double> step)
{
    var clock = Stopwatch.StartNew();
    for (int frame = 0; frame < Frames; frame++)
    {
        double now = frame / 60.0;
        double latencyMs = frame % 600 < 300 ? 120 : 40;
        player.Sample(now, latencyMs);
        step(now);
    }
    return clock.Elapsed.TotalMicroseconds / Frames;
}

class WithField
{
    public readonly Vector3 Base = Vector3.One;
    [Scaled("size")] public Vector3 Size = Vector3.One;
}

class WithProperty
{
    public readonly Vector3 Base = Vector3.One;

    [Scaled("size")] public Vector3 Size { get; set; } = Vector3.One;
}

record Sizes(Vector3[] Values) : IWorld
{
    public Vector3? Read(ulong key) => Values[key];

    public Vector3 Write(ulong key, Vector3 value) => Values[key] = value;
}
