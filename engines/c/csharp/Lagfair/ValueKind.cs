#nullable enable
using System;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Lagfair
{
    /// <summary>The type of a value's numbers. The codes must match LagfairNumberType in lagfair.h.</summary>
    internal enum NumberType
    {
        Float = 0,
        Double = 1,
        Int = 2,
    }

    /// <summary>
    /// Converts between one type of value, such as <c>Vector2</c>, and the doubles that the library works with.
    /// </summary>
    internal abstract unsafe class ValueKind
    {
        public readonly NumberType NumberType;

        /// <summary>How many numbers the value has. Only a value of floats can have more than one.</summary>
        public readonly int Count;

        protected ValueKind(NumberType numberType, int count)
        {
            NumberType = numberType;
            Count = count;
        }

        /// <summary>Creates the delegates that read and write one property of one object.</summary>
        public abstract PropertyAccess CreateAccess(object item, PropertyInfo property);

        /// <summary>Copies the numbers at <c>value</c> into <c>parts</c>.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Read(void* value, double* parts)
        {
            if (NumberType == NumberType.Float)
            {
                float* floats = (float*)value;
                parts[0] = floats[0];
                if (Count > 1)
                {
                    parts[1] = floats[1];
                }
                if (Count > 2)
                {
                    parts[2] = floats[2];
                }
            }
            else
            {
                parts[0] = NumberType == NumberType.Double ? *(double*)value : *(int*)value;
            }
        }

        /// <summary>Copies the numbers in <c>parts</c> to <c>value</c>.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Write(void* value, double* parts)
        {
            if (NumberType == NumberType.Float)
            {
                float* floats = (float*)value;
                floats[0] = (float)parts[0];
                if (Count > 1)
                {
                    floats[1] = (float)parts[1];
                }
                if (Count > 2)
                {
                    floats[2] = (float)parts[2];
                }
            }
            else if (NumberType == NumberType.Double)
            {
                *(double*)value = parts[0];
            }
            else
            {
                *(int*)value = (int)parts[0];
            }
        }
    }

    /// <summary>
    /// The kind of the values of type <c>T</c>. Create it with an explicit type argument, and never by reflection,
    /// because an ahead-of-time compiler builds only the generic types that it finds in the code.
    /// </summary>
    internal sealed unsafe class ValueKind<T> : ValueKind where T : unmanaged
    {
        public ValueKind(NumberType numberType, int count) : base(numberType, count) { }

        public override PropertyAccess CreateAccess(object item, PropertyInfo property) =>
            new Accessors(this, item, property);

        private sealed class Accessors : PropertyAccess
        {
            private readonly ValueKind kind;
            private readonly Func<T> get;
            private readonly Action<T> set;

            public Accessors(ValueKind kind, object item, PropertyInfo property)
            {
                this.kind = kind;
                get = (Func<T>)Delegate.CreateDelegate(typeof(Func<T>), item, property.GetGetMethod(nonPublic: true));
                set = (Action<T>)Delegate.CreateDelegate(typeof(Action<T>), item, property.GetSetMethod(nonPublic: true));
            }

            public override void Transfer(double* parts, bool isWrite)
            {
                T value = default;
                if (isWrite)
                {
                    kind.Write(&value, parts);
                    set(value);
                }
                // A setter may have clamped what it was given.
                value = get();
                kind.Read(&value, parts);
            }
        }
    }

    /// <summary>Reads and writes one property of one object, without allocating.</summary>
    internal abstract unsafe class PropertyAccess
    {
        /// <summary>Writes <c>parts</c> if asked to, and then fills it with what the property holds.</summary>
        public abstract void Transfer(double* parts, bool isWrite);
    }
}
