//! The calls that are no function's: writing a variant or a struct, reading and setting public fields, and making a buffer.

use calls::{Call, Form, Output, Pass, Restraint};

use super::syntax::Expression;
use super::{Candidate, Generator, views};
use crate::diff::api::{Head, Ty, Variant};

impl Generator<'_> {
    /// Adds one that makes each plain value that is lent, and one that looks at it.
    pub(super) fn add_lent(&mut self) {
        for (ty, form) in self.held.lent.clone() {
            let output = Output {
                ty,
                pass: Pass::Owned,
                code: "§".into(),
            };
            let shared = Form::Held {
                ty,
                pass: Pass::Shared,
                is_receiver: false,
            };
            for (form, outputs, look) in [(form, vec![output], None), (shared, Vec::new(), Some(0))]
            {
                let (code, arguments) = form.into_code();
                self.out.candidates.push(Candidate {
                    item: None,
                    call: Call {
                        code,
                        arguments,
                        outputs,
                        result_borrows: false,
                        arguments_borrow: false,
                        spends: false,
                        look,
                        restraint: Restraint::None,
                    },
                    group: self.out.candidates.len(),
                    views: [look.map(|_| "(&result)".into()), None],
                    is_blind: false,
                    gives_nothing: false,
                });
            }
        }
    }

    /// Adds them for each type that is held, and for those that it takes to make these.
    pub(super) fn add_structure(&mut self) {
        let mut place = 0;
        // A generic type may be in itself with ever longer arguments.
        let most = 4 * self.held.all.len() + 64;
        while let Some(ty) = self.held.all.get(place).filter(|_| place < most).cloned() {
            place += 1;
            let Head::Own(path) = &ty.head else { continue };
            let is_enum = self.apis[0].types.get(path).is_some_and(|it| it.is_enum);
            let variants = views::common_variants(self.apis, &ty);
            for variant in variants.iter().filter(|it| it.is_open) {
                let inputs = variant.fields.iter().map(|it| it.1.clone());
                self.add(
                    None,
                    &Expression::new(literal(&ty, variant), inputs, ty.clone()),
                    !ty.args.is_empty(),
                );
            }
            for variant in variants.iter().filter(|_| is_enum) {
                for (name, field) in variant.fields.iter().filter(|it| it.1.is_own()) {
                    let code = format!(
                        "(match § {{ {} {{ {name}: it, .. }} => Some(it), _ => None }})",
                        variant.path
                    );
                    self.add(
                        None,
                        &Expression::new(code, [ty.clone()], Ty::std("Option", [field.clone()])),
                        false,
                    );
                }
            }
            let fields = variants
                .iter()
                .filter(|_| !is_enum)
                .flat_map(|it| &it.fields);
            for (name, field) in fields.clone() {
                let set = Expression::new(
                    format!("§.{name} = §"),
                    [ty.clone().exclusive(), field.clone()],
                    Ty::unit(),
                );
                self.add(None, &set.on_receiver(), false);
                if field.is_own() {
                    let get = Expression::new(
                        format!("&§.{name}"),
                        [ty.clone().shared()],
                        field.clone().shared(),
                    );
                    self.add(None, &get.on_receiver(), false);
                }
            }
            if is_enum || fields.count() > 0 {
                let whole = Expression::new("§", [ty.clone().shared()], ty.clone().shared());
                self.add(None, &Expression { rank: 0, ..whole }, false);
            }
        }
    }
}

fn literal(ty: &Ty, Variant { path, fields, .. }: &Variant) -> String {
    // Its fields need not tell all of the type's arguments.
    let path = match &ty.head {
        Head::Own(own) => path.replacen(own, &ty.as_prefix(), 1),
        _ => path.clone(),
    };
    match fields.first() {
        None => path,
        Some((name, _)) if name == "0" => format!("{path}({})", vec!["§"; fields.len()].join(", ")),
        _ => format!(
            "{path} {{ {} }}",
            Vec::from_iter(fields.iter().map(|it| format!("{}: §", it.0))).join(", ")
        ),
    }
}
