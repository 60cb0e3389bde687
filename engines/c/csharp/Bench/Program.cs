// The mean cost of a frame, as ../../bench/frame.c measures it.
using System.Diagnostics;
using System.Numerics;
using Lagfair;

const int Frames = 36_000;
using var profile = Profile.Parse("version = 1\n[[group]]\nname = 'size'\ncurve.points = [[100, 2]]");

Console.WriteLine("values   scaler (us)   loop (us)");
foreach (int count in new[] { 1_000, 10_000 })
{
    using var player = new Player(profile);
    var world = new Sizes(Enumerable.Repeat(Vector3.One, count).ToArray());
    var bases = (Vector3[])world.Values.Clone();
    using var scaler = new Scaler(player, world);
    for (int key = 0; key < count; key++) scaler.Bind((ulong)key, "size");

    double scaled = Time(player, () => scaler.Sync());
    double looped = Time(player, () =>
    {
        float factor = player.Scale("size", 1f);
        for (int key = 0; key < count; key++) world.Write((ulong)key, bases[key] * factor);
    });
    Console.WriteLine($"{count,6} {scaled,13:F2} {looped,11:F2}");
}

static double Time(Player player, Action write)
{
    var clock = Stopwatch.StartNew();
    for (int frame = 0; frame < Frames; frame++)
    {
        player.Sample(frame / 60.0, frame % 600 < 300 ? 120 : 40);
        player.Update(frame / 60.0);
        write();
    }
    return clock.Elapsed.TotalMicroseconds / Frames;
}

record Sizes(Vector3[] Values) : IWorld
{
    public Vector3? Read(ulong key) => Values[key];

    public Vector3 Write(ulong key, Vector3 value) => Values[key] = value;
}
