//! Help other than scaling. Vectors may be 2D or 3D, and results are of the same kind.

mod aiming;
mod decorators;
mod timing;
