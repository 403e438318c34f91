//! Better compile errors for `.chain()` and the like on something that is not a system.

use safi_ecs::IntoSystem;

use super::config::{IntoLabel, IntoSystems, Systems};
use crate::Span;

macro_rules! methods {
    ($($name:ident [$($generics:tt)*] ($($argument:ident: $type:ty)?);)*) => {$(
        #[doc = concat!("See [`IntoSystems::", stringify!($name), "`].")]
        fn $name<Marker, $($generics)*>(&mut self, $($argument: $type)?) -> Systems
        where
            Self: IntoSystems<Marker> + Clone,
        {
            IntoSystems::$name(self.clone(), $($argument)?)
        }
    )*};
}

/// Makes the compiler say which parameter is wrong in `(a, b).chain()` or `a.after(b)`. The prelude
/// brings it into scope, and there is no need to call it.
///
/// If [`IntoSystems`] does not apply, rustc says only that the method is missing. It then tries these
/// methods, which every function and tuple has, and reports their unmet bound in full. They take
/// `&mut self` so that they are tried last.
pub trait SystemDiagnostics<Shape> {
    methods! {
        after [M] (other: impl IntoLabel<M>);
        before [M] (other: impl IntoLabel<M>);
        chain [] ();
        first [] ();
        last [] ();
        in_set [] (set: &str);
        named [] (name: &str);
        run_if [M] (condition: impl IntoSystem<bool, M> + Clone);
        every [] (period: impl Into<Span>);
        every_n [] (runs: u32);
    }
}

macro_rules! shapes {
    () => {
        impl<Func: Fn() -> Out, Out> SystemDiagnostics<fn() -> Out> for Func {}
    };
    ($first:ident $($rest:ident)*) => {
        impl<Func, Out, $first, $($rest),*> SystemDiagnostics<fn($first, $($rest),*) -> Out> for Func
        where
            Func: Fn($first, $($rest),*) -> Out
        {}
        impl<$first, $($rest),*> SystemDiagnostics<()> for ($first, $($rest),*) {}
        shapes!($($rest)*);
    };
}
shapes!(A B C D E F G H I J K L M N O P Q R S T U V W X);
