//! The problems that a test target names in `tests!`, as `cargo bakeoff bench` builds it: without
//! the test harness, and with this `main`.

use std::process::ExitCode;

use super::Listed;

pub use inventory::submit;

/// A target with an allocator of its own is built without this one.
#[cfg(feature = "counting")]
#[global_allocator]
static ALLOCATOR: worker::Counting<std::alloc::System> = worker::Counting(std::alloc::System);

/// One entry of `tests!`.
pub struct Registered {
    /// Its module, and the line in that.
    pub place: (&'static str, u32),
    /// The text of the path to its function.
    pub path: &'static str,
    /// Its test's name, and that function.
    pub listed: Listed,
}

inventory::collect!(Registered);

/// The whole of that target's `main`.
pub fn main() -> ExitCode {
    let mut all = Vec::from_iter(inventory::iter::<Registered>);
    all.sort_unstable_by_key(|it| (it.place, it.listed.label));
    // A problem may have two tests.
    let mut seen = std::collections::HashSet::new();
    all.retain(|it| seen.insert((it.place.0, it.path.replace(' ', ""))));
    let problems = Vec::from_iter(all.iter().map(|it| it.listed));
    super::serve(&problems).unwrap_or_else(|| super::refuse("this test target"))
}

/// Adds an entry of `tests!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($name:ident = $problem:expr) => {
        $crate::internal::registry::submit! {
            $crate::internal::registry::Registered {
                place: (module_path!(), line!()),
                path: stringify!($problem),
                listed: $crate::__listed!(@labelled concat!(module_path!(), "::", stringify!($name)); $problem),
            }
        }
    };
}
