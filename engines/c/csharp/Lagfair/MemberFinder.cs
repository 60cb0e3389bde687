#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Reflection;

namespace Lagfair
{
    /// <summary>A field or property that can be scaled. It is shared by every object of its class.</summary>
    internal sealed class Member
    {
        public Member(MemberInfo info, ValueKind kind)
        {
            Name = info.Name;
            Attribute = info.GetCustomAttribute<ScaledAttribute>()?.Name;
            Kind = kind;
            Property = info as PropertyInfo;
            DeclaringType = info.DeclaringType;
        }

        /// <summary>The name by which a profile's target picks this member.</summary>
        public string Name { get; set; }

        /// <summary>The profile's attribute that <see cref="ScaledAttribute"/> names, or null.</summary>
        public string? Attribute { get; }

        public ValueKind Kind { get; }

        /// <summary>The property, or null if this member is a field.</summary>
        public PropertyInfo? Property { get; }

        public Type DeclaringType { get; }

        /// <summary>
        /// Numbers the values of one class. A property has the same number as its backing field, so that their
        /// value is not scaled twice.
        /// </summary>
        public int StorageIndex { get; set; }

        /// <summary>For a field, its distance in bytes from <see cref="ObjectMemory.Start"/>.</summary>
        public int Offset { get; set; }
    }

    /// <summary>Finds the members of a class that can be scaled. Reflection is slow, so results are cached.</summary>
    internal sealed class MemberFinder
    {
        private const BindingFlags DeclaredInstanceMembers =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private readonly Dictionary<Type, Member[]> cache = new Dictionary<Type, Member[]>();

        /// <summary>The types of value that can be scaled.</summary>
        private readonly Dictionary<Type, ValueKind> kinds = new Dictionary<Type, ValueKind>
        {
            [typeof(float)] = new ValueKind<float>(NumberType.Float, 1),
            [typeof(double)] = new ValueKind<double>(NumberType.Double, 1),
            [typeof(int)] = new ValueKind<int>(NumberType.Int, 1),
            [typeof(Vector2)] = new ValueKind<Vector2>(NumberType.Float, 2),
            [typeof(Vector3)] = new ValueKind<Vector3>(NumberType.Float, 3),
        };

        /// <summary>Returns a class and then its base classes, nearest first, without <c>object</c>.</summary>
        public static IEnumerable<Type> SelfAndBaseTypes(Type type)
        {
            for (Type? current = type; current != null && current != typeof(object); current = current.BaseType)
            {
                yield return current;
            }
        }

        /// <summary>Returns a type's name as a profile spells it, such as "List" for "List`1".</summary>
        public static string NameOf(Type type) => type.Name.Split('`')[0];

        /// <summary>Adds a struct of two or three floats to the types that can be scaled.</summary>
        public void AllowVector<T>() where T : unmanaged
        {
            var parts = typeof(T).GetFields(DeclaredInstanceMembers);
            if (parts.Length < 2 || parts.Length > 3 || parts.Any(part => part.FieldType != typeof(float)))
            {
                throw new LagfairException($"{typeof(T).Name} is not a struct of two or three floats");
            }
            kinds[typeof(T)] = new ValueKind<T>(NumberType.Float, parts.Length);
            cache.Clear();
        }

        /// <summary>Returns the members of a class that can be scaled, including inherited ones.</summary>
        public Member[] MembersOf(Type type)
        {
            if (!cache.TryGetValue(type, out var members))
            {
                members = FindMembers(type);
                cache[type] = members;
            }
            return members;
        }

        private Member[] FindMembers(Type type)
        {
            var found = new List<Member>();
            foreach (var info in SelfAndBaseTypes(type).SelectMany(each => each.GetMembers(DeclaredInstanceMembers)))
            {
                var member = Describe(type, info);
                if (member == null)
                {
                    continue;
                }
                if (found.Any(other => other.Name == member.Name))
                {
                    // An overriding property was found first, and replaces the one that it overrides.
                    if (member.Property != null)
                    {
                        continue;
                    }
                    // A hidden field is a separate value, so it is listed under its class's name.
                    member.Name = $"{NameOf(member.DeclaringType)}.{member.Name}";
                }
                var sameValue = found.Find(other => IsBackedBy(other, member) || IsBackedBy(member, other));
                member.StorageIndex = sameValue?.StorageIndex ?? found.Count;
                found.Add(member);
            }
            return found.ToArray();
        }

        /// <summary>
        /// Guesses from their names whether a field holds a property's value, as <c>speed</c>, <c>_speed</c>
        /// and <c>m_Speed</c> usually do for <c>Speed</c>.
        /// </summary>
        private static bool IsBackedBy(Member property, Member field)
        {
            if (property.Property == null || field.Property != null)
            {
                return false;
            }
            const string memberPrefix = "m_";
            string bareName = field.Name.StartsWith(memberPrefix, StringComparison.Ordinal)
                ? field.Name.Substring(memberPrefix.Length)
                : field.Name.TrimStart('_');
            return bareName.Equals(property.Name, StringComparison.OrdinalIgnoreCase);
        }

        /// <summary>
        /// Describes a member, or returns null if it is not to be scaled. It throws if the member is marked
        /// <see cref="ScaledAttribute"/> but cannot be scaled.
        /// </summary>
        private Member? Describe(Type owner, MemberInfo info)
        {
            var field = info as FieldInfo;
            var property = info as PropertyInfo;
            var valueType = field?.FieldType ?? property?.PropertyType;
            if (valueType == null)
            {
                return null;
            }

            bool isMarked = Attribute.IsDefined(info, typeof(ScaledAttribute));
            bool isListed = isMarked || (IsPublic(info) && !info.IsDefined(typeof(ObsoleteAttribute)));
            if (!isListed)
            {
                return null;
            }

            bool isWritable = IsWritable(info);
            if (isWritable && kinds.TryGetValue(valueType, out var kind))
            {
                int offset = field == null ? 0 : ObjectMemory.OffsetOf(owner, field);
                return new Member(info, kind) { Offset = offset };
            }

            // An override of the getter alone looks read-only, but the inherited property will be listed.
            var getter = property?.GetGetMethod(nonPublic: true);
            bool isOverride = getter != null && getter.GetBaseDefinition() != getter;
            if (!isMarked || isOverride)
            {
                return null;
            }
            string cause = isWritable
                ? $"a {valueType.Name} is not a float, a double, an int or an allowed vector"
                : "it is read-only";
            throw new LagfairException($"{owner.Name}.{info.Name} cannot be scaled, because {cause}");
        }

        private static bool IsPublic(MemberInfo info) => info switch
        {
            FieldInfo field => field.IsPublic,
            PropertyInfo property => property.GetGetMethod() != null && property.GetSetMethod() != null,
            _ => false,
        };

        private static bool IsWritable(MemberInfo info) => info switch
        {
            FieldInfo field => !field.IsInitOnly,
            PropertyInfo property => property.CanRead && property.CanWrite && property.GetIndexParameters().Length == 0,
            _ => false,
        };
    }
}
