// Tests the scaling of plain objects, and every kind of callback. The tests run on .NET and on Mono.
using System;
using System.Numerics;
using Lagfair;

internal static class Program
{
    private static int frames;

    private static void Main()
    {
        FieldsAndPropertiesAreScaledByNameOrAttribute();
        SharedAndHiddenValuesAreScaledOnceAndRestored();
        AFrameAllocatesNothing();
        WhatCannotBeScaledIsNamed();
        InputComesBackAfterItsDelay();
        AScalerCallsItsWorld();
        Console.WriteLine($"Lagfair {Library.Version} passed");
    }

    private static void FieldsAndPropertiesAreScaledByNameOrAttribute()
    {
        using var game = StartGame("{ class = 'Enemy', property = 'Reach' }, { object = 'Level/Boss', property = 'Speed' },"
            + "{ class = 'Orc', axes = 'x' }, { class = 'Orc', components = ['Hurtbox'], property = 'Extent' }");
        game.AllowVector<EngineVector>();
        var level = new object();
        var boss = new Orc();
        var grunt = new Orc();
        var hurtbox = new Hurtbox();
        game.Add(level, "Level");
        game.Add(boss, "Boss", level);
        game.Add(grunt, parent: level);
        game.AddComponent(grunt, hurtbox);
        // The collector moves the objects, which must not matter.
        GC.Collect();
        SetLatency(game, 100);

        Check(boss.Reach == 6 && grunt.Reach == 6, "an inherited field, by class");
        Check(boss.Speed == 9 && grunt.Speed == 5, "a property that clamps, by name");
        Check(boss.Size == new Vector2(8, 4), "one axis of a size");
        Check(boss.LivesLeft == 14 && boss.Untouched == 1, "a private field, by its attribute");
        Check(hurtbox.Extent.x == 2 && hurtbox.Extent.z == 6, "an engine's vector, in a component");

        boss.Reach = 10;
        for (int frame = 0; frame < 5; frame++)
        {
            Step(game);
        }
        Check(boss.Reach == 20, "a new base that the game wrote");
        Check(game.Remove(level) && !game.Remove(boss), "a removal takes the children too");
        Check(boss.Reach == 10 && boss.Speed == 5 && grunt.LivesLeft == 7 && hurtbox.Extent.z == 3, "the bases");
        Check(game.TakeMessage() == null, "an empty log");
    }

    private static void SharedAndHiddenValuesAreScaledOnceAndRestored()
    {
        using var game = StartGame("{ class = 'IHittable', property = 'Radius' }");
        var shared = new HiddenFields<int>();
        var owners = new[] { new object(), new object() };
        foreach (var owner in owners)
        {
            game.Add(owner);
            game.AddComponent(owner, shared);
        }
        var own = new HiddenFields<int>();
        var removesItself = new RemovesItself { Game = game };
        game.Add(own);
        game.Add(removesItself);
        SetLatency(game, 20);
        SetLatency(game, 100);
        for (int frame = 0; frame < 10; frame++)
        {
            Step(game);
        }
        Check(shared.Radius == 2, "a shared component");
        Check(own.Radius == 2, "a property, and the field behind it");
        Check(own.InheritedRadius == 2, "an inherited field of the same name");
        Check(own.Limited == 12 && game.TakeMessage()!.Contains("kept its last value"), "a setter that refuses");
        Check(removesItself.Width == 1 && !game.Remove(removesItself), "a setter that removes its object");

        foreach (var item in new[] { own, owners[0], owners[1] })
        {
            game.Remove(item);
        }
        Check(shared.Radius == 1 && own.Radius == 1 && own.Limited == 10, "the bases");
    }

    private static void AFrameAllocatesNothing()
    {
        using var game = StartGame("{ class = 'Orc', property = 'Reach' }, { class = 'Orc', property = 'Speed' }");
        var orcs = new Orc[300];
        for (int index = 0; index < orcs.Length; index++)
        {
            orcs[index] = new Orc();
            game.Add(orcs[index]);
        }
        long allocatedBefore = 0;
        for (int frame = 0; frame < 400; frame++)
        {
            // By now each call has been made once, and the runtime has set it up.
            if (frame == 100)
            {
                allocatedBefore = GC.GetAllocatedBytesForCurrentThread();
            }
            game.Player.SetOverride(frame % 50 < 25 ? 20 : 100);
            game.Player.Settle();
            game.PushInput(frame);
            game.PopInput(out int _);
            game.TakeMessage();
            game.Overlay();
            Step(game);
        }
        Check(GC.GetAllocatedBytesForCurrentThread() == allocatedBefore, "no allocation");
        Check(orcs[0].Reach == 6 && orcs[299].Speed == 9, "the last latency");
    }

