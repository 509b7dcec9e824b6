//! From two builds' APIs to the calls that may work in both.

mod forms;
mod held;
mod instances;
mod source;
mod structure;
mod syntax;
pub mod views;

pub use source::function_of;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use calls::{Call, Form, Output, Pass, Restraint};

use super::api::{Api, Bindings, Callee, Function, Head, Life, Ty};
use forms::Forms;
use held::HeldTypes;
use syntax::Expression;
use views::{Foreign, Views};

/// A function is tried with so many of the types that others make.
const MOST_MADE: usize = 4;

/// Once an item has so many calls, each more of its impls gets only one instance.
const MANY_CALLS: usize = 32;

/// A call that has yet to meet the compiler.
#[derive(Clone)]
pub struct Candidate {
    /// There is none for one that only writes or reads a public field.
    pub item: Option<String>,
    pub call: Call,
    /// Of those with one number, only the first that compiles is used.
    pub group: usize,
    /// The views of a `result`: what is compared, and what is minor.
    pub views: [Option<String>; 2],
    /// Whether nothing can be seen of what it gives.
    pub is_blind: bool,
    pub gives_nothing: bool,
}

#[derive(Default)]
pub struct Generated {
    pub candidates: Vec<Candidate>,
    pub held: Vec<Ty>,
    pub helpers: Vec<(Ty, String)>,
    /// By item, why no call of it could be written.
    pub obstacles: BTreeMap<String, String>,
}

struct Generator<'a> {
    apis: [&'a Api; 2],
    held: HeldTypes,
    /// The library's types that some call gives.
    made: Vec<Ty>,
    seen: HashSet<String>,
    /// The items whose results are wrapped in another way in the two builds. That is a change of signature, and not of an answer.
    reshaped: BTreeSet<String>,
    /// By item.
    counts: BTreeMap<String, usize>,
    out: Generated,
}

/// The calls of `items`, which both have. A caller of the old build is asked first, since its code is what has to keep working.
pub fn generate([old, new]: &[Api; 2], items: &BTreeSet<&str>) -> Generated {
    let mut generator = Generator {
        apis: [old, new],
        held: HeldTypes::default(),
        made: Vec::new(),
        seen: HashSet::new(),
        counts: BTreeMap::new(),
        reshaped: reshaped([old, new]),
        out: Generated::default(),
    };
    // Each round has the types that the last has made.
    for round in 0..3 {
        for apis in [[old, new], [new, old]] {
            generator.apis = apis;
            let functions = apis[0]
                .functions
                .iter()
                .filter(|it| items.contains(&*it.item));
            functions
                .filter(|it| round == 0 || !it.params.is_empty())
                .for_each(|it| generator.add_function(it));
        }
        generator.apis = [old, new];
        generator.add_structure();
    }
    generator.add_lent();
    Generated {
        held: generator.held.all,
        ..generator.out
    }
}

fn reshaped(apis: [&Api; 2]) -> BTreeSet<String> {
    let wrapper = |it: &Ty| {
        ["Option", "Result"]
            .iter()
            .position(|name| it.std_name() == *name)
            .or((*it == Ty::unit()).then_some(2))
    };
    let [old, new] = apis.map(|api| {
        BTreeMap::from_iter(
            api.functions
                .iter()
                .map(|it| (&it.item, wrapper(&it.output))),
        )
    });
    old.into_iter()
        .filter(|(item, own)| new.get(item).is_some_and(|it| it != own))
        .map(|it| it.0.clone())
        .collect()
}

