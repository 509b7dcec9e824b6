//! The functions, types and impls of a library.

use std::collections::{BTreeMap, BTreeSet};

use rustdoc_types::{Attribute, Id, Item, ItemEnum, StructKind, Type, VariantKind, Visibility};

use super::paths::{Docs, Key, identifier};
use super::types::Types;
use super::{Api, Bindings, Callee, Function, Head, Impl, Param, Ty, TypeDef, Variant};

struct Reader<'a> {
    types: Types<'a>,
    api: Api,
    /// By path, the defaults of each type's parameters.
    defaults: BTreeMap<String, Vec<Option<Ty>>>,
}

/// What the functions of one impl share.
#[derive(Default)]
struct Scope {
    params: Vec<Param>,
    /// `Self`, its associated types, and the trait's parameters.
    bindings: Bindings,
    is_derived: bool,
}

pub(super) fn read(docs: &Docs, names: &BTreeMap<Key, String>) -> Api {
    let api = Api {
        foreign: docs.foreign.clone(),
        ..Api::default()
    };
    let mut reader = Reader {
        types: Types {
            docs,
            names,
            krate: 0,
        },
        api,
        defaults: BTreeMap::new(),
    };
    // In the order of their paths, since ids differ from build to build.
    let mut impls = Vec::new();
    for (path, &key) in BTreeMap::from_iter(names.iter().map(|(key, path)| ((path, key), key)))
        .into_iter()
        .map(|it| (it.0.0, it.1))
    {
        reader.types.krate = key.0;
        let own = docs.item(key).map_or(&[][..], |it| reader.named(path, it));
        impls.extend(own.iter().map(|&it| (key.0, it)));
    }
    let mut seen = BTreeSet::new();
    for key in impls.into_iter().filter(|&it| seen.insert(it)) {
        reader.types.krate = key.0;
        docs.item(key).map(|it| reader.add_impl(it));
    }
    reader.api
}

/// Whether it takes `&'a mut self`, with an `'a` that is not its own.
fn spends(member: &Item) -> bool {
    let ItemEnum::Function(it) = &member.inner else {
        return false;
    };
    matches!(it.sig.inputs.first(), Some((name, Type::BorrowedRef { lifetime: Some(life), is_mutable: true, .. }))
        if name == "self" && life != "'_" && it.generics.params.iter().all(|it| it.name != *life))
}

