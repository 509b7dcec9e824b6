//! From rustdoc's types and generics to ours.

use std::collections::BTreeMap;

use rustdoc_types::{
    AssocItemConstraintKind, GenericArg, GenericArgs, GenericBound, GenericParamDefKind, Generics,
    ItemEnum, Path, Term, TraitBoundModifier, Type, WherePredicate,
};

use super::paths::{Docs, Key};
use super::{Bindings, Head, Life, Param, Ty};

/// These need no path.
const PRELUDE: &str = "AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator \
    Into IntoIterator Iterator Option Ord PartialEq PartialOrd Result Send Sized String Sync ToOwned ToString TryFrom TryInto Vec";

/// The types of one crate's JSON.
#[derive(Clone, Copy)]
pub struct Types<'a> {
    pub docs: &'a Docs,
    pub names: &'a BTreeMap<Key, String>,
    pub krate: usize,
}

fn life(name: Option<&str>) -> Life {
    match name {
        None | Some("'_") => Life::Elided,
        Some("'static") => Life::Static,
        Some(_) => Life::Named,
    }
}

/// A literal, or a parameter's name.
fn constant(text: &str) -> Ty {
    match text.starts_with(char::is_uppercase) {
        true => Ty::new(Head::Param(text.to_owned()), []),
        false => Ty::plain(text.trim_end_matches("usize")),
    }
}