impl Generator<'_> {
    fn add_function(&mut self, function: &Function) {
        let api = self.apis[0];
        if let Some(obstacle) = function.obstacle {
            self.out
                .obstacles
                .insert(function.item.clone(), obstacle.to_owned());
            return;
        }
        let of = match &function.callee {
            Callee::Inherent(ty, _) | Callee::OfTrait(ty, ..) => Some(ty),
            Callee::Constant(all, _) => all.first(),
            Callee::Free(_) => None,
        };
        let has_impls = function
            .inputs
            .iter()
            .any(|it| it.any(&|it| it.head == Head::Impl));
        let most = if self
            .counts
            .get(&function.item)
            .is_some_and(|&it| it >= MANY_CALLS)
        {
            1
        } else {
            usize::MAX
        };
        for given in self.given(function, of).into_iter().take(most) {
            for bindings in instances::instances(api, &function.params, &given, of, 0)
                .into_iter()
                .take(most)
            {
                for turn in 0..if has_impls { 4 } else { 1 } {
                    let (mut instance, named) = instantiated(api, function, &bindings, turn);
                    if self.reshaped.contains(&function.item) {
                        instance.output = Ty::new(Head::Unknown, []);
                    }
                    let is_typed = has_impls
                        || !function.params.is_empty()
                        || matches!(function.callee, Callee::OfTrait(..));
                    for expression in syntax::expressions(api, &instance, &named) {
                        self.add(Some(&function.item), &expression, is_typed);
                    }
                }
            }
        }
    }

    /// The parameters that are intended for the type that it is `of`, and those with which the first generic
    /// type that it takes is one that is made.
    fn given(&self, function: &Function, of: Option<&Ty>) -> Vec<Bindings> {
        let mut inputs = function
            .inputs
            .iter()
            .map(|it| if it.is_reference() { &it.args[0] } else { it });
        let generic = inputs.find(|it| it.is_own() && it.has_params());
        let fitting = self.made.iter().filter_map(|made| {
            let mut bindings = Bindings::new();
            generic?.matches(made, &mut bindings).then_some(bindings)
        });
        // A constructor also makes those that some call takes and none gives.
        let output = match function.output.std_name() {
            "Option" | "Result" => function.output.args.first(),
            _ => Some(&function.output),
        };
        let lacking =
            (self.held.all.iter().filter(|it| !self.made.contains(it))).filter_map(|wanted| {
                let mut bindings = Bindings::new();
                (output
                    .filter(|it| it.is_own() && generic.is_none())?
                    .matches(wanted, &mut bindings))
                .then_some(bindings)
            });
        instances::intended(self.apis[0], of)
            .into_iter()
            .chain(fitting.take(MOST_MADE))
            .chain(lacking.take(MOST_MADE))
            .collect()
    }

    fn add(&mut self, item: Option<&String>, expression: &Expression, is_typed: bool) {
        let Expression { inputs, output, .. } = expression;
        let key = format!(
            "{} {} {}",
            expression.code,
            Ty::new(Head::Tuple, inputs.clone()),
            expression.is_unordered
        );
        if !self.seen.insert(key) {
            return;
        }
        item.into_iter()
            .for_each(|it| *self.counts.entry(it.clone()).or_default() += 1);
        let mut outputs = Vec::new();
        let is_builder =
            output.head == Head::Mut && inputs.first() == Some(output) && !expression.spends;
        if !is_builder && !expression.is_minor && !expression.is_unordered {
            self.add_outputs(output, "§", &mut outputs);
        }
        // An iterator that has been drained may still yield what it borrows.
        let result_borrows = output.may_borrow();
        let can_gain = |it: &Ty| it.head == Head::Mut && it.args[0].any(&|it| it.life > Life::None);
        let arguments_borrow = inputs.iter().any(can_gain) && inputs.len() > 1;
        let lasts = (result_borrows
            && outputs.iter().any(|it| {
                it.pass < Pass::Owned || self.held.all[it.ty].any(&|it| it.life > Life::None)
            }))
            || (arguments_borrow
                && inputs
                    .iter()
                    .skip(1)
                    .any(|it| it.head == Head::Mut && it.life == Life::Named));
        let mut forms = Forms {
            api: self.apis[0],
            held: &mut self.held,
            is_typed,
            lasts,
        };
        let mut arguments = match inputs
            .iter()
            .map(|it| forms.argument(it))
            .collect::<Result<Vec<_>, _>>()
        {
            Ok(all) => all,
            Err(ty) => {
                let reason = || format!("no value of `{}` can be made for it", ty.short());
                item.map(|it| self.out.obstacles.entry(it.clone()).or_insert_with(reason));
                return;
            }
        };
        if let Some(Form::Held { is_receiver, .. }) = arguments.first_mut() {
            *is_receiver = expression.has_receiver;
        }
        let (code, arguments) = Form::code(
            &expression.code,
            arguments.into_iter().chain(expression.extras.clone()),
        )
        .into_code();
        let is_look = matches!(
            arguments[..],
            [Form::Held {
                pass: Pass::Shared,
                ..
            }]
        ) && *output != Ty::unit();
        let call = Call {
            code,
            arguments,
            outputs,
            result_borrows,
            arguments_borrow,
            spends: expression.spends,
            look: is_look.then_some(expression.rank),
            restraint: Restraint::None,
        };
        let is_foreign =
            output.any(&|it| it.is_foreign() || matches!(it.head, Head::Projection(_)));
        let group = self.out.candidates.len();
        for foreign in [Foreign::Display, Foreign::Debug, Foreign::Hidden]
            .into_iter()
            .skip(if is_foreign { 0 } else { 2 })
        {
            let views = self.views(expression, foreign);
            let is_hidden = views[0].as_deref() == Some("Text(\"_\".into())");
            let is_blind = is_hidden
                && call.outputs.is_empty()
                && !inputs.iter().any(|it| it.head == Head::Mut);
            self.out.candidates.push(Candidate {
                item: item.cloned(),
                call: call.clone(),
                group,
                views,
                is_blind,
                gives_nothing: *output == Ty::unit(),
            });
        }
    }

    fn views(&mut self, expression: &Expression, foreign: Foreign) -> [Option<String>; 2] {
        let mut views = Views {
            apis: self.apis,
            helpers: &mut self.out.helpers,
            foreign,
            shows_wording: false,
            has_wording: false,
        };
        let mut major = views.view(&expression.output, "(&result)");
        if expression.is_unordered {
            major = views::sorted(&format!("{major}.iter()"));
        }
        views.shows_wording = true;
        match expression.is_minor {
            true => [None, Some(major)],
            false => [
                Some(major),
                views
                    .has_wording
                    .then(|| views.view(&expression.output, "(&result)")),
            ],
        }
    }

    /// The parts of a `ty` that can be held, where `code` gives the whole.
    fn add_outputs(&mut self, ty: &Ty, code: &str, all: &mut Vec<Output>) {
        let is_bytes = ty.std_name() == "Vec" && ty.args[0].std_name() == "u8";
        let mut within = |ty: &Ty, step: &str| self.add_outputs(ty, &step.replace('§', code), all);
        let (held, pass) = match (&ty.head, ty.std_name(), &ty.args[..]) {
            (Head::Own(_), ..) => (ty, Pass::Owned),
            (_, "String", _) | (_, "Vec", _) if is_bytes || ty.args.is_empty() => (ty, Pass::Owned),
            (Head::Ref, _, [to]) if to.is_own() => (to, Pass::Shared),
            (Head::Mut, _, [to]) if to.is_own() => (to, Pass::Exclusive),
            (Head::Ref, _, [to]) if to.head == Head::Slice || to.std_name() == "Vec" => {
                return within(&to.args[0].clone().shared(), "§.last()?");
            }
            (_, "Option", [some]) => return within(some, "§?"),
            (_, "Result", [ok, error]) => {
                within(ok, "§.ok()?");
                return Some(error)
                    .filter(|it| it.is_own())
                    .map_or((), |it| within(it, "§.err()?"));
            }
            (_, "Box", [boxed]) if boxed.is_own() => return within(boxed, "(*§)"),
            (_, "Vec", [element]) if element.any(&Ty::is_own) => {
                return within(element, "§.into_iter().last()?");
            }
            (Head::Tuple, _, parts) => {
                return parts
                    .iter()
                    .enumerate()
                    .for_each(|(place, it)| within(it, &format!("§.{place}")));
            }
            _ => return,
        };
        if held.is_nameable() {
            self.made
                .extend((held.is_own() && !self.made.contains(held)).then(|| held.clone()));
            let ty = self.held.place(held);
            // The first mention of a type need not have had its lifetimes.
            if held.any(&|it| it.life > Life::None) {
                self.held.all[ty] = held.clone();
            }
            all.push(Output {
                ty,
                pass,
                code: code.to_owned(),
            });
        }
    }
}

