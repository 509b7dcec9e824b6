//! The expressions that call a function, as a person would write them.

use calls::Form;

use super::forms::small;
use crate::diff::api::{Api, Callee, Function, Head, Ty};

/// So many items of an iterator are taken, since it may have no end.
const TAKEN: usize = 300;

#[rustfmt::skip]
const OPERATORS: [(&str, &str); 25] = [
    ("add", "§ + §"), ("sub", "§ - §"), ("mul", "§ * §"), ("div", "§ / §"), ("rem", "§ % §"), ("bitand", "§ & §"), ("bitor", "§ | §"),
    ("bitxor", "§ ^ §"), ("shl", "§ << §"), ("shr", "§ >> §"), ("neg", "-§"), ("not", "!§"), ("eq", "§ == §"),
    ("add_assign", "*§ += §"), ("sub_assign", "*§ -= §"), ("mul_assign", "*§ *= §"), ("div_assign", "*§ /= §"), ("rem_assign", "*§ %= §"),
    ("bitand_assign", "*§ &= §"), ("bitor_assign", "*§ |= §"), ("bitxor_assign", "*§ ^= §"), ("shl_assign", "*§ <<= §"),
    ("shr_assign", "*§ >>= §"), ("ne", "§ != §"), ("lt", "§ < §"),
];

#[rustfmt::skip]
const FORMATS: [(&str, &str); 8] = [
    ("Display", ""), ("Debug", "?"), ("LowerHex", "x"), ("UpperHex", "X"), ("Binary", "b"), ("Octal", "o"), ("LowerExp", "e"), ("UpperExp", "E"),
];

/// One way to call a function.
#[derive(Clone)]
pub struct Expression {
    /// It has a hole for each of `inputs`, and then for each of `extras`.
    pub code: String,
    pub inputs: Vec<Ty>,
    pub extras: Vec<Form>,
    /// Whether the first input is a method's receiver.
    pub has_receiver: bool,
    pub spends: bool,
    pub output: Ty,
    /// Whether a caller may not rely on what it gives.
    pub is_minor: bool,
    /// Its rank among the looks at a value, should it be one.
    pub rank: u8,
    /// Whether the order of the items that it gives is left out.
    pub is_unordered: bool,
}

impl Expression {
    pub fn new(code: impl Into<String>, inputs: impl IntoIterator<Item = Ty>, output: Ty) -> Self {
        let inputs = inputs.into_iter().collect();
        Self {
            code: code.into(),
            inputs,
            extras: Vec::new(),
            has_receiver: false,
            spends: false,
            output,
            is_minor: false,
            rank: 9,
            is_unordered: false,
        }
    }

    pub fn on_receiver(self) -> Self {
        Self {
            has_receiver: true,
            ..self
        }
    }
}

/// Whether a value of it is held, as a receiver has to be.
fn is_held(ty: &Ty) -> bool {
    ty.is_own() || (ty.is_reference() && ty.args[0].is_own())
}

