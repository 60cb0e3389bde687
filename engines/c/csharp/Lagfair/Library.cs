#nullable enable
using System;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>Facts about the native library.</summary>
    public static unsafe class Library
    {
        /// <summary>The native library's version, such as "0.1.0".</summary>
        public static string Version => Boundary.Decode(Native.lagfair_version());
    }

    /// <summary>
    /// Thrown when a profile cannot be used, when an argument is invalid, or when a disposed object is used.
    /// </summary>
    public sealed class LagfairException : Exception
    {
        internal LagfairException(string message) : base(message) { }
    }
}
