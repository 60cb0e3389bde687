#nullable enable
using System;

namespace Lagfair
{
    /// <summary>
    /// Lets a profile pick a field or property that is not public. If it is given the name of one of the
    /// profile's attributes, the value is scaled by that attribute, and needs no target in the profile.
    /// </summary>
    [AttributeUsage(AttributeTargets.Field | AttributeTargets.Property)]
    public sealed class ScaledAttribute : Attribute
    {
        /// <summary>Marks a value. <c>attribute</c> is the name of one of the profile's attributes, or null.</summary>
        public ScaledAttribute(string? attribute = null) => Name = attribute;

        /// <summary>The name of the attribute that scales the value, or null.</summary>
        public string? Name { get; }
    }
}
