//! How a value of each type is drawn and written as an argument.

use calls::{Form, Pass};

use super::held::HeldTypes;
use super::instances::candidates;
use crate::diff::api::{Api, Head, Life, Ty};

/// The longest array that is drawn element by element.
const LONGEST_ARRAY: usize = 256;

pub struct Forms<'a> {
    pub api: &'a Api,
    pub held: &'a mut HeldTypes,
    /// Whether the compiler could not tell the types of literals by itself.
    pub is_typed: bool,
    /// Whether what the call is lent has to last beyond it.
    pub lasts: bool,
}

fn one_of(options: impl IntoIterator<Item = Form>) -> Form {
    Form::OneOf {
        options: options.into_iter().collect(),
        is_lopsided: false,
    }
}

fn fixed(code: &str) -> Form {
    Form::code(code, [])
}

pub fn small(most: i128) -> Form {
    Form::Int {
        ty: "usize".into(),
        lo: 0,
        hi: most,
        is_typed: false,
    }
}

fn limits(name: &str) -> Option<(i128, i128)> {
    let bits: u32 = match name.get(1..)? {
        "size" => usize::BITS,
        bits => bits.parse().ok()?,
    };
    match &name[..1] {
        "u" => Some((0, i128::MAX >> 127_u32.saturating_sub(bits))),
        "i" => Some((i128::MIN >> (128 - bits), i128::MAX >> (128 - bits))),
        _ => None,
    }
}

