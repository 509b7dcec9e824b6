//! The entries that `main!` takes.

use std::process::ExitCode;

use bakeoff::Problem;

use crate::run::{SUBJECT, Scratch, Test, ended, named};

/// The values of [`SUBJECT`] that choose these targets.
pub const MANY: &str = "many";
pub const UNUSUAL: &str = "unusual";

pub fn tests() -> Vec<Test> {
    named![there_may_be_hundreds, any_expression_for_a_function_will_do]
}

fn typed<T>() -> Problem<u8, u8> {
    Problem::new(std::any::type_name::<T>())
        .input("one", 1, || 1)
        .reference("copy", |&n| n)
        .contender("twin", |&n| n)
}

fn counted<const N: u8>() -> Problem<u8, u8> {
    typed::<u8>()
}

pub fn many() -> ExitCode {
    macro_rules! doubled {
        ([] $($entries:tt)*) => { bakeoff::main!(allocator = none; $($entries)*); };
        ([$_:tt $($times:tt)*] $($entries:tt)*) => {
            doubled!([$($times)*] $($entries)* $($entries)*);
        };
    }
    doubled!([1 2 3 4 5 6 7] crate::problems::gated, typed::<Vec<u8>>, own = counted::<3>,);
    main()
}

pub fn unusual() -> ExitCode {
    let constants = || {
        bakeoff::main!(allocator = none; counted::<3>, typed::<u8>);
        main()
    };
    assert_eq!(constants(), ExitCode::SUCCESS);
    fn maker(_: u8) -> fn() -> Problem<u8, u8> {
        typed::<u8>
    }
    bakeoff::main!(allocator = none; maker(3), own = typed::<u16>, counted::<{ 1 + 1 }>);
    main()
}

fn there_may_be_hundreds() {
    let scratch = Scratch::new();
    let run = ended(scratch.command("").env(SUBJECT, MANY)).exits(0);
    run.says("384 passed")
        .says("test crate::problems::gated ... ok\ntest typed::<Vec<u8>> ... ok\ntest own ... ok");
}

fn any_expression_for_a_function_will_do() {
    let scratch = Scratch::new();
    let run = ended(scratch.command("").env(SUBJECT, UNUSUAL)).exits(0);
    run.says("test counted::<3> ... ok")
        .says("test maker(3) ... ok")
        .says("3 passed");
}
