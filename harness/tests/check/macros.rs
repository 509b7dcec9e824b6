//! Every form of `tests!`. Each test passes only if its worker finds its way back to it.

use bakeoff::Problem;

fn count_spaces() -> Problem<String, usize> {
    Problem::new("count-spaces")
        .shape("prose", |d, n| d.string(n, "ab \n"))
        .sizes([16, 64])
        .reference("chars", |s| s.chars().filter(|&c| c == ' ').count())
        .contender_with("split", |c| {
            c.call(|s| s.split(' ').count() - 1).max_size(32)
        })
        .contender_with("aborts", |c| {
            c.call(|_| std::process::abort()).known_wrong()
        })
}

mod generic {
    use bakeoff::{Drawable, Problem};

    pub fn sort<T: Drawable + Ord + Clone + std::fmt::Debug + 'static>() -> Problem<Vec<T>, Vec<T>>
    {
        Problem::new("sort")
            .shape("random", |d, n| d.vec(n, |d| d.any::<T>()))
            .sizes([4])
            .reference_with("stable", |c| c.in_place(|v| v.sort()))
            .contender_with("unstable", |c| {
                c.staged(|run| {
                    run.prepare(|v| v.clone())
                        .time_mut(|v| v.sort_unstable())
                        .finish(|(v, ())| v)
                })
            })
    }

    pub fn sort_flags() -> Problem<Vec<bool>, Vec<bool>> {
        sort()
    }
}

bakeoff::tests!(
    count_spaces,
    generic::sort_flags,
    sort_u32 = generic::sort::<u32>,
);

/// It is enough that these compile. Tests inside a function are not run.
#[expect(dead_code, unnameable_test_items)]
fn hundreds_of_entries() {
    macro_rules! doubled {
        ([] $($name:ident)*) => {
            bakeoff::internal::paste! {
                $(use count_spaces as $name;)*
                bakeoff::tests!($($name, [<own_ $name>] = generic::sort::<u8>),*);
            }
        };
        ([$_:tt $($times:tt)*] $($name:ident)*) => {
            bakeoff::internal::paste! { doubled!([$($times)*] $([<$name a>] [<$name b>])*); }
        };
    }
    doubled!([1 2 3 4 5 6 7] problem_);
}
