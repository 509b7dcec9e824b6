//! A type, a trait bound or a constant, as far as generating calls needs it.

use std::collections::BTreeMap;
use std::fmt;

/// What each generic parameter stands for.
pub type Bindings = BTreeMap<String, Ty>;

#[derive(Clone, Debug)]
pub struct Ty {
    pub head: Head,
    pub args: Vec<Ty>,
    /// The most that its own lifetimes ask. Those of its `args` are theirs.
    pub life: Life,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    /// By its path: a primitive, a constant, or something of the standard library's.
    Std(String),
    Own(String),
    /// It is another crate's, or has no public path, and so the driver cannot name it.
    Foreign(String),
    /// The same, but it can be named by the `path` of one of the library's aliases or re-exports.
    Aliased {
        path: String,
        is_hidden: bool,
    },

    Ref,
    Mut,
    Slice,
    /// Its element, and its length.
    Array,
    Tuple,
    Param(String),
    /// Their arguments are their bounds.
    Impl,
    Dyn,
    /// Among a bound's arguments, as in `Item = u8`.
    Binding(String),
    /// An associated type of its argument.
    Projection(String),
    /// Its inputs, and then its output.
    Function,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Life {
    None,
    Elided,
    Named,
    Static,
}

impl Ty {
    pub fn new(head: Head, args: impl IntoIterator<Item = Self>) -> Self {
        let life = if matches!(head, Head::Ref | Head::Mut) {
            Life::Static
        } else {
            Life::None
        };
        Self {
            head,
            args: args.into_iter().collect(),
            life,
        }
    }

    pub fn std(path: &str, args: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Head::Std(path.to_owned()), args)
    }

    pub fn plain(name: &str) -> Self {
        Self::std(name, [])
    }

    pub fn unit() -> Self {
        Self::new(Head::Tuple, [])
    }

    pub fn shared(self) -> Self {
        Self {
            life: Life::Elided,
            ..Self::new(Head::Ref, [self])
        }
    }

    pub fn exclusive(self) -> Self {
        Self {
            head: Head::Mut,
            ..self.shared()
        }
    }

    /// As a default argument: one that the driver cannot name, it can still leave out.
    pub fn or_omitted(self) -> Self {
        if self.is_nameable() || self.has_params() {
            self
        } else {
            Self::plain("")
        }
    }

    pub fn is_omitted(&self) -> bool {
        *self == Self::plain("")
    }

    /// Its path without `std::`, if it is the standard library's.
    pub fn std_name(&self) -> &str {
        match &self.head {
            Head::Std(path) => path.strip_prefix("std::").unwrap_or(path),
            _ => "",
        }
    }

    pub fn is_own(&self) -> bool {
        matches!(self.head, Head::Own(_))
    }

    /// Whether it is the library's own, and has no public path.
    pub fn is_hidden_type(&self) -> bool {
        match &self.head {
            Head::Foreign(path) => !path.is_empty() && !path.contains("::"),
            &Head::Aliased { is_hidden, .. } => is_hidden,
            _ => false,
        }
    }

