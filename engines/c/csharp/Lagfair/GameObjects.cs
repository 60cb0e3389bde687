#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Lagfair.Interop;

namespace Lagfair
{
    // The part of Game that keeps track of a game's objects, and reads and writes their values for the library.
    public sealed unsafe partial class Game
    {
        /// <summary>A value's identity has its member's index in this many low bits, and its object's number above.</summary>
        private const int StorageIndexBits = 16;

        /// <summary>The library's id for "no parent".</summary>
        private const ulong NoParent = 0;

        // Ahead-of-time compilers need a callback to be static. The field keeps its delegate from being collected.
        private static readonly Native.lagfair_game_set_callback_on_transfer_delegate TransferCallback = OnTransfer;

        private readonly MemberFinder memberFinder = new MemberFinder();
        private readonly ValueTable values = new ValueTable();
        private readonly Dictionary<object, Node> nodes = new Dictionary<object, Node>(new ReferenceComparer());

        /// <summary>A unique number for each object or component that has been added, as a boxed ulong.</summary>
        private readonly ConditionalWeakTable<object, object> itemNumbers = new ConditionalWeakTable<object, object>();

        /// <summary>Objects that a property asked to remove during a callback, when the library cannot be called.</summary>
        private readonly Queue<object> pendingRemovals = new Queue<object>();

        private ulong itemCount;
        private bool isInCallback;

        /// <summary>Lets an engine's own struct of two or three floats be scaled. Call it before adding objects.</summary>
        public void AllowVector<T>() where T : unmanaged => memberFinder.AllowVector<T>();

        /// <summary>
        /// Adds an object, with its public numbers and vectors and any that are marked <see cref="ScaledAttribute"/>.
        /// A profile can pick the object by its name, or by any class or interface that it inherits from. The
        /// default name is that of its class.
        /// </summary>
        public void Add(object item, string? name = null, object? parent = null)
        {
            var members = MembersOf(item);
            if (nodes.ContainsKey(item))
            {
                throw new LagfairException($"this {item.GetType().Name} has been added already");
            }
            var node = new Node { Item = item, Parent = parent == null ? null : Find(parent) };
            var type = item.GetType();
            var classes = MemberFinder.SelfAndBaseTypes(type).Concat(type.GetInterfaces()).Select(MemberFinder.NameOf);

            using var arena = new Arena();
            byte* nameText = arena.Text(name ?? MemberFinder.NameOf(type));
            byte* classesText = arena.Text(string.Join(",", classes));
            ulong id;
            Check(Native.lagfair_game_add_object(Raw, node.Parent?.Id ?? NoParent, nameText, classesText, &id));
            node.Id = id;
            nodes.Add(item, node);
            node.Parent?.Children.Add(node);
            AddValues(node, item, null, members);
        }

        /// <summary>Adds a component's values to an object. Two components of one class need names of their own.</summary>
        public void AddComponent(object owner, object component, string? name = null)
        {
            string componentName = name ?? MemberFinder.NameOf(component.GetType());
            AddValues(Find(owner), component, componentName, MembersOf(component));
        }

        /// <summary>
        /// Restores the base values of an object and of everything under it, and forgets them. Returns false
        /// if the object had not been added.
        /// </summary>
        public bool Remove(object item)
        {
            if (!nodes.TryGetValue(item, out var root))
            {
                return false;
            }
            if (isInCallback)
            {
                pendingRemovals.Enqueue(item);
                return true;
            }
            // The base method leaves pending removals until this object has been forgotten.
            base.Check(Native.lagfair_game_remove_object(Raw, root.Id));
            root.Parent?.Children.Remove(root);
            var toForget = new Stack<Node>(new[] { root });
            while (toForget.TryPop(out var node))
            {
                nodes.Remove(node.Item);
                node.ValueKeys.ForEach(values.Remove);
                foreach (var child in node.Children)
                {
                    toForget.Push(child);
                }
            }
            return Check(LagfairStatus.Ok);
        }

        /// <summary>Checks a status, and then removes the objects that properties asked to remove during the call.</summary>
        private protected override bool Check(LagfairStatus status)
        {
            if (isInCallback)
            {
                throw new LagfairException("a scaled property may call no method of the game but Remove");
            }
            bool hasResult = base.Check(status);
            while (pendingRemovals.TryDequeue(out var item))
            {
                Remove(item);
            }
            return hasResult;
        }

        [MonoPInvokeCallback(typeof(Native.lagfair_game_set_callback_on_transfer_delegate))]
        private static void OnTransfer(void* user, LagfairTransfer* items, nuint count, byte isWrite)
        {
            var game = (Game)FromUserData(user);
            // The library must not be called from inside its own callback. With the pointer hidden, a property
            // that tries gets an error instead.
            void* pointer = game.Pointer;
            game.Pointer = null;
            game.isInCallback = true;
            game.values.Transfer(items, (int)count, isWrite != 0);
            game.isInCallback = false;
            game.Pointer = pointer;
        }

        private Member[] MembersOf(object item)
        {
            var type = item.GetType();
            if (type.IsValueType)
            {
                throw new LagfairException($"{type.Name} is a struct, so only a copy of it would be scaled");
            }
            return memberFinder.MembersOf(type);
        }

        private Node Find(object item)
        {
            if (!nodes.TryGetValue(item, out var node))
            {
                throw new LagfairException($"this {item.GetType().Name} has not been added");
            }
            return node;
        }

        private void AddValues(Node node, object item, string? component, Member[] members)
        {
            using var arena = new Arena();
            // A component may be shared among objects, and must still be scaled only once.
            ulong itemNumber = (ulong)itemNumbers.GetValue(item, _ => ++itemCount);
            foreach (var member in members)
            {
                int key = values.Add(item, member);
                node.ValueKeys.Add(key);
                var value = new LagfairValue
                {
                    name = arena.Text(member.Name),
                    component = arena.Text(component),
                    attribute = arena.Text(member.Attribute),
                    number_type = (int)member.Kind.NumberType,
                    count = (nuint)member.Kind.Count,
                    key = (ulong)key,
                    identity = (itemNumber << StorageIndexBits) | (uint)member.StorageIndex,
                    is_field = member.Property == null,
                };
                Check(Native.lagfair_game_add_value(Raw, node.Id, &value));
            }
        }

        /// <summary>An object that has been added, and its place among the others.</summary>
        private sealed class Node
        {
            public readonly List<int> ValueKeys = new List<int>();
            public readonly HashSet<Node> Children = new HashSet<Node>();
            public object Item = null!;
            public Node? Parent;
            public ulong Id;
        }

        /// <summary>Compares by reference, because two records with equal fields are still two objects.</summary>
        private sealed class ReferenceComparer : IEqualityComparer<object>
        {
            public new bool Equals(object? first, object? second) => ReferenceEquals(first, second);

            public int GetHashCode(object item) => RuntimeHelpers.GetHashCode(item);
        }
    }
}
