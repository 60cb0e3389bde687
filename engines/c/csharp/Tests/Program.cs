// Tests the C# binding. Run it from engines/golden, which has the vectors that every binding must reproduce.
using System.Net;
using System.Net.Sockets;
using System.Numerics;
using System.Runtime.CompilerServices;
using Lagfair;

TheGoldenVectorsAreReproducedWithoutAllocating();
AScalerWritesAndRestoresWhatTheProfilePicks();
TheEditorTunesAPlayerAndGetsItsCatalogue();
Throws<LagfairException>(() => Profile.Parse("version = 1\n[[grup]]"), "line 2");

static void TheGoldenVectorsAreReproducedWithoutAllocating()
{
    // Each row has a time and a sample, both in ms, and then the results that are expected.
    const int firstResultColumn = 2;
    var rows = File.ReadLines("vectors.csv")
        .Skip(1)
        .Select(line => line.Split(',').Select(double.Parse).ToArray())
        .ToList();
    using var profile = Profile.Load("profile.toml");
    using var player = new Player(profile);
    var world = new OneValue();
    using var scaler = new Scaler(player, world);
    scaler.Bind(0, "hitbox");
    var magnetism = new Magnetism { TurnRate = 3 };
    var reticle = new Reticle { Inner = 20, Outer = 60 };
    var steering = new Steering { Clearance = 40, TopSpeed = 200, HorizonMs = 500 };
    Vector2[] threatPositions = { new(50, 10) };
    Vector2[] threatVelocities = { new(-200, 0) };
    Span<double> actual = stackalloc double[8];
    long allocatedBefore = 0;
    foreach (var row in rows)
    {
        double timeMs = row[0];
        double sampleMs = row[1];
        // By now each call has been made once, and the runtime has set it up.
        if (timeMs == 400)
        {
            allocatedBefore = GC.GetAllocatedBytesForCurrentThread();
        }
        player.Update(timeMs / 1000);
        player.Sample(timeMs / 1000, sampleMs);
        scaler.Sync();
        double assist = player.Strength("assist");
        actual[0] = player.LatencyMs ?? -1;
        actual[1] = world.Value.X;
        actual[2] = player.Scale("speed", 8.0);
        actual[3] = player.RewindMs("warp_ms", 90);
        actual[4] = magnetism.Bend(new(10, 0, 0), new(5, 5, 0), 100, assist).Y;
        actual[5] = reticle.Travel(new(4, 0, 0), new(30, 0, 0), new(1, 2, 0), assist, assist).X;
        actual[6] = steering.Push(Vector2.Zero, new(10, 0), threatPositions, threatVelocities, assist).Y;
        actual[7] = Decorators.Default.Future(player, new(1, 0, 0), new(100, 0, 0), assist)?.Position.X ?? 0;
        for (int column = 0; column < actual.Length; column++)
        {
            double expected = row[firstResultColumn + column];
            Check(Math.Abs(actual[column] - expected) <= 1e-6 * Math.Max(1, Math.Abs(expected)));
        }
    }
    Check(GC.GetAllocatedBytesForCurrentThread() == allocatedBefore);
    Check(rows.Count == 360);
}

static void AScalerWritesAndRestoresWhatTheProfilePicks()
{
    using var profile = Profile.Parse("version = 1\n[[group]]\nname = 'a'\ncurve.points = [[100, 2]]\n"
        + "targets = [{ class = 'Enemy', components = ['Hurt*'], axes = 'x' }]");
    var player = new Player(profile);
    player.SetSource(-1, smoothed: true);
    player.Sample(0, 100);
    player.Update(600);
    var world = new OneValue();
    using var scaler = new Scaler(player, world);
    var enemy = new SceneObject("Level/Orc", new("Level")) { Classes = ["Enemy"], Components = ["Mesh", "Hurtbox"] };
    scaler.Bind(enemy, (component, property) => (component, property) == ("Hurtbox", null) ? 0 : null);
    Check(world.Value == new Vector3(20, 10, 10));
    scaler.RestoreAll();
    Check(world.Value == new Vector3(10));
    Throws<InvalidOperationException>(() => scaler.Bind(enemy, (_, _) => throw new InvalidOperationException("ours")), "ours");
    player.Dispose();
    Throws<LagfairException>(() => player.Scale("a", 1.0), "player");
}

static void TheEditorTunesAPlayerAndGetsItsCatalogue()
{
    using var server = new TcpListener(IPAddress.Loopback, 0);
    server.Start();
    using var player = new Player(null);
    using var editor = new Editor("darts", (ushort)((IPEndPoint)server.LocalEndpoint).Port);
    using var link = server.AcceptTcpClient();
    link.ReceiveTimeout = 60_000;
    link.GetStream().Write("""
        {"profile": "version = 1\n[[group]]\nname = 'board'\ncurve.points = [[100, 2]]"}
        {"sample": {"delay_ms": 100, "help_at_ms": 100}}
        "list"

        """u8);
    Check(SpinWait.SpinUntil(() => editor.Poll(0, player), 60_000));
    player.Settle();
    Check(player.Scale("board", 5.0) == 10);
    Check(editor.InputDelayMs() == 100);

    var wall = new SceneObject("Wall");
    editor.AddAttribute("board", 5);
    editor.AddObject(wall, "it is made of tiles");
    editor.AddObject(new("Wall/Board", wall) { Components = ["Rim"] });
    editor.AddProperty("Rim", "width", [2, 3]);
    editor.SendCatalogue();
    var lines = new StreamReader(link.GetStream());
    Check(lines.ReadLine()!.Contains("darts"));
    string catalogue = lines.ReadLine()!;
    Check(new[] { "\"board\"", "made of tiles", "\"parent\":0", "[2.0,3.0]" }.All(catalogue.Contains));
}

static void Check(bool condition, [CallerArgumentExpression(nameof(condition))] string what = "")
{
    if (!condition)
    {
        throw new Exception(what);
    }
}

static void Throws<T>(Action action, string expectedText) where T : Exception
{
    try
    {
        action();
    }
    catch (T error) when (error.Message.Contains(expectedText))
    {
        return;
    }
    throw new Exception($"nothing was thrown about {expectedText}");
}

class OneValue : IWorld
{
    public Vector3 Value = new(10);

    public Vector3? Read(ulong key) => Value;

    public Vector3 Write(ulong key, Vector3 value) => Value = value;
}
