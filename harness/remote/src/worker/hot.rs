//! Where the instructions in callgrind's files go.

use std::collections::HashMap;

use protocol::Hot;

use crate::symbols::{is_a_loop_of_std, is_ours, readable};

/// So many functions are listed, if each has this share.
const MOST_FUNCTIONS: usize = 8;
const LEAST_SHARE: f64 = 0.01;

/// By function, the instructions that it ran itself.
#[derive(Default)]
pub struct Functions(HashMap<String, i64>);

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

    pub fn counts(self) -> HashMap<String, i64> {
        self.0
    }

    pub(super) fn hottest(self) -> Vec<Hot> {
        let total: i64 = self.0.values().filter(|&&it| it > 0).sum();
        let mut all = Vec::from_iter(self.0);
        all.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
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

#[cfg(test)]
mod tests {
    use super::*;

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