    /// Whether its fields and impls are unknown.
    pub fn is_foreign(&self) -> bool {
        matches!(self.head, Head::Foreign(_) | Head::Aliased { .. })
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.head, Head::Ref | Head::Mut)
    }

    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.args.iter().any(|it| it.any(test))
    }

    pub fn has_params(&self) -> bool {
        self.any(&|it| matches!(it.head, Head::Param(_)))
    }

    pub fn has_param(&self, name: &str) -> bool {
        self.any(&|it| matches!(&it.head, Head::Param(own) if own == name))
    }

    /// Whether the driver can write it.
    pub fn is_nameable(&self) -> bool {
        !self.any(&|it| {
            matches!(
                it.head,
                Head::Foreign(_)
                    | Head::Param(_)
                    | Head::Impl
                    | Head::Projection(_)
                    | Head::Function
                    | Head::Unknown
            )
        })
    }

    pub fn may_borrow(&self) -> bool {
        self.any(&|it| {
            matches!(it.life, Life::Elided | Life::Named)
                || matches!(it.head, Head::Impl | Head::Projection(_) | Head::Unknown)
        })
    }

    /// With each part replaced for which `change` gives another, the innermost first.
    pub fn map(&self, change: &mut dyn FnMut(&Self) -> Option<Self>) -> Self {
        let own = Self {
            args: self.args.iter().map(|it| it.map(change)).collect(),
            head: self.head.clone(),
            life: self.life,
        };
        change(&own).unwrap_or(own)
    }

    pub fn with(&self, bindings: &Bindings) -> Self {
        self.map(&mut |it| match &it.head {
            Head::Param(name) => bindings.get(name).cloned(),
            _ => None,
        })
    }

    /// Whether it is `other` for some values of its parameters, which it adds to `bindings`.
    pub fn matches(&self, other: &Self, bindings: &mut Bindings) -> bool {
        match &self.head {
            Head::Param(name) => {
                *bindings
                    .entry(name.clone())
                    .or_insert_with(|| other.clone())
                    == *other
            }
            head => {
                *head == other.head
                    && self.args.len() == other.args.len()
                    && self
                        .args
                        .iter()
                        .zip(&other.args)
                        .all(|(a, b)| a.matches(b, bindings))
            }
        }
    }

    /// What a bound says that an associated type is.
    pub fn binding(&self, name: &str) -> Option<&Self> {
        let is_it = |it: &&Self| matches!(&it.head, Head::Binding(own) if own == name);
        self.args.iter().find(is_it)?.args.first()
    }

    /// As it stands before `::` in an expression.
    pub fn as_prefix(&self) -> String {
        match &self.head {
            Head::Std(_) | Head::Own(_) | Head::Aliased { .. } => {
                self.to_string().replacen('<', "::<", 1)
            }
            _ => format!("<{self}>"),
        }
    }

    /// As the name of an item has it: with no crate, and none of the standard library's modules.
    pub fn short(&self) -> String {
        let shorten = &mut |it: &Self| {
            let name = match &it.head {
                Head::Own(path) => path.split_once("::")?.1,
                Head::Std(path) | Head::Foreign(path) | Head::Aliased { path, .. } => {
                    path.rsplit("::").next()?
                }
                _ => return None,
            };
            Some(Self::std(name, it.args.clone()))
        };
        self.map(shorten).to_string()
    }
}

/// Lifetimes set no two types apart.
impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        self.head == other.head && self.args == other.args
    }
}

/// As Rust, with every lifetime left to the compiler.
impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let args = Vec::from_iter(
            self.args
                .iter()
                .filter(|it| !it.is_omitted())
                .map(Self::to_string),
        );
        let (all, first) = (args.join(", "), args.first().map_or("", String::as_str));
        match &self.head {
            Head::Std(name)
            | Head::Own(name)
            | Head::Foreign(name)
            | Head::Aliased { path: name, .. }
            | Head::Param(name) => match args.is_empty() {
                true => f.write_str(name),
                false => write!(f, "{name}<{all}>"),
            },
            Head::Ref => write!(f, "&{first}"),
            Head::Mut => write!(f, "&mut {first}"),
            Head::Slice => write!(f, "[{first}]"),
            Head::Array => write!(f, "[{}]", args.join("; ")),
            Head::Tuple => write!(f, "({all}{})", if args.len() == 1 { "," } else { "" }),
            Head::Impl => write!(f, "impl {}", args.join(" + ")),
            Head::Dyn => write!(f, "(dyn {})", args.join(" + ")),
            Head::Binding(name) => write!(f, "{name} = {first}"),
            Head::Projection(name) => write!(f, "{first}::{name}"),
            Head::Function => write!(
                f,
                "fn({}) -> {}",
                args[..args.len() - 1].join(", "),
                args[args.len() - 1]
            ),
            Head::Unknown => f.write_str("_"),
        }
    }
}