/// Those of a function whose types are all known. `named` are the generic arguments that it has to be told.
pub fn expressions(api: &Api, function: &Function, named: &str) -> Vec<Expression> {
    let Function { inputs, output, .. } = function;
    let is_method = function.has_receiver && is_held(&inputs[0]);
    let holes = |skipped: usize| vec!["§"; inputs.len() - skipped].join(", ");
    let plain = |code: String| Expression::new(code, inputs.clone(), output.clone());
    let method = |name: &str| plain(format!("§.{name}{named}({})", holes(1))).on_receiver();
    let (mut first, name) = match &function.callee {
        Callee::Free(path) => (plain(format!("{path}{named}({})", holes(0))), &**path),
        Callee::Constant(of, name) => match &of[..] {
            [] => (plain(name.clone()), ""),
            [ty] => (plain(format!("{}::{name}", ty.as_prefix())), ""),
            _ => (plain(format!("<{} as {}>::{name}", of[0], of[1])), ""),
        },
        Callee::Inherent(_, name) if is_method => (method(name), &**name),
        Callee::Inherent(ty, name) => (
            plain(format!("{}::{name}{named}({})", ty.as_prefix(), holes(0))),
            &**name,
        ),
        Callee::OfTrait(ty, bound, name) => {
            if let Some(all) = of_std_trait(api, ty, bound.std_name(), name, function) {
                return all;
            }
            let is_operator =
                bound.std_name().starts_with("ops::") || bound.std_name().starts_with("Partial");
            let expression = match OPERATORS.iter().find(|it| {
                is_operator
                    && it.0 == name
                    && inputs.iter().all(|it| is_held(it) || it.args.is_empty())
            }) {
                Some((_, code)) if is_method => plain((*code).into()),
                _ if bound.std_name() == "str::FromStr" => plain(format!("str::parse::<{ty}>(§)")),
                _ if bound.std_name() == "From" || bound.std_name() == "Default" => {
                    plain(format!("<{ty} as {bound}>::{name}({})", holes(0)))
                }
                _ if is_method
                    && bound.std_name().ends_with("Iterator")
                    && bound.std_name() != "IntoIterator"
                    && !["min", "max", "cmp", "eq"].contains(&&**name) =>
                {
                    method(name)
                }
                _ if function.has_receiver && bound.args.is_empty() => {
                    plain(format!("{bound}::{name}{named}({})", holes(0)))
                }
                _ => plain(format!("<{ty} as {bound}>::{name}{named}({})", holes(0))),
            };
            let is_wording = bound.std_name() == "error::Error" && name == "description";
            (
                Expression {
                    is_minor: is_wording,
                    ..expression
                },
                &**name,
            )
        }
    };
    // Another crate's trait may be defined in a private module, and is then most often at that crate's root.
    let mut others = Vec::new();
    if let Callee::OfTrait(
        _,
        Ty {
            head: Head::Foreign(path),
            ..
        },
        _,
    ) = &function.callee
        && let [krate, _, .., name] = Vec::from_iter(path.split("::"))[..]
    {
        others.push(Expression {
            code: first.code.replace(path, &format!("{krate}::{name}")),
            ..first.clone()
        });
    }
    first.spends = function.spends;
    first.is_minor |= name.ends_with("capacity") && output.std_name() == "usize";
    let drained = drained(api, &first);
    // Only an iterator of the library's own can be held.
    let is_of_use = drained.is_empty()
        || output.any(&|it| it.is_hidden_type() || (it.is_own() && item_of(api, it).is_some()));
    drained
        .into_iter()
        .chain(others)
        .chain(is_of_use.then_some(first))
        .collect()
}

/// What an iterator yields. There is nothing for any other type.
pub fn item_of(api: &Api, ty: &Ty) -> Option<Ty> {
    let is_iterator = match &ty.head {
        Head::Own(_) => api.implements(ty, "Iterator"),
        // Its impls are not read, so the compiler has to tell.
        _ if ty.is_hidden_type() => true,
        Head::Impl | Head::Dyn => ty
            .args
            .iter()
            .any(|it| it.std_name().ends_with("Iterator") && it.std_name() != "IntoIterator"),
        _ if ty.std_name() == "Box" => {
            return item_of(api, &ty.args[0]).filter(|_| !ty.args[0].is_own());
        }
        _ => [
            "iter::",
            "slice::",
            "vec::",
            "str::Chars",
            "str::Split",
            "str::Lines",
            "str::Bytes",
            "str::CharIndices",
            "collections::Keys",
            "collections::Values",
            "collections::I",
            "collections::Drain",
            "char::",
        ]
        .iter()
        .any(|it| ty.std_name().starts_with(it)),
    };
    is_iterator.then(|| {
        api.associated(ty, "Item")
            .map_or(Ty::new(Head::Foreign(String::new()), []), |it| {
                api.resolved(&it)
            })
    })
}

/// The same call, with the iterator that it gives taken from each end.
fn drained(api: &Api, call: &Expression) -> Vec<Expression> {
    let is_wrapped = ["Option", "Result"].contains(&call.output.std_name());
    let iterator = if is_wrapped {
        &call.output.args[0]
    } else {
        &call.output
    };
    let Some(item) = item_of(api, iterator) else {
        return Vec::new();
    };
    let variant = |(steps, rank, is_unordered): (&str, u8, bool)| {
        let (mut output, taken) = (
            call.output.clone(),
            format!("{steps}.take({TAKEN}).collect::<Vec<_>>()"),
        );
        *(if is_wrapped {
            &mut output.args[0]
        } else {
            &mut output
        }) = Ty {
            life: iterator.life,
            ..Ty::std("Vec", [item.clone()])
        };
        let code = if is_wrapped {
            format!("{}.map(|it| it{taken})", call.code)
        } else {
            format!("{}{taken}", call.code)
        };
        Expression {
            code,
            output,
            rank,
            is_unordered,
            ..call.clone()
        }
    };
    // Where the order varies, as a hash map's does, the items can still be compared.
    let ends = [("", 2, false), (".rev()", 9, false), ("", 9, true)];
    ends.into_iter()
        .filter(|it| !(it.2 && is_wrapped))
        .map(variant)
        .collect()
}

