//! Each bug as a fuzz target that one would write by hand.

fn word(bytes: &[u8]) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.first_chunk()?))
}

fn pair(bytes: &[u8]) -> Option<(u32, u32)> {
    word(bytes).map(|it| (it as u32, (it >> 32) as u32))
}

fn bytes(bytes: &[u8]) -> Option<Vec<u8>> {
    Some(bytes.to_vec())
}

fn steps(bytes: &[u8]) -> Option<Vec<u8>> {
    Some(bytes.iter().map(|it| it % 100).collect())
}

fn numbers(bytes: &[u8]) -> Option<Vec<u32>> {
    Some(
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&it| u32::from_le_bytes(it))
            .collect(),
    )
}

fn letters(bytes: &[u8]) -> Option<String> {
    text(bytes).filter(|_| bytes.iter().all(u8::is_ascii_lowercase))
}

fn text(bytes: &[u8]) -> Option<String> {
    String::from_utf8(bytes.to_vec()).ok()
}

macro_rules! targets {
    ($($input:ident $set:ident::$bug:ident,)*) => {
        /// That of the bug with this name.
        pub fn target(name: &str) -> fn(&[u8]) {
            match name {
                $(stringify!($bug) => |it| assert!(!$input(it).is_some_and(|it| bugs::$set::$bug(&it)), "wrong-answer"),)*
                _ => panic!("there is no bug {name}"),
            }
        }
    };
}

bugs::with_bugs!(targets);