impl Forms<'_> {
    /// That of a whole argument. What the call leaves in one that is `&mut` is part of its answer.
    pub fn argument(&mut self, ty: &Ty) -> Result<Form, Ty> {
        match ty.head {
            Head::Mut if ty.life != Life::Static => self.borrowed(ty, true),
            _ => self.form(ty),
        }
    }

    /// The error is the type of which no value can be made.
    fn form(&mut self, ty: &Ty) -> Result<Form, Ty> {
        Ok(match &ty.head {
            Head::Own(_) if ty.is_nameable() => self.held(ty, Pass::Owned, false),
            Head::Ref | Head::Mut => self.borrowed(ty, false)?,
            Head::Tuple => {
                let holes =
                    vec!["§"; ty.args.len()].join(", ") + if ty.args.len() == 1 { "," } else { "" };
                self.code(&format!("({holes})"), &ty.args)?
            }
            Head::Array => match ty.args[1].std_name().parse() {
                Ok(len @ 1..=4) => self.code(
                    &format!("[{}]", vec!["§"; len].join(", ")),
                    &vec![ty.args[0].clone(); len],
                )?,
                Ok(len @ ..=LONGEST_ARRAY) => Form::code(
                    &format!("<{ty}>::try_from(§).ok().unwrap()"),
                    [self.list(&ty.args[0], Some(len))?],
                ),
                _ => self.code(&format!("[§; {}]", ty.args[1]), &ty.args[..1])?,
            },
            Head::Dyn => self.form(&self.stand_in(ty)?)?,
            Head::Function => fixed(&closure(ty)),
            Head::Std(_) => self.of_std(ty)?,
            _ => return Err(ty.clone()),
        })
    }

    fn stand_in(&self, object: &Ty) -> Result<Ty, Ty> {
        candidates(self.api, &object.args, 1)
            .into_iter()
            .next()
            .ok_or(object.clone())
    }

    fn code(&mut self, code: &str, parts: &[Ty]) -> Result<Form, Ty> {
        Ok(Form::code(
            code,
            parts
                .iter()
                .map(|it| self.form(it))
                .collect::<Result<Vec<_>, _>>()?,
        ))
    }

    pub fn held(&mut self, ty: &Ty, pass: Pass, is_receiver: bool) -> Form {
        Form::Held {
            ty: self.held.place(ty),
            pass,
            is_receiver,
        }
    }

    fn list(&mut self, element: &Ty, len: Option<usize>) -> Result<Form, Ty> {
        let empty = match self.is_typed && element.is_nameable() {
            true => format!("Vec::<{element}>::new()"),
            false => "Vec::new()".into(),
        };
        Ok(Form::List {
            of: self.form(element)?.into(),
            len,
            empty,
        })
    }

    /// A literal or, now and then, what another call has given. A decoder takes little but what its encoder makes.
    fn text(&mut self, is_bytes: bool, may_be_held: bool) -> Form {
        let (literal, owner, view) = match is_bytes {
            true => (
                Form::code("&§[..]", [Form::Bytes]),
                Ty::std("Vec", [Ty::plain("u8")]),
                "§.as_slice()",
            ),
            false => (Form::Text, Ty::plain("String"), "§.as_str()"),
        };
        let held = Form::code(view, [self.held(&owner, Pass::Shared, true)]);
        if may_be_held {
            Form::OneOf {
                options: vec![literal, held],
                is_lopsided: true,
            }
        } else {
            literal
        }
    }

    fn borrowed(&mut self, ty: &Ty, is_seen: bool) -> Result<Form, Ty> {
        let (to, is_mut, is_static) = (&ty.args[0], ty.head == Head::Mut, ty.life == Life::Static);
        let is_bytes = to.head == Head::Slice && to.args[0].std_name() == "u8";
        let (value, view) = match (&to.head, to.std_name(), is_mut) {
            // A held value does not last for good.
            (Head::Own(_), ..) if to.is_nameable() && !is_static => {
                return Ok(self.held(
                    to,
                    if is_mut {
                        Pass::Exclusive
                    } else {
                        Pass::Shared
                    },
                    false,
                ));
            }
            (_, "str", false) => return Ok(self.text(false, !is_static)),
            (_, _, false) if is_bytes => return Ok(self.text(true, !is_static)),
            (_, "path::Path" | "ffi::OsStr", false) => {
                return Ok(Form::code(&format!("{to}::new(§)"), [Form::Text]));
            }
            (Head::Dyn, ..) => {
                let concrete = Ty {
                    args: vec![self.stand_in(to)?],
                    ..ty.clone()
                };
                return Ok(Form::code("(§) as _", [self.borrowed(&concrete, is_seen)?]));
            }
            (Head::Function, ..) => {
                return Ok(fixed(&format!(
                    "{}{}",
                    if is_mut { "&mut " } else { "&" },
                    closure(to)
                )));
            }
            (_, "str", _) => (self.form(&Ty::plain("String"))?, "§[..]"),
            _ if is_bytes => {
                let buffers = [
                    Form::code("vec![0_u8; §]", [small(calls::LONGEST_BUFFER)]),
                    Form::code("§.to_vec()", [Form::Bytes]),
                ];
                (
                    Form::OneOf {
                        options: buffers.into(),
                        is_lopsided: true,
                    },
                    "§[..]",
                )
            }
            (Head::Slice, ..) => (self.typed(|it| it.list(&to.args[0], None))?, "§[..]"),
            _ => (self.typed(|it| it.form(to))?, "§"),
        };
        let is_seen = is_seen && super::views::is_plain(to);
        let owner = match &to.head {
            Head::Slice => Ty::std("Vec", to.args.clone()),
            _ if to.std_name() == "str" => Ty::plain("String"),
            _ => to.clone(),
        };
        // What is left in it can be seen only once its borrower is gone, in a later step.
        let variable = if is_seen && self.lasts && owner.is_nameable() {
            Form::Held {
                ty: self.held.lent_place(&owner, value),
                pass: Pass::Exclusive,
                is_receiver: true,
            }
        } else {
            Form::Variable {
                of: value.into(),
                is_mut,
                is_seen: is_seen && !self.lasts,
            }
        };
        // In the driver, what is held is a reference already.
        if let (&Form::Held { ty, pass, .. }, "§") = (&variable, view) {
            return Ok(Form::Held {
                ty,
                pass,
                is_receiver: false,
            });
        }
        Ok(Form::code(
            &format!("{}{view}", if is_mut { "&mut " } else { "&" }),
            [variable],
        ))
    }

    fn typed<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let was_typed = std::mem::replace(&mut self.is_typed, true);
        let made = make(self);
        self.is_typed = was_typed;
        made
    }

    fn of_std(&mut self, ty: &Ty) -> Result<Form, Ty> {
        let (name, is_typed, args) = (ty.std_name(), self.is_typed, &ty.args[..]);
        let int = |ty: &str, lo, hi| Form::Int {
            ty: ty.into(),
            lo,
            hi,
            is_typed: is_typed && ty != "i32",
        };
        let (path, plain) = (ty.as_prefix(), |name: &str, count| {
            vec![Ty::plain(name); count]
        });
        if let Some((lo, hi)) = limits(name) {
            return Ok(int(name, lo, hi));
        }
        let first = || args.first().cloned().ok_or(ty.clone());
        Ok(match name {
            "f32" | "f64" => Form::Float {
                ty: name.into(),
                is_typed: is_typed && name == "f32",
            },
            "bool" => one_of(["false", "true"].map(fixed)),
            "char" => Form::Char,
            "String" => Form::code("String::from(§)", [self.text(false, true)]),
            "Vec" if first()?.std_name() == "u8" => {
                Form::code("Vec::from(§)", [self.text(true, true)])
            }
            "Vec" => self.list(&first()?, None)?,
            "Option" => {
                let none = if is_typed && ty.is_nameable() {
                    format!("None::<{}>", first()?)
                } else {
                    "None".into()
                };
                one_of(
                    [fixed(&none)]
                        .into_iter()
                        .chain(self.code("Some(§)", args).ok()),
                )
            }
            "Result" => one_of(
                [self.code(&format!("{path}::Ok(§)"), &args[..1])?]
                    .into_iter()
                    .chain(self.code(&format!("{path}::Err(§)"), &args[1..]).ok()),
            ),
            "Box" | "rc::Rc" | "sync::Arc" | "borrow::Cow"
                if first()?.std_name() == "str" || first()?.head == Head::Slice =>
            {
                let owned = first()?
                    .args
                    .pop()
                    .map_or(Ty::plain("String"), |it| Ty::std("Vec", [it]));
                self.typed(|it| it.code(&format!("{path}::from(§)"), &[owned]))?
            }
            "borrow::Cow" => self.code("std::borrow::Cow::Owned(§)", args)?,
            "Box" | "rc::Rc" | "sync::Arc" if first()?.head == Head::Dyn => self.code(
                &format!(
                    "{}::new(§) as _",
                    Ty {
                        args: Vec::new(),
                        ..ty.clone()
                    }
                ),
                args,
            )?,
            "Box" | "rc::Rc" | "sync::Arc" | "cell::Cell" | "cell::RefCell" | "sync::Mutex"
            | "io::Cursor" | "io::BufReader" => self.code(
                &format!(
                    "{}::new(§)",
                    Ty {
                        args: Vec::new(),
                        ..ty.clone()
                    }
                ),
                args,
            )?,
            "vec::IntoIter" => {
                Form::code("§.into_iter()", [self.typed(|it| it.list(&args[0], None))?])
            }
            "collections::VecDeque"
            | "collections::BTreeSet"
            | "collections::HashSet"
            | "collections::LinkedList"
            | "collections::BinaryHeap" => Form::code(
                &format!("{path}::from_iter(§)"),
                [self.typed(|it| it.list(&args[0], None))?],
            ),
            "collections::BTreeMap" | "collections::HashMap" if args.len() > 1 => Form::code(
                &format!("{path}::from_iter(§)"),
                [self.typed(|it| it.list(&Ty::new(Head::Tuple, args[..2].to_vec()), None))?],
            ),
            "ops::Range" => self.code("§..§", &[first()?, first()?])?,
            "ops::RangeInclusive" => self.code("§..=§", &[first()?, first()?])?,
            "ops::RangeFrom" => self.code("§..", args)?,
            "ops::RangeTo" => self.code("..§", args)?,
            "ops::RangeToInclusive" => self.code("..=§", args)?,
            "ops::RangeFull" => fixed(".."),
            "ops::Bound" => one_of([
                fixed(&format!("{path}::Unbounded")),
                self.code(&format!("{path}::Included(§)"), args)?,
                self.code(&format!("{path}::Excluded(§)"), args)?,
            ]),
            "cmp::Ordering" => {
                one_of(["Less", "Equal", "Greater"].map(|it| fixed(&format!("{path}::{it}"))))
            }
            "time::Duration" => Form::code(
                "std::time::Duration::new(§, §)",
                [int("u64", 0, u64::MAX.into()), int("u32", 0, 999_999_999)],
            ),
            "time::SystemTime" => {
                let parts = [int("u64", 0, 1 << 38), int("u32", 0, 999_999_999)];
                Form::code(
                    "std::time::UNIX_EPOCH + std::time::Duration::new(§, §)",
                    parts,
                )
            }
            "path::PathBuf" | "ffi::OsString" => {
                Form::code(&format!("{path}::from(§)"), [Form::Text])
            }
            "net::Ipv4Addr" => self.code(&format!("{path}::new(§, §, §, §)"), &plain("u8", 4))?,
            "net::Ipv6Addr" => self.code(
                &format!("{path}::new(§, §, §, §, §, §, §, §)"),
                &plain("u16", 8),
            )?,
            "net::IpAddr" => one_of([
                self.code(&format!("{path}::V4(§)"), &plain("std::net::Ipv4Addr", 1))?,
                self.code(&format!("{path}::V6(§)"), &plain("std::net::Ipv6Addr", 1))?,
            ]),
            "net::SocketAddr" => self.code(
                &format!("{path}::new(§, §)"),
                &["std::net::IpAddr", "u16"].map(Ty::plain),
            )?,
            "io::SeekFrom" => one_of([
                self.code(&format!("{path}::Start(§)"), &plain("u64", 1))?,
                self.code(&format!("{path}::End(§)"), &plain("i64", 1))?,
                self.code(&format!("{path}::Current(§)"), &plain("i64", 1))?,
            ]),
            "io::Error" => fixed("std::io::Error::from(std::io::ErrorKind::Other)"),
            "fmt::Arguments" => fixed("format_args!(\"{}\", 7)"),
            "num::ParseIntError" => fixed("\"\".parse::<u8>().unwrap_err()"),
            "fmt::Error" | "hash::RandomState" | "hash::DefaultHasher" | "marker::PhantomData" => {
                fixed(&format!("{path}::default()"))
            }
            _ => {
                let inner = name
                    .strip_prefix("num::NonZero")
                    .map(|it| args.first().map_or(it.to_lowercase(), Ty::to_string));
                let (name, (_, hi)) = inner
                    .and_then(|it| Some((it.clone(), limits(&it)?)))
                    .ok_or(ty.clone())?;
                Form::code(&format!("{path}::new(§).unwrap()"), [int(&name, 1, hi)])
            }
        })
    }
}

