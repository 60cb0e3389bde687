#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>Converts text, vectors and status codes between C# and the native library.</summary>
    internal static unsafe class Boundary
    {
        /// <summary>
        /// The size of a buffer for <see cref="Encode"/>. Names that are passed in every frame are encoded on
        /// the stack, so that a frame allocates nothing.
        /// </summary>
        public const int NameBytes = 256;

        /// <summary>The message of the last call that failed on this thread.</summary>
        public static string LastError => Decode(Native.lagfair_last_error());

        /// <summary>Copies a null-terminated UTF-8 text into a string. An empty text allocates nothing.</summary>
        public static string Decode(byte* text) => *text == 0 ? "" : Marshal.PtrToStringUTF8((IntPtr)text);

        /// <summary>Throws if the status is an error. Otherwise it returns whether the call gave a result.</summary>
        public static bool Check(this LagfairStatus status)
        {
            // Every error has a negative code.
            if (status < 0)
            {
                throw new LagfairException(LastError);
            }
            return status == LagfairStatus.Ok;
        }

        /// <summary>
        /// Writes a name as null-terminated UTF-8 into a buffer of <see cref="NameBytes"/> bytes. Returns the
        /// buffer, or null for a null name.
        /// </summary>
        public static byte* Encode(this string? name, byte* buffer)
        {
            if (name == null)
            {
                return null;
            }
            int length = Encoding.UTF8.GetBytes(name, new Span<byte>(buffer, NameBytes - 1));
            buffer[length] = 0;
            return buffer;
        }

        /// <summary>
        /// Returns a span's first element, for a <c>fixed</c> statement to pin. Mono 6 lacks the method that
        /// <c>fixed</c> would call on the span itself.
        /// </summary>
        public static ref T Start<T>(this ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        /// <summary>Returns a vector as the library's own type, which has the same layout.</summary>
        public static LagfairVec3 Raw(this Vector3 vector) => *(LagfairVec3*)&vector;

        /// <summary>Returns a vector as the library's own type, which has the same layout.</summary>
        public static LagfairVec2 Raw(this Vector2 vector) => *(LagfairVec2*)&vector;
    }

    /// <summary>
    /// Marks a method that native code calls. Unity's compiler recognises the attribute by its name alone, so
    /// declaring it here avoids a dependency on Unity.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}