    private static void WhatCannotBeScaledIsNamed()
    {
        var game = StartGame("{ class = 'Destroyed', property = 'Width' }");
        Throws(() => game.Add(new ReadOnlyWidth()), "ReadOnlyWidth.Width cannot be scaled, because it is read-only");
        Throws(() => game.Add(new Vector2()), "is a struct");
        Throws(() => game.Add(new Orc(), parent: new Orc()), "has not been added");
        Throws(() => game.AllowVector<Quaternion>(), "two or three floats");
        game.Add(new Destroyed());
        SetLatency(game, 100);
        Check(game.TakeMessage()!.Contains("Destroyed.Width is not scaled, because it threw: gone"), "a getter's failure");

        game.Player.Dispose();
        Check(game.Player.LatencyMs == 100, "the game keeps its player");
        game.Dispose();
        Throws(() => game.Player.Settle(), "player");
    }

    private static void InputComesBackAfterItsDelay()
    {
        using var game = new Game(new GameSettings { Development = true, ProbePort = -1, EditorPort = -1 });
        game.SetInputDelay(100);
        float received = -1;
        for (int frame = 0; frame <= 50; frame++)
        {
            Frame started = game.BeginFrame(frame / 50.0);
            Check(!started.ShouldQuit && Math.Abs(started.StepSeconds - (frame == 0 ? 0 : 0.02)) < 1e-6, "the frame's step");
            game.PushInput(new Vector2(0, frame));
            while (game.PopInput(out Vector2 input))
            {
                received = input.Y;
            }
            game.EndFrame(started.StepSeconds);
        }
        Check(received == 45, "five frames of delay");
    }

    private static void AScalerCallsItsWorld()
    {
        using var game = StartGame("{ class = 'Enemy' }");
        SetLatency(game, 100);
        var world = new OneValue();
        using var scaler = new Scaler(game.Player, world);
        scaler.Bind(new SceneObject("Orc") { Classes = new[] { "Enemy" } }, (component, property) => 0);
        Check(world.Value == new Vector3(2), "a selected size");

        var targets = new[] { new Vector3(5, 5, 0), new Vector3(5, 1, 0) };
        Check(new Magnetism { Cone = 0.3f, Range = 100 }.Pick(Vector3.Zero, Vector3.UnitX, targets, null) == 1, "a list");

        using var buckets = new Buckets(100, 1);
        Check(buckets.Hold(0, 50, 1) && !buckets.Hold(0, 50, 2), "a full bucket");
    }

    /// <summary>Starts a game whose profile doubles these targets, and the attribute "help", at 100 ms.</summary>
    private static Game StartGame(string targets)
    {
        var game = new Game(new GameSettings { ProbePort = -1 });
        using var profile = Profile.Parse("version = 1\n[[group]]\nname = 'help'\ncurve.points = [[100, 2]]\n"
            + $"targets = [{{ attribute = 'help' }}, {targets}]");
        game.SetProfile(profile);
        return game;
    }

    private static void SetLatency(Game game, double ms)
    {
        game.Player.SetOverride(ms);
        game.Player.Settle();
        Step(game);
    }

    private static void Step(Game game) => game.EndFrame(game.BeginFrame(frames++ / 60.0).StepSeconds);

    private static void Check(bool condition, string what)
    {
        if (!condition)
        {
            throw new Exception($"wrong: {what}");
        }
    }

    private static void Throws(Action action, string expectedText)
    {
        try
        {
            action();
        }
        catch (LagfairException error) when (error.Message.Contains(expectedText))
        {
            return;
        }
        throw new Exception($"nothing was thrown about {expectedText}");
    }
}

internal class Enemy
{
    public string Name = "enemy";
    public byte Team = 1;
    public double Reach = 3;
    [Scaled("help")] private int lives = 7;

    public int LivesLeft => lives;
}

internal sealed class Orc : Enemy
{
    public float Untouched = 1;
    public Vector2 Size = new Vector2(4);
    private float speed = 5;

    public float Speed { get => speed; set => speed = Math.Min(value, 9); }
}

internal struct EngineVector
{
    public float x, y, z;
}

internal sealed class Hurtbox
{
    public EngineVector Extent { get; set; } = new EngineVector { x = 1, y = 2, z = 3 };
}

internal sealed class ReadOnlyWidth
{
    [Scaled] public readonly float Width = 1;
}

/// <summary>Its getter throws, like that of a destroyed object in Unity.</summary>
internal sealed class Destroyed
{
    public float Width { get => throw new InvalidOperationException("gone"); set { } }
}

internal sealed class OneValue : IWorld
{
    public Vector3 Value = Vector3.One;

    public Vector3? Read(ulong key) => Value;

    public Vector3 Write(ulong key, Vector3 value) => Value = value;
}

internal interface IHittable { }

internal class HasRadius
{
    [Scaled("help")] private float radius = 1;

    public float InheritedRadius => radius;
}

/// <summary>Has a field that hides an inherited one, a property backed by it, and a setter that can throw.</summary>
internal sealed class HiddenFields<T> : HasRadius, IHittable
{
    [Scaled("help")] private float radius = 1;
    private float limited = 10;

    public float Radius { get => radius; set => radius = value; }

    [Scaled("help")]
    public float Limited { get => limited; set => limited = value <= 15 ? value : throw new ArgumentException("too large"); }
}

internal sealed class RemovesItself
{
    public Game Game = null!;
    private float width = 1;

    [Scaled("help")]
    public float Width
    {
        get => width;
        set
        {
            width = value;
            Game.Remove(this);
        }
    }
}
