//! Sequences of calls to a library, as the inputs of a problem. Use `cargo bakeoff diff` instead.
//!
//! A [`Plan`] says what can be called, and with what. From it a shape draws a [`Script`], which is
//! data, and the same in every build. The generated driver has a small function for each call, in
//! safe Rust, which takes its arguments from a [`Context`].

mod drawing;
mod literals;
mod plan;
mod running;
#[cfg_attr(not(target_os = "linux"), path = "no_sandbox.rs")]
pub mod sandbox;
mod script;
mod timing;
mod values;

pub use literals::LONGEST_BUFFER;
pub use plan::{Call, Form, HOLE, Output, Pass, Plan, Restraint};
pub use running::{Answer, Answers, Context, Function, Mark};
pub use script::{Script, Step, Token};
pub use timing::{Subject, time};

use std::rc::Rc;
use std::time::Duration;
use std::{env, fs};

use protocol::{Case, Recipe};
use worker::{AnyProblem, Problem};

use plan::Routes;

/// It holds the path of the plan.
pub const PLAN_VARIABLE: &str = "BAKEOFF_PLAN";

/// A shape for each call, whose scripts begin with that call. The last shape is for a script that is given.
pub fn problem(plan: Plan, functions: &'static [Function]) -> AnyProblem {
    let (routes, plan) = (Rc::new(Routes::of(&plan)), Rc::new(plan));
    let mut problem = Problem::with_compare("calls", |_: &Answers, _| true)
        .check_up_to(0)
        .time_limit(Duration::from_millis(150))
        .memory_limit(512 << 20)
        .stack_limit(16 << 20);
    for call in 0..plan.calls.len() {
        let (plan, routes) = (plan.clone(), routes.clone());
        problem = problem.shape(call.to_string(), move |draw, _| {
            drawing::script(draw, &plan, &routes, call)
        });
    }
    problem = problem.shape("given", |draw, _| {
        let bytes = Vec::from_iter((0..draw.int(0..=u32::MAX)).map(|_| draw.int(0..=u8::MAX)));
        postcard::from_bytes(&bytes).unwrap_or_default()
    });
    let problem = problem.reference("library", move |script| {
        running::run(script, &plan, functions)
    });
    AnyProblem::marked(problem, Answers::marks)
}

/// The case that is just this `script`.
pub fn case(plan: &Plan, script: &Script) -> Case {
    let bytes = postcard::to_extend(script, Vec::new()).expect("a script is plain data");
    let values = [bytes.len() as i128]
        .into_iter()
        .chain(bytes.into_iter().map(i128::from));
    Case::new(plan.calls.len(), 0, Recipe::Tape(values.collect()))
}

/// The whole of a driver's `main`.
pub fn serve(functions: &'static [Function]) {
    worker::serve_if_worker(|_| {
        let bytes = env::var_os(PLAN_VARIABLE).and_then(|it| fs::read(it).ok());
        let plan: Plan =
            postcard::from_bytes(&bytes.expect("the plan can be read")).expect("the plan is ours");
        sandbox::enter_if(plan.is_sandboxed);
        problem(plan, functions)
    });
}

/// The whole of the `main` of some tests, of which the first argument names one.
pub fn test(is_sandboxed: bool, run: fn(&str)) {
    let name = env::args().nth(1).unwrap_or_default();
    sandbox::enter_if(is_sandboxed);
    let has_passed = std::panic::catch_unwind(|| run(&name)).is_ok();
    // A usual exit would write a profile, which the sandbox forbids.
    sys::exit_at_once(if has_passed { 0 } else { 101 })
}

/// For the command, which builds this crate again for whatever compiler the user has.
#[cfg(feature = "source")]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
