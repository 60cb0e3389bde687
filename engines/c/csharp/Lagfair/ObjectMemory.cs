#nullable enable
using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Serialization;

namespace Lagfair
{
    /// <summary>
    /// Reads and writes a field by its offset in its object. Reflection would allocate for every read, and
    /// generated code cannot run where a game is compiled ahead of time.
    /// </summary>
    internal static unsafe class ObjectMemory
    {
        /// <summary>Returns the first byte of an object's fields, or of a boxed value.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static ref byte Start(object item) => ref new Alias { Item = item }.Bytes!.First;

        /// <summary>Returns a field's distance in bytes from the <see cref="Start"/> of its object.</summary>
        public static int OffsetOf(Type owner, FieldInfo field)
        {
            // The runtime chooses a class's layout, and has no method that reports it. So this sets one byte of
            // the field in an object that is all zeros, and then searches for that byte.
            object blank = FormatterServices.GetUninitializedObject(owner);
            // No constructor has run, so the game's finalizer must not run either.
            GC.SuppressFinalize(blank);
            object marker = FormatterServices.GetUninitializedObject(field.FieldType);
            Start(marker) = 1;
            field.SetValue(blank, marker);
            fixed (byte* start = &Start(blank))
            {
                int offset = 0;
                while (start[offset] == 0)
                {
                    offset++;
                }
                return offset;
            }
        }

        /// <summary>
        /// Views any object as a <see cref="Bytes"/>. It does the job of <c>Unsafe.As</c>, which .NET Standard 2.1 lacks.
        /// </summary>
        [StructLayout(LayoutKind.Explicit)]
        private struct Alias
        {
            [FieldOffset(0)] public object Item;
            [FieldOffset(0)] public Bytes Bytes;
        }

        private sealed class Bytes
        {
            public byte First;
        }
    }
}
