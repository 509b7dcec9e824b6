//! What a caller can see of a value. A view is Rust that gives that as something with a `Debug` text,
//! and the driver and a saved test both have it.
//!
//! The `Debug` of the library's own types is never used, since it shows private fields.

use std::fmt::Write;

use crate::diff::api::{Api, Bindings, Head, Ty, TypeDef, Variant};

/// It prints as it is.
pub const TEXT: &str = "struct Text(String); impl std::fmt::Debug for Text { fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { f.write_str(&self.0) } }";

/// The types of the standard library, or their modules, whose `Debug` shows just what is in them.
const PLAIN: [&str; 30] = [
    "Vec",
    "String",
    "Option",
    "Result",
    "Box",
    "borrow::Cow",
    "rc::Rc",
    "sync::Arc",
    "collections::VecDeque",
    "collections::BTree",
    "collections::LinkedList",
    "time::Duration",
    "time::SystemTime",
    "cmp::",
    "ops::Range",
    "ops::Bound",
    "ops::ControlFlow",
    "path::Path",
    "ffi::",
    "net::Ip",
    "net::SocketAddr",
    "num::",
    "io::Cursor",
    "io::ErrorKind",
    "str::Utf8Error",
    "string::From",
    "fmt::Error",
    "convert::Infallible",
    "cell::",
    "marker::",
];

/// Helpers are made for types up to this long. A generic type may be in itself with ever longer arguments.
const LONGEST_TYPE: usize = 300;

/// Whether its own `Debug` will do.
pub fn is_plain(ty: &Ty) -> bool {
    let is_other = |it: &Ty| match &it.head {
        Head::Std(path) => {
            let is_primitive = !path.starts_with(char::is_uppercase) && !path.contains("::");
            !is_primitive && !PLAIN.iter().any(|start| it.std_name().starts_with(start))
        }
        head => !matches!(
            head,
            Head::Ref | Head::Mut | Head::Slice | Head::Array | Head::Tuple
        ),
    };
    !ty.any(&is_other)
}

/// How another crate's values are shown. Only the compiler can tell which way they have.
#[derive(Clone, Copy, PartialEq)]
pub enum Foreign {
    Display,
    Debug,
    Hidden,
}

pub struct Views<'a> {
    /// The API that calls are made from, and that of the other build.
    pub apis: [&'a Api; 2],
    /// The types that have a helper, whose name has its place. Each comes with its body.
    pub helpers: &'a mut Vec<(Ty, String)>,
    pub foreign: Foreign,
    /// Whether the wording of errors is shown, and whether any has been met.
    pub shows_wording: bool,
    pub has_wording: bool,
}

/// Where in a value a part lies.
#[derive(Clone, Copy, Default)]
struct Within {
    error: bool,
    collection: bool,
}

fn text(words: &str) -> String {
    format!("Text({words:?}.into())")
}

pub fn helper(place: usize, ty: &Ty, body: Option<&str>) -> String {
    format!(
        "fn show_{place}(it: &{ty}) -> Text {{ {} }}",
        body.map_or(text("_"), str::to_owned)
    )
}

/// The variants and fields of a type that both builds have, with its arguments filled in.
pub fn common_variants(apis: [&Api; 2], ty: &Ty) -> Vec<Variant> {
    let Head::Own(path) = &ty.head else {
        return Vec::new();
    };
    let [Some(own), Some(other)] = apis.map(|it| it.types.get(path)) else {
        return Vec::new();
    };
    let bindings = Bindings::from_iter(own.params.iter().cloned().zip(ty.args.iter().cloned()));
    let common = |it: &Variant| {
        let theirs = other
            .variants
            .iter()
            .find(|theirs| theirs.path == it.path)?;
        let shared = it
            .fields
            .iter()
            .filter(|(name, _)| theirs.fields.iter().any(|it| it.0 == *name));
        let fields = Vec::from_iter(
            shared.map(|(name, ty)| (name.clone(), apis[0].resolved(&ty.with(&bindings)))),
        );
        let is_open = it.is_open
            && theirs.is_open
            && fields.len() == it.fields.len().max(theirs.fields.len());
        Some(Variant {
            path: it.path.clone(),
            fields,
            is_open,
        })
    };
    own.variants.iter().filter_map(common).collect()
}

