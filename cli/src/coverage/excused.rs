//! The lines that no input could reach: those that say so, and those for another processor.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::process::Command;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, Local, Pat, Stmt, UnOp};

/// What rustc says of this machine, as lines such as `target_feature="avx2"`.
pub struct Processor(String);

impl Processor {
    /// If rustc does not answer, nothing is taken to be for another.
    pub fn this() -> Self {
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        let output = rustc.args(["--print=cfg", "-Ctarget-cpu=native"]).output();
        Self(String::from_utf8_lossy(&output.map(|it| it.stdout).unwrap_or_default()).into())
    }

    fn has(&self, setting: &str) -> Option<bool> {
        (!self.0.is_empty()).then(|| self.0.lines().any(|it| it == setting))
    }
}

pub(super) fn lines(source: &str, processor: &Processor) -> BTreeSet<usize> {
    let mut finder = Finder {
        processor,
        known: HashMap::new(),
        lines: BTreeSet::new(),
    };
    // By tokens, so that those in macros are found too.
    finder.find_unreachable(source.parse().unwrap_or_default());
    if let Ok(file) = syn::parse_file(source) {
        // A function that detects a feature may come after its callers.
        (0..2).for_each(|_| finder.visit_file(&file));
    }
    finder.lines
}

struct Finder<'a> {
    processor: &'a Processor,
    /// The functions and variables whose value depends on the processor alone.
    known: HashMap<String, bool>,
    lines: BTreeSet<usize>,
}

impl Finder<'_> {
    fn excuse(&mut self, from: Span, to: Span) {
        self.lines.extend(from.start().line..=to.end().line);
    }

    fn find_unreachable(&mut self, tokens: TokenStream) {
        let mut name = None;
        for token in tokens {
            match token {
                TokenTree::Ident(it) => {
                    name = (it == "unreachable" || it == "unreachable_unchecked").then_some(it)
                }
                TokenTree::Group(group) => match name.take() {
                    Some(name) => self.excuse(name.span(), group.span()),
                    None => self.find_unreachable(group.stream()),
                },
                TokenTree::Punct(it) if it.as_char() == '!' => {}
                _ => name = None,
            }
        }
    }

    /// That of a condition on this processor, unless it depends on the input.
    fn value(&self, condition: &Expr) -> Option<bool> {
        match condition {
            Expr::Paren(it) => self.value(&it.expr),
            Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => Some(!self.value(&it.expr)?),
            Expr::Binary(it) if matches!(it.op, BinOp::And(_) | BinOp::Or(_)) => {
                let (deciding, sides) = (
                    matches!(it.op, BinOp::Or(_)),
                    [&it.left, &it.right].map(|it| self.value(it)),
                );
                if sides.contains(&Some(deciding)) {
                    Some(deciding)
                } else {
                    sides[0].and(sides[1])
                }
            }
            Expr::Call(it) if it.args.is_empty() => self.value(&it.func),
            Expr::Path(it) => self
                .known
                .get(&it.path.segments.last()?.ident.to_string())
                .copied(),
            Expr::Macro(it) => {
                let (name, argument) = (
                    it.mac.path.segments.last()?.ident.to_string(),
                    it.mac.tokens.to_string().replace(' ', ""),
                );
                if name.ends_with("_feature_detected") {
                    self.processor.has(&format!("target_feature={argument}"))
                } else {
                    // The build's features need not be the machine's.
                    let is_of_machine =
                        argument.starts_with("target_") && !argument.starts_with("target_feature");
                    self.processor
                        .has(&argument)
                        .filter(|_| name == "cfg" && is_of_machine)
                }
            }
            _ => None,
        }
    }

    fn learn(&mut self, name: &syn::Ident, value: Option<bool>) {
        match value {
            Some(value) => self.known.insert(name.to_string(), value),
            None => self.known.remove(&name.to_string()),
        };
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        if let [Stmt::Expr(body, None)] = &function.block.stmts[..] {
            self.learn(&function.sig.ident, self.value(body));
        }
        let outside = self.known.clone();
        visit::visit_item_fn(self, function);
        self.known = outside;
    }

    fn visit_local(&mut self, local: &Local) {
        if let (Pat::Ident(name), Some(init)) = (&local.pat, &local.init) {
            self.learn(
                &name.ident,
                self.value(&init.expr).filter(|_| name.mutability.is_none()),
            );
        }
        visit::visit_local(self, local);
    }

    fn visit_expr_if(&mut self, it: &syn::ExprIf) {
        match (self.value(&it.cond), &it.else_branch) {
            (Some(false), _) => self.excuse(it.then_branch.span(), it.then_branch.span()),
            (Some(true), Some((_, other))) => self.excuse(other.span(), other.span()),
            _ => {}
        }
        visit::visit_expr_if(self, it);
    }

    fn visit_block(&mut self, block: &Block) {
        for statement in &block.stmts {
            self.visit_stmt(statement);
            // What follows a fast path that always returns is for other processors.
            if let Some(fast) = branch_in(statement).filter(|it| self.value(&it.cond) == Some(true))
                && returns(&fast.then_branch)
            {
                self.excuse(fast.then_branch.brace_token.span.close(), block.span());
            }
        }
    }
}

/// The `if` that a statement is, or that its block ends with.
fn branch_in(statement: &Stmt) -> Option<&syn::ExprIf> {
    match statement {
        Stmt::Expr(Expr::If(it), _) => Some(it),
        Stmt::Expr(Expr::Block(it), _) => branch_in(it.block.stmts.last()?),
        _ => None,
    }
}

fn returns(block: &Block) -> bool {
    match block.stmts.last() {
        Some(Stmt::Expr(Expr::Unsafe(it), _)) => returns(&it.block),
        last => matches!(last, Some(Stmt::Expr(Expr::Return(_), _))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line that ends in `// no` is excused, and none that ends in `// yes`.
    #[test]
    fn only_what_no_input_could_reach_is_excused() {
        let source = r#"fn f(v: &[u8]) -> u8 {
            if v.len() > 64 && is_x86_feature_detected!("avx512f") {
                return wide(v); // no
            }
            if v.len() > 32 && has_avx2() {
                return medium(v); // yes
            }
            let is_arm = cfg!(target_arch = "aarch64");
            let first = match v[0] {
                0 => unreachable!( // no
                    "never" // no
                ), // no
                1 => panic!("unreachable"), // yes
                _ => if !is_arm {
                    1 // yes
                } else {
                    2 // no
                },
            };
            if has_avx2() {
                return medium(v); // yes
            }
            plain(v) // no
        }
        fn has_avx2() -> bool { std::arch::is_x86_feature_detected!("avx2") }
        fn g(is_arm: bool) {
            if is_arm {
                h() // yes
            }
        }"#;
        let excused = lines(
            source,
            &Processor("target_arch=\"x86_64\"\ntarget_feature=\"avx2\"\n".into()),
        );
        for (number, line) in (1..).zip(source.lines()).filter(|it| it.1.contains("//")) {
            assert_eq!(excused.contains(&number), line.ends_with("no"), "{line}");
        }
    }
}
