// A dartboard that grows with the player's latency. Usage: Sample PROFILE
using Lagfair;

using var profile = Profile.Load(args.FirstOrDefault() ?? "lagfair.toml");
using var player = new Player(profile);

const double BaseRadius = 10;
const double LatencyMs = 60;
const double FramesPerSecond = 60;
// Help rises gradually, so the game runs for three seconds before it prints the result.
const int FrameCount = 180;

double radius = BaseRadius;
for (int frame = 0; frame < FrameCount; frame++)
{
    double now = frame / FramesPerSecond;
    // A real game adds a sample whenever its streaming host reports one.
    player.Sample(now, LatencyMs);
    // It updates the player once a frame, and then asks for the scaled values.
    player.Update(now);
    radius = player.Scale("hitbox", BaseRadius);
}
Console.WriteLine($"At {LatencyMs} ms the radius is {radius}");
