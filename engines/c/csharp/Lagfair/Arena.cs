#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>
    /// Copies text and objects into native memory for one call to the library. Disposing it frees every copy.
    /// </summary>
    internal sealed unsafe class Arena : IDisposable
    {
        private readonly List<IntPtr> allocations = new List<IntPtr>();

        /// <summary>Returns a copy of a text as null-terminated UTF-8, or null for a null text.</summary>
        public byte* Text(string? text) => (byte*)Track(Marshal.StringToCoTaskMemUTF8(text));

        /// <summary>Describes a property to the editor. The caller must keep <c>values</c> pinned.</summary>
        public LagfairProperty Property(string name, double* values, int count, string? fix) => new LagfairProperty
        {
            name = Text(name),
            values = values,
            value_count = (nuint)count,
            fix = Text(fix),
        };

        /// <summary>Returns a copy of an object and of its ancestors, or null for a null object.</summary>
        public LagfairObject* Object(SceneObject? source)
        {
            if (source == null)
            {
                return null;
            }
            var copy = (LagfairObject*)Track(Marshal.AllocCoTaskMem(sizeof(LagfairObject)));
            *copy = new LagfairObject
            {
                path = Text(source.Path),
                classes = Texts(source.Classes),
                class_count = (nuint)source.Classes.Count,
                components = Texts(source.Components),
                component_count = (nuint)source.Components.Count,
                parent = Object(source.Parent),
            };
            return copy;
        }

        public void Dispose() => allocations.ForEach(Marshal.FreeCoTaskMem);

        private byte** Texts(IReadOnlyList<string> texts)
        {
            var copies = (byte**)Track(Marshal.AllocCoTaskMem(sizeof(byte*) * texts.Count));
            for (int index = 0; index < texts.Count; index++)
            {
                copies[index] = Text(texts[index]);
            }
            return copies;
        }

        private IntPtr Track(IntPtr allocation)
        {
            allocations.Add(allocation);
            return allocation;
        }
    }
}