impl<'a> Reader<'a> {
    fn item(&self, id: Id) -> Option<&'a Item> {
        self.types.docs.item((self.types.krate, id))
    }

    /// Adds what a module has under this path, and gives its impls.
    fn named(&mut self, path: &str, item: &'a Item) -> &'a [Id] {
        let short = path.split_once("::").map_or(path, |it| it.1).to_owned();
        let is_open = |item: &Item| !item.attrs.contains(&Attribute::NonExhaustive);
        let (generics, variants, impls) = match &item.inner {
            ItemEnum::Function(_) => {
                return self
                    .add(
                        item,
                        short,
                        Callee::Free(path.to_owned()),
                        &Scope::default(),
                    )
                    .map_or(&[], |()| &[]);
            }
            ItemEnum::Constant { .. } | ItemEnum::Static(_) => {
                return self
                    .add(
                        item,
                        short,
                        Callee::Constant(Vec::new(), path.to_owned()),
                        &Scope::default(),
                    )
                    .map_or(&[], |()| &[]);
            }
            ItemEnum::TypeAlias(it) => {
                self.api.aliases.push(self.types.ty(&it.type_));
                return &[];
            }
            ItemEnum::Trait(it) => return &it.implementations,
            ItemEnum::Union(it) => return &it.impls,
            ItemEnum::Struct(it) => {
                let (fields, is_whole) = match &it.kind {
                    StructKind::Unit => (Vec::new(), true),
                    StructKind::Tuple(all) => (all.clone(), true),
                    StructKind::Plain {
                        fields,
                        has_stripped_fields,
                    } => (
                        fields.iter().copied().map(Some).collect(),
                        !has_stripped_fields,
                    ),
                };
                (
                    &it.generics,
                    vec![self.variant(path.to_owned(), &fields, is_whole && is_open(item))],
                    &it.impls,
                )
            }
            ItemEnum::Enum(it) => {
                let variant = |&id: &Id| {
                    let item = self.item(id)?;
                    let ItemEnum::Variant(own) = &item.inner else {
                        return None;
                    };
                    let (fields, is_whole) = match &own.kind {
                        VariantKind::Plain => (Vec::new(), true),
                        VariantKind::Tuple(all) => (all.clone(), true),
                        VariantKind::Struct {
                            fields,
                            has_stripped_fields,
                        } => (
                            fields.iter().copied().map(Some).collect(),
                            !has_stripped_fields,
                        ),
                    };
                    Some(self.variant(
                        format!("{path}::{}", item.name.as_ref()?),
                        &fields,
                        is_whole && is_open(item),
                    ))
                };
                (
                    &it.generics,
                    it.variants.iter().filter_map(variant).collect(),
                    &it.impls,
                )
            }
            _ => return &[],
        };
        let (params, defaults) = self.types.defaults(generics).unzip();
        let is_enum = matches!(item.inner, ItemEnum::Enum(_));
        self.api.types.insert(
            path.to_owned(),
            TypeDef {
                params,
                is_enum,
                variants,
            },
        );
        self.defaults.insert(path.to_owned(), defaults);
        impls
    }

    fn variant(&self, path: String, fields: &[Option<Id>], is_open: bool) -> Variant {
        let field = |id: &Option<Id>| {
            let item = self.item((*id)?)?;
            let ItemEnum::StructField(ty) = &item.inner else {
                return None;
            };
            Some((identifier(item.name.as_ref()?), self.types.ty(ty)))
        };
        let public = Vec::from_iter(fields.iter().filter_map(field));
        Variant {
            path,
            is_open: is_open && public.len() == fields.len(),
            fields: public,
        }
    }

    fn add_impl(&mut self, item: &Item) -> Option<()> {
        let ItemEnum::Impl(own) = &item.inner else {
            return None;
        };
        (!own.is_synthetic && !own.is_negative && own.blanket_impl.is_none()).then_some(())?;
        let (types, mut scope) = (self.types, Scope::default());
        let (mut of, bound) = (
            types.ty(&own.for_),
            own.trait_.as_ref().map(|it| types.path(it)),
        );
        types.add_params(&own.generics, false, &mut scope.params);
        self.fix_defaults(&of, &mut scope.params);
        scope.is_derived = item.attrs.contains(&Attribute::AutomaticallyDerived);
        scope.bindings.insert("Self".into(), of.clone());
        let (bound, mut members) = (
            bound.map(|it| it.with(&scope.bindings)),
            Vec::from_iter(own.items.iter().filter_map(|&it| self.item(it))),
        );
        let associated = |it: &&Item| match &it.inner {
            ItemEnum::AssocType {
                type_: Some(ty), ..
            } => Some((it.name.clone()?, types.ty(ty).with(&scope.bindings))),
            _ => None,
        };
        let associated = BTreeMap::from_iter(members.iter().filter_map(associated));
        scope.bindings.extend(
            associated
                .iter()
                .map(|(name, ty)| (format!("Self::{name}"), ty.clone())),
        );
        let Some(mut bound) = bound else {
            members.retain(|it| it.visibility == Visibility::Public);
            let ty = Ty {
                args: Vec::from_iter(of.args.iter().filter(|_| !of.has_params()).cloned()),
                ..of.clone()
            };
            for member in members {
                let name = identifier(member.name.as_ref()?);
                let callee = match member.inner {
                    ItemEnum::Function(_) => Callee::Inherent(of.clone(), name.clone()),
                    _ => Callee::Constant(vec![of.clone()], name.clone()),
                };
                self.add(member, format!("{}::{name}", ty.short()), callee, &scope);
            }
            return Some(());
        };
        if !matches!(of.head, Head::Param(_)) {
            (self.api.impls_by_head.entry(of.head.clone()).or_default()).push(self.api.impls.len());
        }
        self.api.impls.push(Impl {
            params: scope.params.clone(),
            of: of.clone(),
            bound: bound.clone(),
            types: associated,
        });
        // Nobody calls the one, and nobody outside can name the other.
        let definition = types.docs.resolve((types.krate, own.trait_.as_ref()?.id));
        (!["Drop", "Eq"].contains(&bound.std_name()) && (definition.is_none() || bound.is_own()))
            .then_some(())?;
        // A trait of its own is called as its definition has it, with the methods that it provides.
        if let Some((key, ItemEnum::Trait(it))) =
            definition.and_then(|key| Some((key, &types.docs.item(key)?.inner)))
        {
            self.types.krate = key.0;
            // The definition's parameters may have the same names as the impl's.
            let renamed = |it: &Param| {
                (
                    it.name.clone(),
                    Ty::new(Head::Param(format!("{}_", it.name)), []),
                )
            };
            let renamed = Bindings::from_iter(scope.params.iter().map(renamed));
            scope.params.iter_mut().for_each(|it| it.name.push('_'));
            let all = scope
                .params
                .iter_mut()
                .flat_map(|it| &mut it.bounds)
                .chain(scope.bindings.values_mut());
            all.chain([&mut of, &mut bound])
                .for_each(|it| *it = it.with(&renamed));
            members = it.items.iter().filter_map(|&it| self.item(it)).collect();
            for (place, (name, default)) in self.types.defaults(&it.generics).enumerate() {
                let value = bound
                    .args
                    .get(place)
                    .cloned()
                    .or(default.map(|it| it.with(&scope.bindings)));
                scope.bindings.extend(value.map(|it| (name, it)));
            }
        }
        for member in members {
            let name = identifier(member.name.as_ref()?);
            let item = match &bound.head {
                Head::Own(path) => format!("{}::{name}", path.split_once("::")?.1),
                _ => format!("<{} as {}>::{name}", of.short(), bound.short()),
            };
            let callee = match member.inner {
                ItemEnum::Function(_) => Callee::OfTrait(of.clone(), bound.clone(), name),
                _ => Callee::Constant(vec![of.clone(), bound.clone()], name),
            };
            self.add(member, item, callee, &scope);
        }
        Some(())
    }

    /// A parameter such as a map's hasher takes its type's default, as the type's constructors mostly do.
    fn fix_defaults(&self, of: &Ty, params: &mut [Param]) {
        let Head::Own(path) = &of.head else { return };
        for (argument, default) in of
            .args
            .iter()
            .zip(self.defaults.get(path).into_iter().flatten())
        {
            let own = params
                .iter_mut()
                .find(|it| argument.head == Head::Param(it.name.clone()));
            if let Some(param) = own {
                param.fixed = default
                    .clone()
                    .map(Ty::or_omitted)
                    .filter(Ty::is_nameable)
                    .or(param.fixed.take());
            }
        }
    }

    fn add(&mut self, member: &Item, item: String, callee: Callee, scope: &Scope) -> Option<()> {
        let (types, mut params) = (self.types, Vec::new());
        let (inputs, output, obstacle) = match &member.inner {
            ItemEnum::Function(it) => {
                params = scope.params.clone();
                // In an impl for any `T`, what the method asks of `Self` it asks of that.
                let own = scope.bindings.get("Self").and_then(|of| {
                    params
                        .iter()
                        .position(|it| of.head == Head::Param(it.name.clone()))
                });
                own.into_iter()
                    .for_each(|it| params[it].name = "Self".into());
                types.add_params(&it.generics, true, &mut params);
                own.into_iter()
                    .for_each(|it| params[it].name = scope.params[it].name.clone());
                let obstacles = [
                    (it.header.is_unsafe, "it is `unsafe`"),
                    (it.header.is_async, "it is `async`"),
                ];
                (
                    &it.sig.inputs[..],
                    it.sig.output.as_ref(),
                    obstacles.into_iter().find(|it| it.0).map(|it| it.1),
                )
            }
            ItemEnum::Constant { type_, .. } | ItemEnum::AssocConst { type_, .. } => {
                (&[][..], Some(type_), None)
            }
            ItemEnum::Static(it) if !it.is_mutable && !it.is_unsafe => {
                (&[][..], Some(&it.type_), None)
            }
            _ => return None,
        };

        let local = |ty: &Ty| {
            let named = ty.map(&mut |it| match &it.head {
                Head::Projection(name) if it.args[0].head == Head::Param("Self".into()) => {
                    let name = format!("Self::{name}");
                    scope
                        .bindings
                        .contains_key(&name)
                        .then(|| Ty::new(Head::Param(name), []))
                }
                _ => None,
            });
            named.with(&scope.bindings)
        };
        params.extend(scope.params.iter().skip(params.len()).cloned());
        (params.iter_mut()).for_each(|it| it.bounds = it.bounds.iter().map(local).collect());
        let output = output.map_or(Ty::unit(), |it| local(&types.ty(it)));
        let (callee, output) = match (callee, &member.inner) {
            (Callee::Constant(of, path), ItemEnum::Static(_)) => (
                Callee::Constant(of, format!("&{path}")),
                Ty::new(Head::Ref, [output]),
            ),
            (callee, _) => (callee, output),
        };
        self.api.functions.push(Function {
            item,
            callee,
            params,
            inputs: inputs.iter().map(|it| local(&types.ty(&it.1))).collect(),
            has_receiver: inputs.first().is_some_and(|it| it.0 == "self"),
            spends: spends(member) && scope.bindings.get("Self").is_some_and(Ty::may_borrow),
            output,
            obstacle,
            is_derived: scope.is_derived,
        });
        Some(())
    }
}
