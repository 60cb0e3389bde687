#nullable enable
using System;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>Lets <c>lagfair edit</c> tune the running game. Leave it out of shipped builds.</summary>
    public sealed unsafe partial class Editor
    {
        /// <summary>Starts trying to connect to the editor. Port 0 means the editor's default port.</summary>
        public Editor(string game, ushort port = 0)
        {
            using var arena = new Arena();
            LagfairEditor* created;
            Native.lagfair_editor_new(arena.Text(game), port, &created).Check();
            Pointer = created;
        }

        /// <summary>Shows the editor an attribute that the game's code asks for.</summary>
        public void AddAttribute(string name, params double[] baseValue)
        {
            using var arena = new Arena();
            fixed (double* values = baseValue)
            {
                var raw = arena.Property(name, values, baseValue.Length, null);
                Native.lagfair_editor_add_attribute(Raw, &raw).Check();
            }
        }

        /// <summary>
        /// Shows the editor an object. Add its parent first. <c>fix</c> is null, or says why the object
        /// cannot be resized.
        /// </summary>
        public void AddObject(SceneObject item, string? fix = null)
        {
            using var arena = new Arena();
            Native.lagfair_editor_add_object(Raw, arena.Object(item), arena.Text(fix)).Check();
        }

        /// <summary>
        /// Shows the editor a property of the object that was added last, or of one of that object's
        /// components.
        /// </summary>
        public void AddProperty(string? component, string name, ReadOnlySpan<double> baseValue, string? fix = null)
        {
            using var arena = new Arena();
            fixed (double* values = &baseValue.Start())
            {
                var raw = arena.Property(name, values, baseValue.Length, fix);
                Native.lagfair_editor_add_property(Raw, arena.Text(component), &raw).Check();
            }
        }
    }
}
