//! A library's public API, read from rustdoc's JSON.

mod items;
mod paths;
mod ty;
mod types;

pub use ty::{Bindings, Head, Life, Ty};

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use paths::Docs;

#[derive(Default)]
pub struct Api {
    pub functions: Vec<Function>,
    /// By path.
    pub types: BTreeMap<String, TypeDef>,
    /// What its type aliases stand for.
    pub aliases: Vec<Ty>,
    pub impls: Vec<Impl>,
    /// By the head of their type, the places of those that are not for any type.
    impls_by_head: HashMap<Head, Vec<usize>>,
    /// The types that have been found for some bounds. Blanket impls make that search a wide one.
    pub candidates: RefCell<HashMap<String, Vec<Ty>>>,
    /// What it re-exports from crates whose APIs are not at hand: each one's path, and that crate.
    pub foreign: Vec<(String, String)>,
}

/// A function, a method, or a constant. A trait's method is there once for each impl.
#[derive(Clone)]
pub struct Function {
    /// Its name in a report.
    pub item: String,
    pub callee: Callee,
    /// Those of its impl, and then its own.
    pub params: Vec<Param>,
    pub inputs: Vec<Ty>,
    pub has_receiver: bool,
    /// Whether it borrows that exclusively for a lifetime of its type.
    pub spends: bool,
    pub output: Ty,
    /// Why it is not to be called, if it is not.
    pub obstacle: Option<&'static str>,
    pub is_derived: bool,
}

#[derive(Clone)]
pub enum Callee {
    Free(String),
    /// A constant or a static, of a type and a trait if it is associated.
    Constant(Vec<Ty>, String),
    Inherent(Ty, String),
    /// The type, the trait, and the method.
    OfTrait(Ty, Ty, String),
}

#[derive(Clone)]
pub struct Param {
    pub name: String,
    pub bounds: Vec<Ty>,
    /// The one value that it is given: that of a constant, or the default of the type that it is in.
    pub fixed: Option<Ty>,
    /// Whether a call can name it, after `::<`.
    pub is_of_the_call: bool,
}

pub struct Impl {
    pub params: Vec<Param>,
    pub of: Ty,
    pub bound: Ty,
    pub types: BTreeMap<String, Ty>,
}

/// A struct, as one variant, or an enum.
#[derive(Clone)]
pub struct TypeDef {
    pub params: Vec<String>,
    pub is_enum: bool,
    pub variants: Vec<Variant>,
}

#[derive(Clone)]
pub struct Variant {
    pub path: String,
    /// Those that are public. A tuple's are named by their places.
    pub fields: Vec<(String, Ty)>,
    /// Whether another crate can write one, as it can if it has no other fields.
    pub is_open: bool,
}

impl Api {
    /// Those of two builds, each from the files of its own crates. Both name each thing by a path
    /// that both have, if there is one, and under this crate's name.
    pub fn read_both(files: [&[PathBuf]; 2], krate: &str) -> Result<[Self; 2], String> {
        let [old, new] = [Docs::read(files[0])?, Docs::read(files[1])?];
        let [mut old, mut new] = [(&old, &new), (&new, &old)]
            .map(|(own, other)| items::read(own, &own.names(other, krate)));
        old.add_provided(&new);
        new.add_provided(&old);
        Ok([old, new])
    }

    /// Adds the methods that the `other` build overrides, such as an iterator's `nth`, and that this one
    /// takes from their trait. rustdoc lists only those that an impl has itself.
    fn add_provided(&mut self, other: &Self) {
        let own = HashSet::<_>::from_iter(self.functions.iter().map(|it| &it.item));
        let is_provided = |it: &&Function| match &it.callee {
            Callee::OfTrait(of, bound, _) if !bound.is_own() && !own.contains(&it.item) => {
                self.impls_of(of).any(|it| it.0.bound == *bound)
            }
            _ => false,
        };
        let provided = Vec::from_iter(other.functions.iter().filter(is_provided).cloned());
        self.functions.extend(provided);
    }

