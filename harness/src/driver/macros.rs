//! `main!`.

/// Makes problems into the `main` of a bench target that has `harness = false`.
///
/// Under `cargo bench` it checks the contenders, measures them, prints the ranking and writes the
/// report; `cargo bench -- --help` lists the flags. Under `cargo test` or nextest it is a test
/// binary that gives each contender one small case, and writes no files.
///
/// An entry is a function that returns a [`Problem`](crate::Problem): its path, or `name = path`.
///
/// ```no_run
/// use bakeoff::Problem;
///
/// fn sort<T: bakeoff::Drawable + Ord + Clone + std::fmt::Debug + 'static>() -> Problem<Vec<T>, Vec<T>> {
///     Problem::new(format!("sort-{}", std::any::type_name::<T>()))
///         .shape("random", |d, n| d.vec(n, |d| d.any::<T>()))
///         .reference_with("stable", |c| c.in_place(|v| v.sort()))
///         .contender_with("unstable", |c| c.in_place(|v| v.sort_unstable()))
/// }
///
/// bakeoff::main!(bytes = sort::<u8>, words = sort::<u64>);
/// ```
///
/// # Allocators
///
/// To measure the heap, it installs a global allocator that wraps the system's. To wrap another,
/// give it first, as a value or as the name of a `static`, in place of your `#[global_allocator]`:
///
/// ```no_run
/// # fn sum() -> bakeoff::Problem<u8, u8> { bakeoff::Problem::new("sum") }
/// bakeoff::main!(allocator = std::alloc::System; sum);
/// ```
///
/// If a dependency installs one already, `allocator = none` leaves it be, and the heap unmeasured:
///
/// ```no_run
/// # fn sum() -> bakeoff::Problem<u8, u8> { bakeoff::Problem::new("sum") }
/// bakeoff::main!(allocator = none; sum);
/// ```
#[macro_export]
macro_rules! main {
    (allocator = none; $($entries:tt)*) => {
        fn main() -> ::std::process::ExitCode {
            let target = $crate::internal::driver::Target {
                package: ::core::option_env!("CARGO_PKG_NAME"),
                krate: ::core::module_path!(),
                file: ::core::file!(),
            };
            $crate::internal::driver::main(target, &$crate::__listed!([] $($entries)*))
        }
    };
    // A path is borrowed, since it may name a static.
    (allocator = $($segment:ident)::+; $($entries:tt)*) => {
        $crate::__wrap_allocator!({
            static FOUND: $crate::internal::driver::AnyAllocator = &$($segment)::+;
            FOUND
        });
        $crate::main!(allocator = none; $($entries)*);
    };
    (allocator = $allocator:expr; $($entries:tt)*) => {
        $crate::__wrap_allocator!({
            static FOUND: ::std::sync::LazyLock<$crate::internal::driver::AnyAllocator> =
                ::std::sync::LazyLock::new(|| $crate::internal::driver::settle($allocator));
            *FOUND
        });
        $crate::main!(allocator = none; $($entries)*);
    };
    ($($entries:tt)*) => {
        #[global_allocator]
        static BAKEOFF_ALLOCATOR: $crate::internal::driver::Counting<::std::alloc::System> =
            $crate::internal::driver::Counting(::std::alloc::System);
        $crate::main!(allocator = none; $($entries)*);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __wrap_allocator {
    ($find:block) => {
        #[global_allocator]
        static BAKEOFF_ALLOCATOR: $crate::internal::driver::Counting<
            $crate::internal::driver::Indirect,
        > = {
            let find: fn() -> $crate::internal::driver::AnyAllocator = || $find;
            // SAFETY: `find` reads a static that never changes.
            $crate::internal::driver::Counting(unsafe {
                $crate::internal::driver::Indirect::new(find)
            })
        };
    };
}

/// Turns the entries of `main!` into an array, one at a time.
#[doc(hidden)]
#[macro_export]
macro_rules! __listed {
    ([]) => {
        [::core::compile_error!("`main!` needs at least one function that returns a `Problem`")]
    };
    ([$($label:expr => $path:expr,)+]) => {
        [$($crate::internal::driver::Listed {
            label: $label,
            build: || $crate::internal::erase($path()),
        }),+]
    };
    ([$($done:tt)*] $name:ident = $path:expr $(, $($rest:tt)*)?) => {
        $crate::__listed!([$($done)* ::core::stringify!($name) => $path,] $($($rest)*)?)
    };
    ([$($done:tt)*] $path:expr $(, $($rest:tt)*)?) => {
        $crate::__listed!([$($done)* ::core::stringify!($path) => $path,] $($($rest)*)?)
    };
}