/// One that captures nothing, and depends on its arguments where there is a plain way to.
fn closure(ty: &Ty) -> String {
    let (output, inputs) = ty.args.split_last().expect("a function has an output");
    let names = Vec::from_iter((b'a'..).take(inputs.len()).map(char::from));
    let is_printable = |it: &Ty| super::views::is_plain(it);
    let last_printable = inputs.iter().rposition(is_printable).map(|it| names[it]);
    let body = match (
        output.std_name(),
        inputs.iter().position(|it| it == output),
        last_printable,
    ) {
        ("bool", _, Some(name)) => {
            format!("format!(\"{{:?}}\", {name}).bytes().map(u32::from).sum::<u32>() % 2 == 0")
        }
        ("cmp::Ordering", ..) if inputs.len() > 1 => {
            format!("Ord::cmp(&{}, &a)", names[inputs.len() / 2])
        }
        ("cmp::Ordering", _, Some(name)) => {
            format!("format!(\"{{:?}}\", {name}).as_str().cmp(\"2\")")
        }
        (_, Some(place), _) => names[place].into(),
        _ if inputs
            .iter()
            .any(|it| it.is_reference() && it.args[0] == *output) =>
        {
            format!(
                "Clone::clone(&*{})",
                names[inputs
                    .iter()
                    .position(|it| it.args.first() == Some(output))
                    .unwrap_or(0)]
            )
        }
        ("Result", ..) if output.is_nameable() => {
            format!("{}::Ok(Default::default())", output.as_prefix())
        }
        ("Result", ..) => "Ok(Default::default())".into(),
        _ if output.is_nameable() => format!("<{output}>::default()"),
        _ => "Default::default()".into(),
    };
    let parameter = |(name, ty): (&char, &Ty)| {
        if ty.is_nameable() {
            format!("{name}: {ty}")
        } else {
            name.to_string()
        }
    };
    format!(
        "|{}| {body}",
        Vec::from_iter(names.iter().zip(inputs).map(parameter)).join(", ")
    )
}
