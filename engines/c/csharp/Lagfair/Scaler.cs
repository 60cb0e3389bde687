#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>An object in a scene, described so that a profile's targets can be matched against it.</summary>
    public sealed class SceneObject
    {
        /// <summary>
        /// Describes an object. Its path is the names from the scene's root down to it, joined by slashes.
        /// </summary>
        public SceneObject(string path, SceneObject? parent = null)
        {
            Path = path;
            Parent = parent;
        }

        /// <summary>The object's path from the scene's root.</summary>
        public string Path { get; }

        /// <summary>The object that this one is attached to, if any.</summary>
        public SceneObject? Parent { get; }

        /// <summary>The object's class, and every class that it inherits from.</summary>
        public IReadOnlyList<string> Classes { get; set; } = Array.Empty<string>();

        /// <summary>The names of the object's components.</summary>
        public IReadOnlyList<string> Components { get; set; } = Array.Empty<string>();
    }

    /// <summary>
    /// Lets a <see cref="Scaler"/> read and write a game's values, each by a key. A plain number goes in X.
    /// </summary>
    public interface IWorld
    {
        /// <summary>Returns the current value, or null if its object is gone.</summary>
        Vector3? Read(ulong key);

        /// <summary>Sets the value, and returns what the game then holds.</summary>
        Vector3 Write(ulong key, Vector3 value);
    }

    /// <summary>
    /// Keeps a game's own values scaled. The game can still set them, and what it sets becomes the new base
    /// value.
    /// </summary>
    public sealed unsafe partial class Scaler
    {
        // Ahead-of-time compilers need callbacks to be static. The fields keep their delegates from being collected.
        private static readonly Native.lagfair_scaler_new_read_delegate ReadCallback = OnRead;
        private static readonly Native.lagfair_scaler_new_write_delegate WriteCallback = OnWrite;
        private static readonly Native.lagfair_player_select_on_selection_delegate SelectCallback = OnSelection;

        private readonly IWorld world;
        private readonly Player player;

        /// <summary>The function that was passed to the latest call of Bind, for OnSelection to use.</summary>
        private Func<string?, string?, ulong?>? keyOf;

        /// <summary>
        /// Creates a scaler. The methods of <c>world</c> must not use this scaler, or change the player.
        /// </summary>
        public Scaler(Player player, IWorld world)
        {
            this.player = player;
            this.world = world;
            LagfairScaler* created;
            Native.lagfair_scaler_new(ReadCallback, WriteCallback, UserData, &created).Check();
            Pointer = created;
        }

        /// <summary>
        /// Starts scaling a value by an attribute. Returns false if the profile has no such attribute.
        /// </summary>
        public bool Bind(ulong key, string attribute)
        {
            byte* buffer = stackalloc byte[Boundary.NameBytes];
            return Check(Native.lagfair_scaler_bind_attribute(Raw, player.Raw, key, attribute.Encode(buffer)));
        }

        /// <summary>Starts scaling a plain number by an attribute. Only X is read and written.</summary>
        public bool BindNumber(ulong key, string attribute)
        {
            byte* buffer = stackalloc byte[Boundary.NameBytes];
            return Check(Native.lagfair_scaler_bind_number_attribute(Raw, player.Raw, key, attribute.Encode(buffer)));
        }

        /// <summary>
        /// Starts scaling each value of an object that the profile picks. For each, <c>keyOf</c> is called with
        /// the component's name (null for the object itself) and the property's name (null for its size). It
        /// returns that value's key, or null to leave the value alone.
        /// </summary>
        public void Bind(SceneObject item, Func<string?, string?, ulong?> keyOf)
        {
            using var arena = new Arena();
            this.keyOf = keyOf;
            Check(Native.lagfair_player_select(player.Raw, arena.Object(item), SelectCallback, UserData));
        }

        /// <summary>
        /// Brings the values up to date. Call it once a frame, after the game's own writes. It returns true
        /// if the profile's targets have changed. Every value has then been restored, and must be bound
        /// again.
        /// </summary>
        public bool Sync()
        {
            bool result;
            Check(Native.lagfair_scaler_sync(Raw, player.Raw, &result));
            return result;
        }

        /// <summary>
        /// Returns a line for the log about a value that the game kept overwriting, or null if there is none.
        /// </summary>
        public string? TakeAbandoned()
        {
            ulong key;
            if (!Check(Native.lagfair_scaler_take_abandoned(Raw, &key)))
            {
                return null;
            }
            byte* message;
            Check(Native.lagfair_scaler_abandoned_message(Raw, &message));
            return Boundary.Decode(message);
        }

        private static Scaler ScalerOf(void* user) => (Scaler)FromUserData(user);

        /// <summary>Returns 1 if it has read the value, and 0 if the value is gone.</summary>
        [MonoPInvokeCallback(typeof(Native.lagfair_scaler_new_read_delegate))]
        private static byte OnRead(void* user, ulong key, LagfairVec3* value)
        {
            try
            {
                if (ScalerOf(user).world.Read(key) is not Vector3 found)
                {
                    return 0;
                }
                *value = found.Raw();
                return 1;
            }
            catch (Exception error)
            {
                ScalerOf(user).DeferException(error);
            }
            return 0;
        }

        [MonoPInvokeCallback(typeof(Native.lagfair_scaler_new_write_delegate))]
        private static void OnWrite(void* user, ulong key, LagfairVec3* value)
        {
            try
            {
                *value = ScalerOf(user).world.Write(key, *(Vector3*)value).Raw();
            }
            catch (Exception error)
            {
                ScalerOf(user).DeferException(error);
            }
        }

        [MonoPInvokeCallback(typeof(Native.lagfair_player_select_on_selection_delegate))]
        private static void OnSelection(void* user, byte* component, byte* property, LagfairRule* rule)
        {
            var scaler = ScalerOf(user);
            try
            {
                string? componentName = Marshal.PtrToStringUTF8((IntPtr)component);
                string? propertyName = Marshal.PtrToStringUTF8((IntPtr)property);
                ulong? key = scaler.keyOf!(componentName, propertyName);
                if (key != null)
                {
                    Native.lagfair_scaler_bind(scaler.Raw, scaler.player.Raw, key.Value, rule).Check();
                }
            }
            catch (Exception error)
            {
                scaler.DeferException(error);
            }
        }
    }
}