/// The function with these types, and the generic arguments that its inputs do not tell.
fn instantiated(
    api: &Api,
    function: &Function,
    bindings: &Bindings,
    turn: usize,
) -> (Function, String) {
    let fill = |ty: &Ty| api.resolved(&ty.with(bindings));
    let mut instance = function.clone();
    instance.inputs = function
        .inputs
        .iter()
        .map(|it| fill(&instances::concrete(api, &it.with(bindings), turn)))
        .collect();
    instance.output = fill(&function.output);
    match &mut instance.callee {
        Callee::Free(_) => {}
        Callee::Constant(all, _) => all.iter_mut().for_each(|it| *it = fill(it)),
        Callee::Inherent(ty, _) => *ty = fill(ty),
        Callee::OfTrait(ty, bound, _) => (*ty, *bound) = (fill(ty), fill(bound)),
    }
    let own = Vec::from_iter(function.params.iter().filter(|it| it.is_of_the_call));
    let is_told = |name: &str| {
        function
            .inputs
            .iter()
            .chain(own.iter().flat_map(|it| &it.bounds))
            .any(|it| it.has_param(name))
    };
    let argument = |it: &&super::api::Param| {
        bindings
            .get(&it.name)
            .filter(|it| it.is_nameable())
            .map_or("_".into(), Ty::to_string)
    };
    let named = match own.iter().all(|it| is_told(&it.name)) {
        true => String::new(),
        false => format!(
            "::<{}>",
            Vec::from_iter(own.iter().map(argument)).join(", ")
        ),
    };
    (instance, named)
}
