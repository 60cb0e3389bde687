#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Lagfair.Interop;

namespace Lagfair
{
    /// <summary>
    /// The base of every class that wraps an object of the native library. It owns that object's memory until
    /// it is disposed. Use it from one thread at a time.
    /// </summary>
    public abstract unsafe class Handle : IDisposable
    {
        /// <summary>The native object. It is null once this has been disposed.</summary>
        private protected void* Pointer;

        /// <summary>Whether the native object belongs to another handle, which will free it.</summary>
        private protected bool IsBorrowed;

        private GCHandle self;
        private ExceptionDispatchInfo? callbackException;

        /// <summary>
        /// The pointer that the library passes to a callback, from which <see cref="FromUserData"/> finds this
        /// object again. Once it has been asked for, this object stays alive until it is disposed.
        /// </summary>
        private protected void* UserData
        {
            get
            {
                if (!self.IsAllocated)
                {
                    self = GCHandle.Alloc(this);
                }
                return (void*)GCHandle.ToIntPtr(self);
            }
        }

        /// <summary>Frees the native object. Any later use throws a <see cref="LagfairException"/>.</summary>
        public void Dispose()
        {
            if (!IsBorrowed)
            {
                Release();
            }
        }

        /// <summary>Makes this handle unusable, and frees the native object unless it is borrowed.</summary>
        internal virtual void Release()
        {
            if (!IsBorrowed)
            {
                Free();
            }
            Pointer = null;
            if (self.IsAllocated)
            {
                self.Free();
            }
        }

        private protected static object FromUserData(void* userData) => GCHandle.FromIntPtr((IntPtr)userData).Target;

        /// <summary>Calls the library's function that frees this kind of object.</summary>
        private protected abstract void Free();

        /// <summary>
        /// Saves the first exception that the game's code throws inside a callback. An exception cannot pass
        /// through native code, so <see cref="Check"/> throws it after the library has returned.
        /// </summary>
        private protected void DeferException(Exception error)
        {
            callbackException ??= ExceptionDispatchInfo.Capture(error);
        }

        /// <summary>
        /// Throws a callback's saved exception, or else the library's error, if there is one. Otherwise it
        /// returns whether the call gave a result.
        /// </summary>
        private protected virtual bool Check(LagfairStatus status)
        {
            var pending = callbackException;
            callbackException = null;
            pending?.Throw();
            return status.Check();
        }
    }
}
