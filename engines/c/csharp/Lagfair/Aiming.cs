#nullable enable
using System;
using System.Numerics;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>
    /// Bullet magnetism, which bends a shot toward the target nearest to the aim. Angles are in radians.
    /// </summary>
    public unsafe struct Magnetism
    {
        /// <summary>The widest angle between the aim and a target at which the target attracts a shot.</summary>
        public float Cone;

        /// <summary>The greatest distance at which a target attracts a shot.</summary>
        public float Range;

        /// <summary>How far a shot turns in a second, at full strength.</summary>
        public float TurnRate;

        /// <summary>
        /// The target that was picked last counts as this much nearer to the aim, so that the choice does not
        /// flicker.
        /// </summary>
        public float Hysteresis;

        /// <summary>
        /// Returns the index of the target nearest to the aim, or null if none attracts. Pass the index that
        /// was picked last as <c>held</c>.
        /// </summary>
        public int? Pick(Vector3 origin, Vector3 aim, ReadOnlySpan<Vector3> targets, int? held)
        {
            var count = (nuint)targets.Length;
            // An index past the end tells the library that no target is held.
            nuint heldIndex = (nuint?)held ?? count;
            nuint result;
            fixed (void* targetsStart = &targets.Start())
            {
                var status = Native.lagfair_magnetism_pick(Raw, origin.Raw(), aim.Raw(), (LagfairVec3*)targetsStart,
                    count, heldIndex, &result);
                return status.Check() ? (int)result : null;
            }
        }

        /// <summary>
        /// Returns a shot's velocity after one step of bending. <c>offset</c> is the vector from the shot to
        /// its target.
        /// </summary>
        public Vector3 Bend(Vector3 velocity, Vector3 offset, double stepMs, double strength)
        {
            Vector3 result;
            Native.lagfair_magnetism_bend(Raw, velocity.Raw(), offset.Raw(), stepMs, strength, (LagfairVec3*)&result).Check();
            return result;
        }

        /// <summary>
        /// Turns a hitscan shot's direction toward <c>goal</c>, by no more than the angle <c>most</c>.
        /// </summary>
        public static Vector3 TurnToward(Vector3 direction, Vector3 goal, float most)
        {
            Vector3 result;
            Native.lagfair_turn_toward(direction.Raw(), goal.Raw(), most, (LagfairVec3*)&result).Check();
            return result;
        }

        /// <summary>This struct as the library's own type. The two must have the same fields, in the same order.</summary>
        private LagfairMagnetism Raw
        {
            get
            {
                var copy = this;
                return *(LagfairMagnetism*)&copy;
            }
        }
    }

    /// <summary>
    /// Reticle friction and adhesion, which slow a reticle near a target and move it along with the target.
    /// </summary>
    public unsafe struct Reticle
    {
        /// <summary>Help is at full strength within this distance of the target's centre.</summary>
        public float Inner;

        /// <summary>Help fades to nothing at this distance from the target's centre.</summary>
        public float Outer;

        /// <summary>
        /// Returns how far the reticle should move in this frame. <c>input</c> is the movement that the
        /// player asked for, <c>offset</c> is the vector from the reticle to the target, and
        /// <c>targetTravel</c> is how far the target moved. The strengths <c>friction</c> and <c>adhesion</c>
        /// run from 0 to 1.
        /// </summary>
        public Vector3 Travel(Vector3 input, Vector3 offset, Vector3 targetTravel, double friction, double adhesion)
        {
            Vector3 result;
            Native.lagfair_reticle_travel(Raw, input.Raw(), offset.Raw(), targetTravel.Raw(),
                friction, adhesion, (LagfairVec3*)&result).Check();
            return result;
        }

        /// <summary>This struct as the library's own type. The two must have the same fields, in the same order.</summary>
        private LagfairReticle Raw
        {
            get
            {
                var copy = this;
                return *(LagfairReticle*)&copy;
            }
        }
    }

    /// <summary>A bounded push away from threats, which never works against the player's input.</summary>
    public unsafe struct Steering
    {
        /// <summary>A threat pushes the player if it is within this distance, or is going to pass within it.</summary>
        public float Clearance;

        /// <summary>The speed of the strongest push, in the game's units per second.</summary>
        public float TopSpeed;

        /// <summary>How far ahead to look, in milliseconds. With 0, only threats that are near now count.</summary>
        public float HorizonMs;

        /// <summary>
        /// Returns the velocity to add to the player's own, given the threats' positions and velocities.
        /// </summary>
        public Vector3 Push(Vector3 position, Vector3 velocity,
            ReadOnlySpan<Vector3> positions, ReadOnlySpan<Vector3> velocities, double strength)
        {
            Vector3 result;
            var count = (nuint)Math.Min(positions.Length, velocities.Length);
            fixed (void* positionsStart = &positions.Start(), velocitiesStart = &velocities.Start())
            {
                Native.lagfair_steering_push(Raw, position.Raw(), velocity.Raw(),
                    (LagfairVec3*)positionsStart, (LagfairVec3*)velocitiesStart, count, strength,
                    (LagfairVec3*)&result).Check();
            }
            return result;
        }

        /// <summary>
        /// Returns the velocity to add to the player's own, given the threats' positions and velocities.
        /// </summary>
        public Vector2 Push(Vector2 position, Vector2 velocity,
            ReadOnlySpan<Vector2> positions, ReadOnlySpan<Vector2> velocities, double strength)
        {
            Vector2 result;
            var count = (nuint)Math.Min(positions.Length, velocities.Length);
            fixed (void* positionsStart = &positions.Start(), velocitiesStart = &velocities.Start())
            {
                Native.lagfair_steering_push_2d(Raw, position.Raw(), velocity.Raw(),
                    (LagfairVec2*)positionsStart, (LagfairVec2*)velocitiesStart, count, strength,
                    (LagfairVec2*)&result).Check();
            }
            return result;
        }

        /// <summary>This struct as the library's own type. The two must have the same fields, in the same order.</summary>
        private LagfairSteering Raw
        {
            get
            {
                var copy = this;
                return *(LagfairSteering*)&copy;
            }
        }
    }
}
