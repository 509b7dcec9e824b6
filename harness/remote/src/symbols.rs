//! The names of compiled functions. Rust's newer kind has generic arguments in it, which may name any crate.

/// The loop that calls a contender may be compiled into one of these, and the contender with it.
const LOOPS: [&str; 6] = [
    "::fold",
    "::for_each",
    "::spec_extend",
    "::extend_trusted",
    "::call",
    "::call_mut",
];

/// Whether it is the code that calls a contender, and not the allocator that the contender calls.
pub(crate) fn is_ours(name: &str) -> bool {
    let name = readable(name, "");
    (protocol::panics::is_of_the_harness(&name) || name == "bakeoff_counted")
        && !name.contains("alloc")
}

pub fn is_a_loop_of_std(name: &str) -> bool {
    let name = readable(name, "");
    ["core::", "alloc::", "&"]
        .iter()
        .any(|it| name.starts_with(it))
        && LOOPS.iter().any(|it| name.ends_with(it))
}

/// Without hashes, generic arguments, the traits of methods and the depth of a recursion.
pub fn readable(name: &str, object: &str) -> String {
    if name.starts_with("0x") || name == "???" {
        return format!(
            "unnamed code in {}",
            object.rsplit('/').next().unwrap_or(object)
        );
    }
    let name = name.split(".llvm.").next().unwrap_or(name);
    let name = name
        .rsplit_once('\'')
        .filter(|(_, depth)| depth.parse::<u32>().is_ok())
        .map_or(name, |it| it.0);
    // A method of any type says more by its trait.
    let generic = name.strip_prefix('<').and_then(|it| it.split_once(" as "));
    let of_trait = generic
        .filter(|(own, _)| own.len() == 1)
        .map(|(_, rest)| format!("<{rest}"));
    let name = of_trait.as_deref().unwrap_or(name);
    // For each open bracket, whether what is inside it is shown. `<Type as Trait>` starts a path.
    let (mut text, mut open) = (String::new(), Vec::new());
    for (place, character) in name.char_indices() {
        match character {
            '<' => open.push(text.is_empty()),
            '[' if text.ends_with(char::is_alphanumeric) || open.contains(&false) => {
                open.push(false)
            }
            ']' if open.contains(&false) => _ = open.pop(),
            '>' if !name[..place].ends_with('-') => _ = open.pop(),
            ' ' if name[place..].starts_with(" as ") => {
                open.last_mut().into_iter().for_each(|it| *it = false)
            }
            _ if !open.contains(&false) => text.push(character),
            _ => {}
        }
    }
    let is_hash = |part: &str| {
        part.len() == 17 && part.starts_with('h') && u64::from_str_radix(&part[1..], 16).is_ok()
    };
    Vec::from_iter(text.split("::").filter(|it| !it.is_empty() && !is_hash(it))).join("::")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_only_their_paths() {
        for (name, short) in [
            ("mine::parse::h0123456789abcdef", "mine::parse"),
            ("mine::walk'2", "mine::walk"),
            ("mine::f::{{closure}}.llvm.42", "mine::f::{{closure}}"),
            (
                "<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop",
                "alloc::vec::Vec::drop",
            ),
            (
                "core[9f2a]::slice::sort::<[u8; 2], fn() -> u8>",
                "core::slice::sort",
            ),
            ("<I as mine::Sum<F>>::sum", "mine::Sum::sum"),
            ("<[T] as mine::Sum>::sum", "[T]::sum"),
            ("core::slice::<impl [T]>::reverse", "core::slice::reverse"),
            ("0x000000000009a2b0", "unnamed code in libc.so.6"),
        ] {
            assert_eq!(readable(name, "/lib/libc.so.6"), short);
        }
    }

    #[test]
    fn whose_a_function_is_does_not_go_by_its_generic_arguments() {
        let ours =
            "<bakeoff[1f]::problem::staged::Timed<alloc[2e]::vec::Vec<u8>>>::run::{closure#0}";
        let users = "mine[3d]::parse::<bakeoff[1f]::draw::Draw>";
        let allocator = "<bakeoff[1f]::run::Counting<A> as core[4c]::alloc::GlobalAlloc>::alloc";
        assert_eq!([ours, users, allocator].map(is_ours), [true, false, false]);
    }
}