impl Types<'_> {
    pub fn ty(self, ty: &Type) -> Ty {
        match ty {
            Type::ResolvedPath(path) => self.path(path),
            Type::Generic(name) => Ty::new(Head::Param(name.clone()), []),
            Type::Primitive(name) => Ty::plain(if name == "never" { "!" } else { name }),
            Type::Tuple(all) => Ty::new(Head::Tuple, all.iter().map(|it| self.ty(it))),
            Type::Slice(it) => Ty::new(Head::Slice, [self.ty(it)]),
            Type::Array { type_, len } => Ty::new(Head::Array, [self.ty(type_), constant(len)]),
            Type::BorrowedRef {
                lifetime,
                is_mutable,
                type_,
            } => Ty {
                life: life(lifetime.as_deref()),
                ..Ty::new(
                    if *is_mutable { Head::Mut } else { Head::Ref },
                    [self.ty(type_)],
                )
            },
            Type::ImplTrait(bounds) => Ty::new(Head::Impl, self.bounds(bounds)),
            Type::DynTrait(it) => Ty {
                life: it
                    .lifetime
                    .as_deref()
                    .map_or(Life::None, |it| life(Some(it))),
                ..Ty::new(Head::Dyn, it.traits.iter().map(|it| self.path(&it.trait_)))
            },
            Type::QualifiedPath {
                name, self_type, ..
            } => Ty::new(Head::Projection(name.clone()), [self.ty(self_type)]),
            Type::FunctionPointer(it) => {
                self.function(it.sig.inputs.iter().map(|it| &it.1), it.sig.output.as_ref())
            }
            _ => Ty::new(Head::Unknown, []),
        }
    }

    fn function<'a>(self, inputs: impl Iterator<Item = &'a Type>, output: Option<&Type>) -> Ty {
        Ty::new(
            Head::Function,
            inputs
                .map(|it| self.ty(it))
                .chain([output.map_or(Ty::unit(), |it| self.ty(it))]),
        )
    }

    pub fn bounds(self, bounds: &[GenericBound]) -> Vec<Ty> {
        let bound = |it: &GenericBound| match it {
            GenericBound::TraitBound {
                trait_,
                modifier: TraitBoundModifier::None,
                ..
            } => Some(self.path(trait_)),
            _ => None,
        };
        bounds.iter().filter_map(bound).collect()
    }

    pub fn path(self, path: &Path) -> Ty {
        let mut ty = Ty::new(Head::Unknown, []);
        match path.args.as_deref() {
            Some(GenericArgs::AngleBracketed { args, constraints }) => {
                for arg in args {
                    match arg {
                        GenericArg::Lifetime(name) if life(Some(name)) > ty.life => {
                            ty.life = life(Some(name))
                        }
                        GenericArg::Type(it) => ty.args.push(self.ty(it)),
                        GenericArg::Const(it) => ty
                            .args
                            .push(constant(it.value.as_ref().unwrap_or(&it.expr))),
                        _ => {}
                    }
                }
                for it in constraints {
                    let value = match &it.binding {
                        AssocItemConstraintKind::Equality(Term::Type(it)) => self.ty(it),
                        AssocItemConstraintKind::Constraint(bounds) => {
                            Ty::new(Head::Impl, self.bounds(bounds))
                        }
                        _ => continue,
                    };
                    ty.args
                        .push(Ty::new(Head::Binding(it.name.clone()), [value]));
                }
            }
            Some(GenericArgs::Parenthesized { inputs, output }) => {
                ty.args.push(self.function(inputs.iter(), output.as_ref()))
            }
            _ => {}
        }
        match self.docs.resolve((self.krate, path.id)) {
            Some(key) => self.of_own(key, ty),
            None => self.of_other(path, ty),
        }
    }

    /// Gives `ty` its head and its default arguments, or what its alias stands for.
    fn of_own(self, key: Key, mut ty: Ty) -> Ty {
        let (there, item) = (
            Self {
                krate: key.0,
                ..self
            },
            self.docs.item(key),
        );
        let (generics, alias) = match item.map(|it| &it.inner) {
            Some(ItemEnum::Struct(it)) => (Some(&it.generics), None),
            Some(ItemEnum::Enum(it)) => (Some(&it.generics), None),
            Some(ItemEnum::TypeAlias(it)) => (Some(&it.generics), Some(&it.type_)),
            _ => (None, None),
        };
        let mut bindings = Bindings::new();
        for (place, (name, default)) in generics
            .into_iter()
            .flat_map(|it| there.defaults(it))
            .enumerate()
        {
            let default = default.map(|it| it.with(&bindings));
            ty.args
                .extend(default.clone().filter(|_| place == ty.args.len()));
            if let Some(own) = ty
                .args
                .get_mut(place)
                .filter(|it| Some(&**it) == default.as_ref() && alias.is_none())
            {
                *own = own.clone().or_omitted();
            }
            bindings.extend(ty.args.get(place).map(|it| (name, it.clone())));
        }
        ty.head = match self.names.get(&key) {
            Some(path) => Head::Own(path.clone()),
            None => Head::Foreign(item.and_then(|it| it.name.clone()).unwrap_or_default()),
        };
        match (alias.map(|it| there.ty(it).with(&bindings)), &ty.head) {
            (Some(target), Head::Own(path)) if matches!(target.head, Head::Foreign(_)) => Ty {
                head: Head::Aliased {
                    path: path.clone(),
                    is_hidden: target.is_hidden_type(),
                },
                ..ty
            },
            (target, _) => target.unwrap_or(ty),
        }
    }

    /// The name of each parameter that is no lifetime, with any default.
    pub fn defaults(self, generics: &Generics) -> impl Iterator<Item = (String, Option<Ty>)> {
        generics.params.iter().filter_map(move |it| match &it.kind {
            GenericParamDefKind::Lifetime { .. } => None,
            GenericParamDefKind::Type { default, .. } => {
                Some((it.name.clone(), default.as_ref().map(|it| self.ty(it))))
            }
            GenericParamDefKind::Const { default, .. } => {
                // A constant's name may be private, so the driver leaves it out.
                let literal = |it| {
                    Some(constant(it))
                        .filter(|it| !it.has_params())
                        .unwrap_or(Ty::plain(""))
                };
                Some((it.name.clone(), default.as_deref().map(literal)))
            }
        })
    }

    fn of_other(self, path: &Path, mut ty: Ty) -> Ty {
        let parts = self.docs.crates[self.krate]
            .paths
            .get(&path.id)
            .map(|it| &it.path[..]);
        let (module, name) = match parts {
            Some([krate, module, .., name]) if ["std", "core", "alloc"].contains(&&**krate) => {
                (&**module, &**name)
            }
            _ => {
                let head = match self.names.get(&(self.krate, path.id)) {
                    Some(export) => Head::Aliased {
                        path: export.clone(),
                        is_hidden: false,
                    },
                    None => Head::Foreign(parts.map_or(path.path.clone(), |it| it.join("::"))),
                };
                return Ty { head, ..ty };
            }
        };
        match (module, name) {
            ("fmt", "Result") => ty.args = vec![Ty::unit(), Ty::plain("std::fmt::Error")],
            ("io", "Result") => ty.args.push(Ty::plain("std::io::Error")),
            _ => {}
        }
        // The path at which it is defined may go through private modules.
        ty.head = Head::Std(match PRELUDE.split_whitespace().any(|it| it == name) {
            true => name.to_owned(),
            false => format!("std::{module}::{name}"),
        });
        ty
    }

    /// Adds the parameters of `generics`, and the bounds that it puts on those and on earlier ones.
    pub fn add_params(self, generics: &Generics, is_of_the_call: bool, params: &mut Vec<Param>) {
        for it in &generics.params {
            let (bounds, fixed) = match &it.kind {
                GenericParamDefKind::Type {
                    bounds,
                    is_synthetic: false,
                    ..
                } => (self.bounds(bounds), None),
                GenericParamDefKind::Const { type_, .. } => (
                    Vec::new(),
                    Some(Ty::plain(if self.ty(type_).std_name() == "bool" {
                        "true"
                    } else {
                        "4"
                    })),
                ),
                _ => continue,
            };
            params.push(Param {
                name: it.name.clone(),
                bounds,
                fixed,
                is_of_the_call,
            });
        }
        for predicate in &generics.where_predicates {
            let WherePredicate::BoundPredicate { type_, bounds, .. } = predicate else {
                continue;
            };
            let (ty, bounds) = (self.ty(type_), self.bounds(bounds));
            let (name, binding) = match (&ty.head, ty.args.first().map(|it| &it.head)) {
                (Head::Param(name), _) | (Head::Ref, Some(Head::Param(name))) => (name, None),
                (Head::Projection(item), Some(Head::Param(name))) => (name, Some(item)),
                _ => continue,
            };
            for param in params.iter_mut().filter(|it| it.name == *name) {
                match (
                    binding,
                    param
                        .bounds
                        .iter_mut()
                        .find(|it| it.std_name().ends_with("Iterator")),
                ) {
                    (None, _) => param.bounds.extend(bounds.clone()),
                    // `where I::Item: Display` is `I: Iterator<Item = impl Display>`.
                    (Some(item), Some(bound))
                        if item == "Item" && bound.binding(item).is_none() =>
                    {
                        bound.args.push(Ty::new(
                            Head::Binding(item.clone()),
                            [Ty::new(Head::Impl, bounds.clone())],
                        ));
                    }
                    _ => {}
                }
            }
        }
    }
}