    /// The bound that an impl for `ty` has, with its associated types, for each impl that there is.
    pub fn impls_of<'a>(&'a self, ty: &'a Ty) -> impl Iterator<Item = (&'a Impl, Bindings)> {
        (self.impls_by_head.get(&ty.head).into_iter().flatten())
            .map(|&it| &self.impls[it])
            .filter_map(move |it| {
                let mut bindings = Bindings::new();
                it.of.matches(ty, &mut bindings).then_some((it, bindings))
            })
    }

    pub fn implements(&self, ty: &Ty, name: &str) -> bool {
        let is_met = |(it, bindings): &(&Impl, Bindings)| {
            // A wrapper most often has a trait only if what it wraps has it too.
            let asks = |param: &&Param| param.bounds.iter().any(|it| it.std_name() == name);
            let mut parts = it
                .params
                .iter()
                .filter(asks)
                .filter_map(|it| bindings.get(&it.name));
            parts.all(|part| self.may_implement(part, name))
        };
        self.impls_of(ty)
            .any(|it| it.0.bound.std_name() == name && is_met(&it))
    }

    fn may_implement(&self, ty: &Ty, name: &str) -> bool {
        match name {
            _ if ty.is_own() => self.implements(ty, name),
            _ if ty.is_reference() => self.may_implement(&ty.args[0], name),
            "error::Error" => ty.std_name().ends_with("Error"),
            "fmt::Display" => ty.args.is_empty(),
            _ => !name.ends_with("Iterator") || ty.std_name().contains("::"),
        }
    }

    /// The associated type of `ty` with this name, if it can be told.
    pub fn associated(&self, ty: &Ty, name: &str) -> Option<Ty> {
        let of_impl = self
            .impls_of(ty)
            .find_map(|(it, bindings)| Some(it.types.get(name)?.with(&bindings)));
        let first = ty.args.first().cloned();
        of_impl.or_else(|| match (&ty.head, ty.std_name(), name) {
            (Head::Impl | Head::Dyn, ..) => ty.args.iter().find_map(|it| it.binding(name)).cloned(),
            (_, "Vec" | "vec::IntoIter" | "vec::Drain", "Item") => first,
            (_, "Vec" | "vec::IntoIter", "IntoIter") => Some(Ty::std("std::vec::IntoIter", first)),
            (_, "slice::Iter", "Item") => first.map(Ty::shared),
            (_, "slice::IterMut", "Item") => first.map(Ty::exclusive),
            (_, "str::Chars", "Item") => Some(Ty::plain("char")),
            (_, "str::Split" | "str::Lines" | "str::SplitWhitespace", "Item") => {
                Some(Ty::plain("str").shared())
            }
            (
                _,
                "iter::Rev" | "iter::Peekable" | "iter::Fuse" | "iter::Take" | "iter::Skip"
                | "iter::Chain" | "iter::Filter" | "Box",
                "Item",
            ) => self.associated(&first?, name),
            (_, "iter::Cloned" | "iter::Copied", "Item") => {
                self.associated(&first?, name)?.args.pop()
            }
            _ => None,
        })
    }

    /// The same from an impl for any type. Whether `ty` meets its bounds is for the compiler to say.
    fn associated_for_any(&self, ty: &Ty, name: &str) -> Option<Ty> {
        self.impls.iter().find_map(|it| match &it.of.head {
            Head::Param(param) if it.bound.is_own() => Some(
                it.types
                    .get(name)?
                    .with(&[(param.clone(), ty.clone())].into()),
            ),
            _ => None,
        })
    }

    /// The same type, with what its associated types are in their place.
    pub fn resolved(&self, ty: &Ty) -> Ty {
        let resolve = |ty: Ty, _| {
            ty.map(&mut |it| match &it.head {
                Head::Projection(name) if !it.args[0].has_params() => (self
                    .associated(&it.args[0], name))
                .or_else(|| self.associated_for_any(&it.args[0], name)),
                _ => None,
            })
        };
        // One may be defined by another.
        (0..3).fold(ty.clone(), resolve)
    }
}
