use std::fmt::Debug;

/// A number, or a vector of two or three, that can be scaled.
///
/// Arithmetic happens on the exact form, so an integer rounds from its unrounded base.
pub trait Scalable: Copy + PartialEq {
    /// The value's components: `[f64; 1]`, `[f64; 2]` or `[f64; 3]`.
    type Exact: Copy + Debug + Default + PartialEq + AsRef<[f64]> + AsMut<[f64]>;

    /// The components, with nothing lost.
    fn to_exact(self) -> Self::Exact;

    /// The nearest value that this type can hold.
    fn from_exact(exact: Self::Exact) -> Self;
}

macro_rules! scalable {
    ($($number:ty),+ => |$exact:ident| $nearest:expr) => {$(
        impl Scalable for $number {
            type Exact = [f64; 1];

            #[inline]
            fn to_exact(self) -> [f64; 1] {
                [self as f64]
            }

            #[inline]
            fn from_exact([$exact]: [f64; 1]) -> Self {
                $nearest as $number
            }
        }

        scalable!(vector $number, 2);
        scalable!(vector $number, 3);
    )+};
    (vector $number:ty, $length:literal) => {
        impl Scalable for [$number; $length] {
            type Exact = [f64; $length];

            #[inline]
            fn to_exact(self) -> Self::Exact {
                self.map(|component| component as f64)
            }

            #[inline]
            fn from_exact(exact: Self::Exact) -> Self {
                exact.map(|component| <$number>::from_exact([component]))
            }
        }
    };
}

scalable!(f32, f64 => |exact| exact);
scalable!(i8, i16, i32, i64, u8, u16, u32, u64, usize => |exact| exact.round());
