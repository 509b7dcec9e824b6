//! Why a value could not be made.

use std::fmt::{self, Display};

#[derive(Clone, Debug)]
pub(super) struct Error {
    pub cause: Cause,
    /// The fields and variants that lead to it, once those are known.
    pub path: Option<Vec<&'static str>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cause {
    /// The type gave this reason for not taking what was drawn.
    Refused(String),
    /// It was given a field under two of its names.
    Alias,
    /// It was taken for a struct, and is an enum with `tag` and `content`.
    Tagged,
    /// It was refused on every try, the last time for this reason.
    AlwaysRefused(String),
    /// It asks for names without saying which there are.
    Hidden,
    Endless,
    /// Exploring ended without a value of this variant.
    Unmade,
}

impl Error {
    pub fn is_worth_another_try(&self) -> bool {
        matches!(self.cause, Cause::Refused(_) | Cause::Alias | Cause::Tagged)
    }

    /// The same, where no try is left.
    pub fn for_good(mut self) -> Self {
        if let Cause::Refused(reason) = self.cause {
            self.cause = Cause::AlwaysRefused(reason);
        }
        self
    }

    /// Which part of the type with this name it is about, and why.
    pub fn of(&self, name: &str) -> String {
        match self.path.as_deref().unwrap_or_default() {
            [] => format!("`{name}`: {self}"),
            path => format!("`{}` in `{name}`: {self}", path.join(".")),
        }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { cause, path: None }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Refused(reason) | Cause::AlwaysRefused(reason) => {
                write!(f, "it refused every value, the last with {reason:?}")
            }
            Cause::Alias => f.write_str("it lists one of its fields twice"),
            Cause::Hidden => f.write_str(
                "serde's `untagged`, `flatten` and `tag` without `content` do not say which fields there are",
            ),
            Cause::Tagged | Cause::Unmade => f.write_str("no value of that variant could be made"),
            Cause::Endless => f.write_str("no way was found to end its recursion"),
        }?;
        f.write_str(". Draw that part with `Draw`'s other methods")
    }
}

impl std::error::Error for Error {}

impl serde::de::Error for Error {
    fn custom<T: Display>(reason: T) -> Self {
        Cause::Refused(reason.to_string()).into()
    }

    fn duplicate_field(_: &'static str) -> Self {
        Cause::Alias.into()
    }
}
