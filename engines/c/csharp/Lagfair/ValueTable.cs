#nullable enable
using System;
using System.Collections.Generic;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>
    /// The values that a game has added. The library refers to each by a key, which is its index in this table.
    /// </summary>
    internal sealed unsafe class ValueTable
    {
        private const int InitialCapacity = 64;

        private readonly Stack<int> freeKeys = new Stack<int>();
        private readonly HashSet<Member> reportedMembers = new HashSet<Member>();
        private Slot[] slots = new Slot[InitialCapacity];
        private int nextKey;

        /// <summary>Lines for the game's log, about properties that threw.</summary>
        public Queue<string> Failures { get; } = new Queue<string>();

        /// <summary>Adds one member of one object, and returns its key.</summary>
        public int Add(object item, Member member)
        {
            int key = freeKeys.Count > 0 ? freeKeys.Pop() : nextKey++;
            if (key == slots.Length)
            {
                Array.Resize(ref slots, 2 * key);
            }
            slots[key] = new Slot { Item = item, Member = member };
            return key;
        }

        public void Remove(int key)
        {
            slots[key] = default;
            freeKeys.Push(key);
        }

        /// <summary>Reads or writes the values that the library asks for.</summary>
        public void Transfer(LagfairTransfer* items, int length, bool isWrite)
        {
            for (var item = items; item < items + length; item++)
            {
                ref Slot slot = ref slots[item->key];
                var member = slot.Member;
                if (member.Property != null)
                {
                    TransferProperty(ref slot, item->parts, isWrite);
                    continue;
                }
                fixed (byte* start = &ObjectMemory.Start(slot.Item))
                {
                    if (isWrite)
                    {
                        member.Kind.Write(start + member.Offset, item->parts);
                    }
                    else
                    {
                        member.Kind.Read(start + member.Offset, item->parts);
                    }
                }
            }
        }

        /// <summary>
        /// Reads or writes a property. If its setter throws, the property keeps its last value. If its getter
        /// throws, as those of a destroyed object do in Unity, the value counts as gone.
        /// </summary>
        private void TransferProperty(ref Slot slot, double* parts, bool isWrite)
        {
            try
            {
                // Most properties are never picked, so their delegates are made only when they are needed.
                slot.Access ??= slot.Member.Kind.CreateAccess(slot.Item, slot.Member.Property!);
                slot.Access.Transfer(parts, isWrite);
            }
            catch (Exception error)
            {
                // A member is reported only once, since it may throw in every frame.
                if (reportedMembers.Add(slot.Member))
                {
                    string outcome = isWrite ? "kept its last value" : "is not scaled";
                    string name = $"{slot.Item.GetType().Name}.{slot.Member.Name}";
                    Failures.Enqueue($"{name} {outcome}, because it threw: {error.Message}");
                }
                // NaN tells the library that the value is gone. After a refused write, a read replaces it.
                parts[0] = double.NaN;
                if (isWrite)
                {
                    TransferProperty(ref slot, parts, isWrite: false);
                }
            }
        }

        private struct Slot
        {
            public object Item;
            public Member Member;
            public PropertyAccess? Access;
        }
    }
}
