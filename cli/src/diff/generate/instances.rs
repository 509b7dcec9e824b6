//! Choosing types for generic parameters. A choice need only be likely to meet the bounds, since the
//! compiler has the last word on each call.

use crate::diff::api::{Api, Bindings, Head, Life, Param, Ty};

/// So many types are tried for a parameter of a call, and so many for one of a type.
const MOST: usize = 16;
const MOST_OF_A_TYPE: usize = 3;

/// Values for all of `params` that are not `given`. `of` is the type whose parameters some of them are.
pub fn instances(
    api: &Api,
    params: &[Param],
    given: &Bindings,
    of: Option<&Ty>,
    depth: usize,
) -> Vec<Bindings> {
    let options = |it: &Param| {
        let known = given.get(&it.name).or(it.fixed.as_ref());
        let mut all =
            known.map_or_else(|| candidates(api, &it.bounds, depth), |it| vec![it.clone()]);
        if it.fixed.as_ref().is_some_and(Ty::is_omitted) && !given.contains_key(&it.name) {
            // No value of it can be made, so a call that takes one needs another type.
            all.extend(candidates(api, &it.bounds, depth).into_iter().take(1));
            return (it.name.clone(), all);
        } else if known.is_none() && it.is_of_the_call && is_obscure(it, params) {
            all.extend([Ty::new(Head::Ref, [Ty::plain("str")]), Ty::plain("usize")]);
            all.extend(
                of.filter(|it| it.is_nameable())
                    .into_iter()
                    .flat_map(|it| [it.clone(), it.clone().shared()]),
            );
        }
        let is_of_the_type = of.is_some_and(|of| of.has_param(&it.name) && of.any(&Ty::is_own));
        // Every call on a type has to choose alike, or none could take what another has made.
        all.truncate(match is_of_the_type {
            true if it.bounds.iter().any(Ty::is_own) => MOST_OF_A_TYPE,
            true => 1,
            false => MOST,
        });
        (it.name.clone(), all)
    };
    let all = Vec::from_iter(params.iter().map(options));
    let count = all.iter().map(|it| it.1.len()).max().unwrap_or(1);
    let instance = |turn: usize| {
        let mut bindings = Bindings::new();
        for (name, options) in &all {
            bindings.insert(
                name.clone(),
                options.get(turn % options.len().max(1))?.clone(),
            );
        }
        // One may be given in terms of others.
        for _ in 0..3 {
            bindings = bindings
                .iter()
                .map(|(name, ty)| (name.clone(), api.resolved(&ty.with(&bindings))))
                .collect();
        }
        Some(bindings)
    };
    (0..count).filter_map(instance).collect()
}

/// The parameters of `ty` as the library's aliases fill them in, and last none, which leaves all to be
/// guessed. No guess is made where an alias has a type that only the library can name.
pub fn intended(api: &Api, ty: Option<&Ty>) -> Vec<Bindings> {
    let mut all = Vec::new();
    for alias in &api.aliases {
        let mut bindings = Bindings::new();
        if ty.is_some_and(|it| it.is_own() && it.matches(alias, &mut bindings)) {
            bindings.retain(|_, it| it.is_nameable());
            all.extend((!bindings.is_empty() && !all.contains(&bindings)).then_some(bindings));
        }
    }
    let may_guess = !all.iter().flatten().any(|it| it.1.any(&Ty::is_foreign));
    // Of a long series, the first is often an extreme.
    let some = all
        .iter()
        .skip(all.len() / 4)
        .step_by(all.len().div_ceil(2).max(1));
    some.cloned().chain(may_guess.then(Bindings::new)).collect()
}

/// Whether it is bound by something that tells nothing of the types that would do.
fn is_obscure(param: &Param, all: &[Param]) -> bool {
    let is_unknown = |it: &Ty| {
        matches!(it.head, Head::Foreign(_))
            || (it.std_name().starts_with("Partial") && !it.args.is_empty())
    };
    param.bounds.iter().any(is_unknown) || (param.bounds.is_empty() && all.len() == 1)
}

/// `ty` with the type of this `turn` for each `impl Trait` in it.
pub fn concrete(api: &Api, ty: &Ty, turn: usize) -> Ty {
    ty.map(&mut |it| {
        let all = (it.head == Head::Impl).then(|| candidates(api, &it.args, 1))?;
        all.get(turn % all.len().max(1)).cloned()
    })
}

/// Types that may well meet all of `bounds`, the likeliest first.
pub fn candidates(api: &Api, bounds: &[Ty], depth: usize) -> Vec<Ty> {
    let key = format!("{depth} {bounds:?}");
    let known = api.candidates.borrow().get(&key).cloned();
    known.unwrap_or_else(|| {
        let all = find_candidates(api, bounds, depth);
        api.candidates.borrow_mut().insert(key, all.clone());
        all
    })
}

fn find_candidates(api: &Api, bounds: &[Ty], depth: usize) -> Vec<Ty> {
    let (own, others): (Vec<_>, Vec<_>) = bounds.iter().partition(|it| it.is_own());
    let of_std = others.iter().find_map(|it| for_std(api, it, bounds));
    let mut all = own
        .first()
        .map(|it| implementors(api, it, depth))
        .filter(|it| !it.is_empty())
        .or(of_std)
        .unwrap_or_else(|| guesses(bounds).iter().map(|it| Ty::plain(it)).collect());
    all.retain(|it| !it.any(&|it| it.is_foreign() || it.head == Head::Unknown));
    all.dedup();
    all
}

