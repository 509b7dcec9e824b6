//! A refactoring that changes most lines of a crate, and none of its answers.

use std::fs;
use std::path::Path;

use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprIf, ItemImpl, parse_quote};

/// It turns each `if` with an `else` around, and reverses the methods of each `impl`.
struct Refactoring;

impl VisitMut for Refactoring {
    fn visit_expr_if_mut(&mut self, it: &mut ExprIf) {
        visit_mut::visit_expr_if_mut(self, it);
        let condition = it.cond.clone();
        if let Some((_, otherwise)) = &mut it.else_branch
            && let Expr::Block(otherwise) = &mut **otherwise
            && !matches!(*condition, Expr::Let(_))
        {
            std::mem::swap(&mut it.then_branch, &mut otherwise.block);
            it.cond = parse_quote!(!(#condition));
        }
    }

    fn visit_item_impl_mut(&mut self, it: &mut ItemImpl) {
        visit_mut::visit_item_impl_mut(self, it);
        it.items.reverse();
    }
}

/// Copies a package. A file that today's Rust cannot parse stays as it is.
pub fn copy(from: &Path, to: &Path) {
    for entry in builds::entries(from) {
        let mut bytes = fs::read(from.join(&entry)).unwrap();
        if entry.extension().is_some_and(|it| it == "rs")
            && let Ok(mut file) = syn::parse_file(&String::from_utf8_lossy(&bytes))
        {
            Refactoring.visit_file_mut(&mut file);
            bytes = prettyplease::unparse(&file).into();
        }
        sys::files::replace(&to.join(entry), bytes).unwrap();
    }
}
