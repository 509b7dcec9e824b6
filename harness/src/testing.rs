//! Problems as tests.

use std::io::{self, Write};
use std::rc::Rc;

use ::check::{CasesBar, Check, Settings, problems_with_saved_failures};
use protocol::Stop;
use remote::Worker;
use results::Checked;
use wording::Account;
use worker::{AnyProblem, InProcess, Problem};

/// Makes a `#[test]` of each problem, which fails unless all of its contenders agree.
///
/// An entry is the path of a `fn() -> Problem`, and `sort` gives the test `sort_agrees`. To choose
/// the name, or to give type arguments, write `name = path::to::problem::<u32>`.
///
/// A failure is shrunk, printed with a command that replays it, and saved in
/// `bakeoff-regressions/`. `BAKEOFF_SEED` and `BAKEOFF_CASES` change the cases and their number.
///
/// ```
/// use bakeoff::Problem;
///
/// fn midpoint() -> Problem<(u32, u32), u32> {
///     Problem::new("midpoint")
///         .shape("any", |d, _| d.any::<(u32, u32)>())
///         .reference("wide", |&(a, b)| ((u64::from(a) + u64::from(b)) / 2) as u32)
///         .contender("bits", |&(a, b)| (a & b) + ((a ^ b) >> 1))
/// }
///
/// bakeoff::tests!(midpoint, average = midpoint);
/// ```
///
/// # The strict allocator
///
/// For `unsafe` contenders, this checks with buffers at every alignment, junk in fresh and freed
/// memory, and guard pages. It installs a global allocator, so a test target says it once, and all
/// of its problems are then checked so.
///
/// ```standalone_crate
/// # fn sum() -> bakeoff::Problem<u8, u8> { bakeoff::Problem::new("sum") }
/// bakeoff::tests!(allocator = strict; sum);
/// ```
#[macro_export]
macro_rules! tests {
    () => {};
    (allocator = strict; $($($first:ident)::+ $(= $problem:expr)? $(, $($rest:tt)*)?)?) => {$(
        // Inside a test, so that a bench target which includes this file is left with `main!`'s.
        $crate::__test!({
            #[global_allocator]
            static BAKEOFF_ALLOCATOR: $crate::internal::Counting<::std::alloc::System> =
                $crate::internal::Counting(::std::alloc::System);
        } $($first)::+ $(= $problem)?);
        $($crate::tests!($($rest)*);)?
    )?};
    // It takes no recursion, so there may be any number of entries.
    ($($($part:ident)::+ $(= $problem:expr)?),+ $(,)?) => {
        $($crate::__test!({} $($part)::+ $(= $problem)?);)+
    };
    ($($other:tt)+) => {
        compile_error!("each entry of `tests!` is `problem`, `path::to::problem` or `name = path::to::problem::<T>`, with commas between");
    };
}

/// One entry of `tests!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __test {
    ({$($item:item)?} $name:ident = $problem:expr) => {
        use $crate::internal::root::*;

        $crate::__register!($name = $problem);

        #[test]
        fn $name() {
            $($item)?
            $crate::internal::test(module_path!(), stringify!($name), $problem);
        }
    };
    ($items:tt $($part:ident)::+) => {
        $crate::internal::paste! {
            $crate::__test!($items [<$($part _)+ agrees>] = $($part)::+);
        }
    };
}

/// Only `cargo bakeoff bench` needs a list of them.
#[cfg(not(feature = "serve"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($($entry:tt)*) => {};
}

/// The body of the test `name` in `module`.
pub fn test<I, O>(module: &str, name: &str, build: fn() -> Problem<I, O>) {
    // A test's name leaves out its crate's.
    let path = Vec::from_iter(module.split("::").skip(1).chain([name])).join("::");
    serve_if_worker(|_| build());
    let settings = Settings::from_env(format!("cargo test {path}"))
        .unwrap_or_else(|message| panic!("{message}"));
    let problem = build();
    let name = AnyProblem::about(&problem).name.clone();
    let saved = settings.regressions.iter();
    let mut others = Vec::from_iter(saved.flat_map(|it| problems_with_saved_failures(it)));
    others.retain(|other| *other != name);
    let tries_all = settings.tries_all;
    let checked = check(problem, test_arguments(&path), 0, settings);
    match tries_all {
        // Whoever has waited for that wants to see it.
        true => warn(&checked.coverage(&name)),
        false => print!("{}", checked.coverage(&name)),
    }
    // A test cannot know the problems of other tests, so this is no warning.
    if !others.is_empty() {
        let others = others.join("`, `");
        println!(
            "{name}: there are also saved failures of `{others}`, which are left to their own tests"
        );
    }
    // A mistake could hide behind these, so they are not for `--nocapture` alone.
    warn(&checked.doubts(&name));
    if !checked.passed() {
        fail(&checked.account(&name));
    }
}

/// The arguments that make a test binary run one test, with its stderr left alone.
pub fn test_arguments(path: &str) -> Vec<String> {
    [path, "--exact", "--nocapture", "--include-ignored"]
        .map(String::from)
        .to_vec()
}

/// If this process was started as a worker, becomes one for the problem that `build` makes of an index.
pub fn serve_if_worker<I, O>(build: impl FnOnce(usize) -> Problem<I, O> + Send) {
    worker::serve_if_worker(|index| build(index).into());
}

/// Checks a problem. Run with `arguments`, this executable has to reach [`serve_if_worker`], which
/// is given `index`.
pub fn check<I, O>(
    problem: Problem<I, O>,
    arguments: Vec<String>,
    index: usize,
    settings: Settings,
) -> Checked {
    let problem = AnyProblem::from(problem);
    let mut bar = CasesBar::new(&problem.name);
    let mut worker = Worker::new(Rc::clone(&problem.about), arguments, index);
    worker.can_be_strict = worker::compiled().has_allocator;
    let runner = worker.unless(settings.in_process, || {
        Box::new(InProcess::remembering(problem.into()))
    });
    let mut check = Check::new(runner, settings);
    if let Err(Stop::Unavailable(why)) = ::check::run(&mut check, &mut |reached| bar.show(&reached))
    {
        fail(&why);
    }
    for warning in check.unisolated().iter().chain(&check.unreplayed) {
        warn(&format!("{warning}\n"));
    }
    check.checked()
}

/// A panic would add a backtrace of the harness, which says nothing about the contenders.
fn fail(message: &str) -> ! {
    eprintln!("\n{message}");
    std::panic::resume_unwind(Box::new(message.to_owned()))
}

/// Prints past the test runner's capture, which hides all that a passing test says.
fn warn(lines: &str) {
    // There is nowhere to report that stderr is closed.
    let _ = io::stderr().write_all(lines.as_bytes());
}
