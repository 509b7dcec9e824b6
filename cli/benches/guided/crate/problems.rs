//! Each bug as a problem.

use bakeoff::{Draw, Problem};

fn word(d: &mut Draw, _: usize) -> u64 {
    d.any()
}

fn pair(d: &mut Draw, _: usize) -> (u32, u32) {
    d.any()
}

fn bytes(d: &mut Draw, n: usize) -> Vec<u8> {
    d.vec(n, Draw::any)
}

fn steps(d: &mut Draw, n: usize) -> Vec<u8> {
    d.vec(n, |d| d.int(0..100))
}

fn numbers(d: &mut Draw, n: usize) -> Vec<u32> {
    d.vec(n, Draw::any)
}

fn letters(d: &mut Draw, n: usize) -> String {
    d.string(n, "abcdefghijklmnopqrstuvwxyz")
}

fn text(d: &mut Draw, _: usize) -> String {
    d.any()
}

macro_rules! problems {
    ($($input:ident $set:ident::$bug:ident,)*) => {
        $(pub fn $bug() -> Problem<impl std::fmt::Debug, bool> {
            Problem::new(stringify!($bug))
                .shape("any", $input)
                .reference("right", |_| false)
                .contender("wrong", |input| bugs::$set::$bug(input))
        })*

        /// The fuzz target of the bug with this name.
        pub fn target(name: &str) -> fn(&[u8]) {
            match name {
                $(stringify!($bug) => |bytes| bakeoff::fuzz($bug, bytes),)*
                _ => panic!("there is no bug {name}"),
            }
        }

        #[cfg(test)]
        bakeoff::tests!($($bug),*);
    };
}

bugs::with_bugs!(problems);
