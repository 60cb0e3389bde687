/// <summary>The game's rules, which know nothing of Lagfair: swing as each ball crosses the plate.</summary>
public sealed class Batter
{
    /// <summary>The plate's position along the ball's path.</summary>
    public const float Plate = 600;

    public const float DrawnRadius = 20;

    /// <summary>The next ball is pitched once this one is this far past the plate.</summary>
    private const float RunOff = 200;

    private const int MaxStartPosition = 250;
    private const int MinSpeed = 400;
    private const int MaxSpeed = 600;
    private const float UnitsPerCharacter = 20;
    private const int LineLength = (int)((Plate + RunOff) / UnitsPerCharacter) + 1;

    private Random random = new();
    private bool hasSwung;

    /// <summary>How near to the plate the ball must be for a swing to hit it.</summary>
    public float Reach = DrawnRadius;

    public Batter() => Pitch();

    /// <summary>The ball's position along its path.</summary>
    public float Ball { get; private set; }

    /// <summary>Counts the pitches, so that a bot can tell a new ball from the last one.</summary>
    public ulong BallNumber { get; private set; }

    public int Hits { get; private set; }
    private float Speed { get; set; }

    public void Restart(uint seed)
    {
        random = new Random((int)seed);
        Hits = 0;
        Pitch();
    }

    /// <summary>Swings the bat. Only the first swing at each ball can hit it.</summary>
    public void Swing()
    {
        if (!hasSwung && Math.Abs(Ball - Plate) <= Reach)
        {
            Hits++;
        }
        hasSwung = true;
    }

    public void Step(float seconds)
    {
        Ball += Speed * seconds;
        if (Ball > Plate + RunOff)
        {
            Pitch();
        }
    }

    /// <summary>Draws the field as one line of text.</summary>
    public string Draw()
    {
        char[] line = new string(' ', LineLength).ToCharArray();
        line[(int)(Plate / UnitsPerCharacter)] = '|';
        line[(int)(Ball / UnitsPerCharacter)] = hasSwung ? '.' : 'o';
        return $"{new string(line)} Hits: {Hits}";
    }

    private void Pitch()
    {
        BallNumber++;
        Ball = random.Next(0, MaxStartPosition);
        Speed = random.Next(MinSpeed, MaxSpeed);
        hasSwung = false;
    }
}