impl Views<'_> {
    /// That of a `ty` to which `it` is a reference.
    pub fn view(&mut self, ty: &Ty, it: &str) -> String {
        self.part(ty, it, Within::default())
    }

    fn part(&mut self, ty: &Ty, it: &str, within: Within) -> String {
        let is_text = |ty: &Ty| ["String", "str"].contains(&ty.std_name());
        let has_errors = ty.any(&|it| {
            it.std_name() == "Result" && it.args.get(1).is_some_and(|it| it.any(&is_text))
        });
        if is_plain(ty) && !has_errors && !(within.error && ty.any(&is_text)) {
            return it.to_owned();
        }
        let inside = Within {
            collection: true,
            ..within
        };
        match (&ty.head, ty.std_name(), &ty.args[..]) {
            (_, "String" | "str", _) => self.wording(it),
            (Head::Ref | Head::Mut, _, [to])
            | (_, "Box" | "rc::Rc" | "sync::Arc" | "borrow::Cow", [to, ..]) => {
                self.part(to, &format!("(&**{it})"), within)
            }
            (_, "Option", [some]) => {
                format!("{it}.as_ref().map(|it| {})", self.part(some, "it", within))
            }
            (_, "Result", [ok, error]) => {
                let error = self.part(
                    error,
                    "it",
                    Within {
                        error: true,
                        ..within
                    },
                );
                format!(
                    "{it}.as_ref().map(|it| {}).map_err(|it| {error})",
                    self.part(ok, "it", within)
                )
            }
            (Head::Tuple, _, all) => {
                let parts = all
                    .iter()
                    .enumerate()
                    .map(|(place, ty)| self.part(ty, &format!("(&{it}.{place})"), within) + ",");
                format!("({})", String::from_iter(parts))
            }
            (Head::Slice | Head::Array, _, [element, ..])
            | (
                _,
                "Vec"
                | "collections::VecDeque"
                | "collections::BTreeSet"
                | "collections::LinkedList",
                [element, ..],
            ) => {
                format!(
                    "{it}.iter().map(|it| {}).collect::<Vec<_>>()",
                    self.part(element, "it", inside)
                )
            }
            (_, "collections::BTreeMap", [key, value, ..]) => {
                let (key, value) = (
                    self.part(key, "key", inside),
                    self.part(value, "value", inside),
                );
                format!("{it}.iter().map(|(key, value)| ({key}, {value})).collect::<Vec<_>>()")
            }
            (_, "collections::HashMap", [key, value, ..]) => {
                let pair = format!(
                    "({}, {})",
                    self.part(key, "key", inside),
                    self.part(value, "value", inside)
                );
                sorted(&format!("{it}.iter().map(|(key, value)| {pair})"))
            }
            (_, "collections::HashSet" | "collections::BinaryHeap", [element, ..]) => sorted(
                &format!("{it}.iter().map(|it| {})", self.part(element, "it", inside)),
            ),
            (_, "io::Error", _) => {
                let wording = self.wording(it);
                if self.shows_wording {
                    wording
                } else {
                    format!("{it}.kind()")
                }
            }
            (Head::Own(_), ..) => self.own(ty, it, within),
            (Head::Impl | Head::Dyn, _, bounds) => match bounds
                .iter()
                .map(Ty::std_name)
                .find(|it| ["error::Error", "fmt::Display"].contains(it))
            {
                Some("fmt::Display") if !within.error => format!("{it}.to_string()"),
                Some(_) => self.wording(it),
                None => text("_"),
            },
            (Head::Foreign(_) | Head::Aliased { .. } | Head::Projection(_), ..) => {
                match self.foreign {
                    Foreign::Display if within.error => self.wording(it),
                    Foreign::Display => format!("{it}.to_string()"),
                    // A type of the library's own that has no public path has private fields too.
                    Foreign::Debug if !within.error && !ty.is_hidden_type() => it.to_owned(),
                    _ => text("_"),
                }
            }
            _ => text("_"),
        }
    }

    fn wording(&mut self, it: &str) -> String {
        self.has_wording = true;
        if self.shows_wording {
            format!("{it}.to_string()")
        } else {
            text("_")
        }
    }

    fn own(&mut self, ty: &Ty, it: &str, within: Within) -> String {
        let is_error = self.apis[0].implements(ty, "error::Error");
        let displays = self
            .apis
            .iter()
            .all(|api| api.implements(ty, "fmt::Display"));
        let variants = common_variants(self.apis, ty);
        let Head::Own(path) = &ty.head else {
            unreachable!("it is the library's")
        };
        let is_enum = self.apis[0]
            .types
            .get(path)
            .is_some_and(|it: &TypeDef| it.is_enum);
        if displays && (is_error || within.error) {
            let wording = self.wording(it);
            if self.shows_wording {
                return wording;
            }
        } else if displays && within.collection {
            // No script can look at each of them.
            return format!("{it}.to_string()");
        }
        if !(is_enum || variants.iter().any(|it| !it.fields.is_empty()))
            || !ty.is_nameable()
            || ty.to_string().len() > LONGEST_TYPE
        {
            return text(&format!(
                "{} {{ .. }}",
                path.rsplit("::").next().unwrap_or_default()
            ));
        }
        let place = self
            .helpers
            .iter()
            .position(|it| it.0 == *ty)
            .unwrap_or_else(|| {
                // It is listed first, since it may be in itself.
                let place = self.helpers.len();
                self.helpers.push((ty.clone(), String::new()));
                self.helpers[place].1 = self.body(&variants, is_error);
                place
            });
        format!("show_{place}({it})")
    }

    fn body(&mut self, variants: &[Variant], is_error: bool) -> String {
        let mut views = Views {
            apis: self.apis,
            helpers: self.helpers,
            foreign: Foreign::Hidden,
            shows_wording: false,
            has_wording: false,
        };
        let mut arms = String::new();
        for Variant { path, fields, .. } in variants {
            let is_tuple = fields
                .first()
                .is_some_and(|it| it.0.starts_with(|it: char| it.is_ascii_digit()));
            let (mut pattern, mut labels, mut values) = (String::new(), Vec::new(), String::new());
            for (place, (name, ty)) in fields.iter().enumerate() {
                let _ = write!(pattern, "{name}: field_{place}, ");
                let _ = write!(
                    values,
                    ", {}",
                    views.part(
                        ty,
                        &format!("field_{place}"),
                        Within {
                            error: is_error,
                            collection: false
                        }
                    )
                );
                labels.push(if is_tuple {
                    "{:?}".into()
                } else {
                    format!("{name}: {{:?}}")
                });
            }
            let (name, labels) = (
                path.rsplit("::").next().unwrap_or_default(),
                labels.join(", "),
            );
            let format = match (fields.is_empty(), is_tuple) {
                (true, _) => name.to_owned(),
                (_, true) => format!("{name}({labels})"),
                _ => format!("{name} {{{{ {labels} }}}}"),
            };
            let _ = write!(
                arms,
                "{path} {{ {pattern}.. }} => format!({format:?}{values}), "
            );
        }
        format!("Text(match it {{ {arms}_ => \"(a variant that only this build has)\".into() }})")
    }
}

/// The items of an iterator, in an order that does not depend on theirs.
pub fn sorted(items: &str) -> String {
    format!(
        "{{ let mut all = {items}.map(|it| format!(\"{{:?}}\", it)).collect::<Vec<_>>(); all.sort(); all.into_iter().map(Text).collect::<Vec<_>>() }}"
    )
}
