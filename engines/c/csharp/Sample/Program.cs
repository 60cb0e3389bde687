// A dartboard that grows with the player's latency. Usage: Sample PROFILE
using Lagfair;

using var profile = Profile.Load(args.FirstOrDefault() ?? "lagfair.toml");
using var player = new Player(profile);

double radius = 10;
for (int frame = 0; frame < 180; frame++)
{
    double now = frame / 60.0;
    player.Sample(now, 60); // whenever the streaming host reports one
    player.Update(now); // once a frame
    radius = player.Scale("hitbox", 10.0);
}
Console.WriteLine($"At 60 ms the radius is {radius}");