/// Only the name of another crate's trait is known. Most often it is one for numbers.
fn guesses(bounds: &[Ty]) -> &'static [&'static str] {
    let has = |word: &str| {
        bounds
            .iter()
            .any(|it| matches!(&it.head, Head::Foreign(path) if path.contains(word)))
    };
    if has("Float") || has("Real") {
        &["f64", "f32"]
    } else if has("Unsigned") {
        &["u32", "u64"]
    } else if has("") {
        &["i32", "String", "f64", "u64"]
    } else {
        &["i32", "String"]
    }
}

fn implementors(api: &Api, bound: &Ty, depth: usize) -> Vec<Ty> {
    let mut all = Vec::new();
    // Within another type, a few will do.
    let most = if depth == 0 { 4 * MOST } else { MOST };
    for it in api
        .impls
        .iter()
        .filter(|it| it.bound.head == bound.head && (depth < 2 || it.params.is_empty()))
        .take(most)
    {
        let mut given = Bindings::new();
        for (name, ty) in it.types.iter() {
            bound
                .binding(name)
                .map(|wanted| ty.matches(wanted, &mut given));
        }
        let instances = instances(api, &it.params, &given, Some(&it.of), depth + 1);
        all.extend(
            instances
                .iter()
                .take(2)
                .map(|bindings| concrete(api, &it.of.with(bindings), 0)),
        );
    }
    // Those that are made for one type say most, and an empty array least.
    all.sort_by_key(|it| {
        (
            it.any(&|it| it.std_name() == "0"),
            it.is_reference() || it.std_name() == "Box",
        )
    });
    all
}

fn for_std(api: &Api, bound: &Ty, all: &[Ty]) -> Option<Vec<Ty>> {
    let (text, vec) = (
        || Ty::new(Head::Ref, [Ty::plain("str")]),
        |it| Ty::std("Vec", [it]),
    );
    let (bytes, first) = (|| vec(Ty::plain("u8")), bound.args.first().cloned());
    let has = |name: &str| all.iter().any(|it| it.std_name() == name);
    let items = || match all.iter().find_map(|it| it.binding("Item")) {
        Some(item) => Vec::from_iter((0..2).map(|turn| concrete(api, item, turn))),
        None => vec![Ty::plain("i32"), text()],
    };
    Some(match bound.std_name() {
        "AsRef" | "borrow::Borrow" | "AsMut" | "ops::Deref" => {
            let target = bound.binding("Target").cloned().or(first)?;
            match (&target.head, target.std_name()) {
                (_, "str" | "path::Path" | "ffi::OsStr") => vec![text()],
                (Head::Slice, _) => vec![vec(target.args[0].clone())],
                _ => vec![target],
            }
        }
        "Into" | "TryInto" => {
            let target = first?;
            let sources = api.impls.iter().filter(|it| {
                it.bound.std_name() == "From" && it.of.head == target.head && target.is_own()
            });
            let sources = sources
                .filter_map(|it| it.bound.args.first())
                .filter(|it| it.is_nameable());
            let is_text = target.std_name() == "String"
                || (target.std_name() == "borrow::Cow" && target.args[0].std_name() == "str");
            let own = if is_text { text() } else { target.clone() };
            [own].into_iter().chain(sources.take(4).cloned()).collect()
        }
        "IntoIterator" => items().into_iter().map(vec).collect(),
        "Iterator" | "DoubleEndedIterator" | "ExactSizeIterator" => items()
            .into_iter()
            .map(|it| Ty::std("std::vec::IntoIter", [it]))
            .collect(),
        "FromIterator" | "Extend" if first.as_ref()?.std_name() == "char" => {
            vec![Ty::plain("String")]
        }
        "FromIterator" | "Extend" => vec![vec(first?)],
        "io::Read" | "io::BufRead" | "io::Seek" => vec![Ty::std("std::io::Cursor", [bytes()])],
        "io::Write" if !has("io::Read") && !has("io::Seek") => {
            vec![
                bytes(),
                Ty {
                    life: Life::Elided,
                    ..bytes().exclusive()
                },
            ]
        }
        "fmt::Write" => vec![Ty::plain("String"), Ty::plain("String").exclusive()],
        "Fn" | "FnMut" | "FnOnce" => vec![first?],
        "ops::RangeBounds" => {
            let end = first?;
            let ranges = ["Range", "RangeInclusive", "RangeFrom", "RangeTo"];
            ranges
                .map(|it| Ty::std(&format!("std::ops::{it}"), [end.clone()]))
                .into()
        }
        "slice::SliceIndex" => vec![
            Ty::plain("usize"),
            Ty::std("std::ops::Range", [Ty::plain("usize")]),
        ],
        "hash::BuildHasher" => vec![Ty::plain("std::hash::RandomState")],
        "hash::Hasher" => vec![Ty::plain("std::hash::DefaultHasher")],
        "error::Error" => vec![Ty::plain("std::fmt::Error")],
        _ => return None,
    })
}
