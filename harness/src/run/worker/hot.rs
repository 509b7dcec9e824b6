//! Where the instructions in callgrind's files go.

use std::collections::HashMap;

use crate::results::Hot;
use crate::sorting::Sort;

/// So many functions are listed, if each has this share.
const MOST_FUNCTIONS: usize = 8;
const LEAST_SHARE: f64 = 0.01;

/// The loop that calls a contender may be compiled into one of these, and the contender with it.
const LOOPS: [&str; 6] = [
    "::fold",
    "::for_each",
    "::spec_extend",
    "::extend_trusted",
    "::call",
    "::call_mut",
];

/// By function, the instructions that it ran itself.
#[derive(Default)]
pub(super) struct Functions(HashMap<String, i64>);

impl Functions {
    /// Adds a file so many `times`. Our own loop, with all that was inlined into it, goes by the
    /// name of the `contender`.
    pub fn add(&mut self, file: &str, times: i64, contender: &str) {
        let (mut own, mut calls) = (HashMap::<_, i64>::new(), Vec::new());
        let (mut object, mut function, mut is_of_call) = ("", ("", ""), false);
        for line in file.lines() {
            match line.split_once('=') {
                Some(("ob", name)) => object = name,
                Some(("fn", name)) => function = (name, object),
                Some(("cfn", callee)) => calls.push((function.0, callee)),
                // The next line is the cost of the callee, which has lines of its own.
                Some(("calls", _)) => is_of_call = true,
                _ if line.starts_with(|c: char| c.is_ascii_digit())
                    && !std::mem::take(&mut is_of_call) =>
                {
                    *own.entry(function).or_default() += line
                        .split(' ')
                        .nth(1)
                        .and_then(|it| it.parse().ok())
                        .unwrap_or(0);
                }
                _ => {}
            }
        }
        let is_ours = |name: &str| {
            ["bakeoff::", "<bakeoff::", "bakeoff_counted"]
                .iter()
                .any(|it| name.starts_with(it))
                && !name.contains("alloc")
        };
        let mut ours = Vec::from_iter(own.keys().map(|it| it.0).filter(|it| is_ours(it)));
        while let Some(&(_, callee)) = calls.iter().find(|(caller, callee)| {
            ours.contains(caller) && !ours.contains(callee) && is_a_loop_of_std(callee)
        }) {
            ours.push(callee);
        }
        for ((name, object), count) in own {
            let name = match ours.contains(&name) {
                true => format!("{contender}, with all that was inlined"),
                false => readable(name, object),
            };
            *self.0.entry(name).or_default() += times * count;
        }
    }

    pub fn hottest(self) -> Vec<Hot> {
        let total: i64 = self.0.values().filter(|&&it| it > 0).sum();
        let mut all = Vec::from_iter(self.0);
        all.order_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        let hot = |(function, count)| Hot {
            function,
            share: count as f64 / total as f64,
        };
        all.into_iter()
            .map(hot)
            .take_while(|it| it.share >= LEAST_SHARE)
            .take(MOST_FUNCTIONS)
            .collect()
    }
}

fn is_a_loop_of_std(name: &str) -> bool {
    let name = readable(name, "");
    ["core::", "alloc::", "&"]
        .iter()
        .any(|it| name.starts_with(it))
        && LOOPS.iter().any(|it| name.ends_with(it))
}

/// Without hashes, generic arguments, the traits of methods and the depth of a recursion.
fn readable(name: &str, object: &str) -> String {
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
    fn a_function_has_its_own_instructions_and_our_loop_is_the_contenders() {
        let file = "ob=/bench\nfn=bakeoff_counted\n0 5\ncfn=<core::iter::Map<I,F> as Iterator>::fold\ncalls=1 0\n0 95\n\n\
            fn=<core::iter::Map<I,F> as Iterator>::fold\n0 20\ncfn=mine::slow\ncalls=3 0\n0 75\n\n\
            fn=mine::slow\n7 50\n8 25\n\ntotals: 100\n";
        let mut functions = Functions::default();
        functions.add(file, 1, "new");
        let all = functions.hottest();
        assert_eq!(
            Vec::from_iter(all.iter().map(|it| (&*it.function, it.share))),
            [
                ("mine::slow", 0.75),
                ("new, with all that was inlined", 0.25)
            ]
        );
    }
}