/// The methods that nobody calls by name, or that say little by themselves.
fn of_std_trait(
    api: &Api,
    ty: &Ty,
    bound: &str,
    name: &str,
    function: &Function,
) -> Option<Vec<Expression>> {
    let (shared, text, flag) = (
        || [ty.clone().shared()],
        || Ty::plain("String"),
        || Ty::plain("bool"),
    );
    let on = |code: &str, input: Ty, output| Expression::new(code, [input], output).on_receiver();
    if let Some((_, letter)) = FORMATS
        .iter()
        .find(|it| bound.strip_prefix("fmt::") == Some(it.0))
    {
        let is_minor = *letter == "?" || api.implements(ty, "error::Error");
        let format = |(spec, extras): (&str, usize)| Expression {
            extras: vec![small(24); extras],
            is_minor,
            rank: if spec.is_empty() && letter.is_empty() {
                1
            } else {
                9
            },
            ..Expression::new(
                format!(
                    "format!(\"{{0:{spec}{letter}}}\", §{})",
                    ", §".repeat(extras)
                ),
                shared(),
                text(),
            )
        };
        let specs = [
            ("", 0),
            ("#", 0),
            (">1$", 1),
            (".1$", 1),
            ("*^1$.2$", 2),
            ("+01$", 1),
        ];
        let mut all = Vec::from_iter(
            specs
                .into_iter()
                .take(if is_minor { 1 } else { specs.len() })
                .map(format),
        );
        if letter.is_empty() && ty.is_own() {
            (all[0].code, all[0].has_receiver) = ("§.to_string()".into(), true);
        }
        return Some(all);
    }
    let items = || item_of(api, ty).map(|it| Ty::std("Vec", [it]));
    let (itself, exclusive) = (|| ty.clone(), || ty.clone().exclusive());
    let usual = || {
        on(
            &format!("§.{name}()"),
            function.inputs[0].clone(),
            function.output.clone(),
        )
    };
    Some(match (bound, name) {
        ("hash::Hash", "hash") => {
            let code = "{ let mut hasher = std::hash::DefaultHasher::new(); std::hash::Hash::hash(§, &mut hasher); std::hash::Hasher::finish(&hasher) }";
            vec![Expression {
                is_minor: true,
                ..Expression::new(code, shared(), Ty::plain("u64"))
            }]
        }
        ("Iterator", "next") if ty.is_own() => [
            usual(),
            Expression {
                extras: vec![small(usize::MAX as i128)],
                ..on("§.nth(§)", exclusive(), function.output.clone())
            },
            on(
                &format!("§.take({TAKEN}).collect::<Vec<_>>()"),
                itself(),
                items()?,
            ),
        ]
        .into_iter()
        .chain(
            api.implements(ty, "ExactSizeIterator")
                .then(|| on("§.len()", ty.clone().shared(), Ty::plain("usize"))),
        )
        .collect(),
        ("DoubleEndedIterator", "next_back") if ty.is_own() => vec![
            usual(),
            on(
                &format!("§.rev().take({TAKEN}).collect::<Vec<_>>()"),
                itself(),
                items()?,
            ),
        ],
        ("Iterator", "size_hint") if ty.is_own() => {
            let is_true = format!(
                "{{ let all = §; let (least, most) = all.size_hint(); let count = all.take({TAKEN}).count(); count == {TAKEN} || (least <= count && most.map_or(true, |most| count <= most)) }}"
            );
            vec![
                Expression {
                    is_minor: !api.implements(ty, "ExactSizeIterator"),
                    ..usual()
                },
                Expression::new(is_true, [itself()], flag()),
            ]
        }
        ("io::Read", "read") => {
            let code = "{ let mut all = Vec::new(); std::io::Read::read_to_end(&mut std::io::Read::take(§, 1 << 15), &mut all).map(|_| all) }";
            let output = Ty::std(
                "Result",
                [
                    Ty::std("Vec", [Ty::plain("u8")]),
                    Ty::plain("std::io::Error"),
                ],
            );
            vec![
                Expression::new(
                    "std::io::Read::read(§, §)",
                    function.inputs.clone(),
                    function.output.clone(),
                ),
                Expression::new(code, [exclusive()], output),
            ]
        }
        _ => return None,
    })
}
