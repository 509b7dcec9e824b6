//! `main!`.

/// Makes problems into the `main` of a bench target that has `harness = false`.
///
/// Under `cargo bench` it checks the contenders, measures them, prints the ranking and writes the
/// report; `cargo bench --bench NAME -- --help` lists the flags. Under `cargo test` or nextest it is a test
/// binary that gives each contender one small case, and writes no files.
///
/// An entry is a function that returns a [`Problem`](crate::Problem): its path, or `name = path`.
///
/// ```no_run,standalone_crate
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
/// To measure the heap, and to check with the [strict allocator](crate::tests!), it installs a global
/// allocator that wraps the system's. To wrap another, give it first, as a value or as the name of a `static`, in place of your `#[global_allocator]`:
///
/// ```no_run,standalone_crate
/// # fn sum() -> bakeoff::Problem<u8, u8> { bakeoff::Problem::new("sum") }
/// bakeoff::main!(allocator = std::alloc::System; sum);
/// ```
///
/// If a dependency installs one already, `allocator = none` leaves it be, and the heap unmeasured:
///
/// ```no_run,standalone_crate
/// # fn sum() -> bakeoff::Problem<u8, u8> { bakeoff::Problem::new("sum") }
/// bakeoff::main!(allocator = none; sum);
/// ```
#[macro_export]
macro_rules! main {
    (allocator = none; $($entries:tt)*) => {
        $crate::__main!({} $($entries)*);
    };
    // A path is borrowed, since it may name a static.
    (allocator = $($segment:ident)::+; $($entries:tt)*) => {
        $crate::__main!([&$($segment)::+] $($entries)*);
    };
    (allocator = $allocator:expr; $($entries:tt)*) => {
        $crate::__main!([::std::boxed::Box::leak(::std::boxed::Box::new($allocator))] $($entries)*);
    };
    ($($entries:tt)*) => {
        #[global_allocator]
        static BAKEOFF_ALLOCATOR: $crate::internal::Counting<::std::alloc::System> =
            $crate::internal::Counting(::std::alloc::System);
        $crate::__main!({} $($entries)*);
    };
}

/// `main`, given either the user's allocator or a block to start with.
#[doc(hidden)]
#[macro_export]
macro_rules! __main {
    ([$allocator:expr] $($entries:tt)*) => {
        #[global_allocator]
        static BAKEOFF_ALLOCATOR: $crate::internal::Counting<$crate::internal::Chosen> =
            $crate::internal::Counting($crate::internal::Chosen);
        $crate::__main!({ $crate::internal::choose_allocator($allocator) } $($entries)*);
    };
    ($start:block $($entries:tt)*) => {
        use $crate::internal::root::*;

        fn main() -> ::std::process::ExitCode {
            $start
            let target = $crate::internal::Target {
                package: ::core::option_env!("CARGO_PKG_NAME"),
                folder: ::core::option_env!("CARGO_MANIFEST_DIR"),
                krate: ::core::module_path!(),
                file: ::core::file!(),
            };
            $crate::internal::main(target, &$crate::__listed!($($entries)*))
        }

        // It exists only if libtest has replaced `main`, and would otherwise say nothing.
        #[test]
        #[ignore = "`bakeoff::main!` runs only in a `[[bench]]` with `harness = false` in Cargo.toml"]
        fn bakeoff_main() {}
    };
}

/// Turns the entries of `main!` into an array.
#[doc(hidden)]
#[macro_export]
macro_rules! __listed {
    () => {
        [::core::compile_error!("`main!` needs at least one function that returns a `Problem`")]
    };
    (@labelled $label:expr; $_path:expr; $build:expr) => {
        $crate::__listed!(@labelled $label; $build)
    };
    (@labelled $label:expr; $build:expr) => {
        $crate::internal::Listed {
            label: $label,
            build: || $crate::internal::transferable!($build()).into(),
        }
    };
    (@each [$($done:tt)*]) => { [$($done)*] };
    (@each [$($done:tt)*] $name:ident = $build:expr $(, $($rest:tt)*)?) => {
        $crate::__listed!(@each [
            $($done)* $crate::__listed!(@labelled ::core::stringify!($name); $build),
        ] $($($rest)*)?)
    };
    (@each [$($done:tt)*] $build:expr $(, $($rest:tt)*)?) => {
        $crate::__listed!(@each [
            $($done)* $crate::__listed!(@labelled ::core::stringify!($build); $build),
        ] $($($rest)*)?)
    };
    // The usual entries take no recursion, so there may be any number of them. The first rule is
    // for arguments of one token each, such as constants, and the second for any types.
    ($($first:ident $(:: $part:ident)* $(::<$($argument:tt),+>)? $(= $build:expr)?),+ $(,)?) => {
        [$($crate::__listed!(@path [$first $($part)*] [$($($argument),+)?] $($build)?)),+]
    };
    ($($first:ident $(:: $part:ident)* $(::<$($argument:ty),+>)? $(= $build:expr)?),+ $(,)?) => {
        [$($crate::__listed!(@path [$first $($part)*] [$($($argument),+)?] $($build)?)),+]
    };
    (@path [$first:ident $($part:ident)*] [$($($argument:tt),+)?] $($build:expr)?) => {
        $crate::__listed!(
            @labelled ::core::concat!(
                ::core::stringify!($first)
                $(, "::", ::core::stringify!($part))*
                $(, "::<", ::core::stringify!($($argument),+), ">")?
            );
            $first $(:: $part)* $(::<$($argument),+>)?
            $(; $build)?
        )
    };
    ($($entries:tt)+) => {
        $crate::__listed!(@each [] $($entries)+)
    };
}
