//! Lagfair's runtime as a C library. `include/lagfair.h` is generated from it, and starts with the
//! rules that every function's safety rests on.
#![expect(unsafe_code, reason = "C hands over raw pointers")]

mod aiming;
mod boundary;
mod decorators;
mod editor;
mod listener;
mod player;
mod profile;
mod scaler;
mod timing;
