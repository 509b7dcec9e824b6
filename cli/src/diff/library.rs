//! Comparing one package's library: from its two builds to its items, its changes and its lines.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::Duration;

use calls::Plan;
use driver::Progress;
use protocol::Stop;
use protocol::search::Vocabulary;
use results::{Change, Item, ItemStatus, SourceFile};

use super::api::{Api, Callee, Function, Ty};
use super::changed::{Changed, NEW, OLD};
use super::comparing::{Compared, Comparison, Timed};
use super::compiling::{Goal, Scratch, Target};
use super::driver::Driver;
use super::flags::Flags;
use super::times::generated::Trial;
use super::{generate, witness};
use crate::coverage::{self, Counts, Processor};
use crate::search::Literals;

/// Without a budget the search takes this long, and this much longer for each call, up to a limit.
const TIME: Duration = Duration::from_secs(12);
const TIME_OF_A_CALL: Duration = Duration::from_millis(12);
const MOST_TIME: Duration = Duration::from_secs(90);

/// So much of a package's source is read for its literals, of each file and in all.
const LONGEST_FILE: u64 = 1 << 20;
const MOST_READ: u64 = 8 << 20;

#[derive(Default)]
pub struct Outcome {
    pub items: Vec<Item>,
    pub changes: Vec<Change>,
    pub files: Vec<SourceFile>,
    pub cases: u64,
    /// The test of each of `changes`.
    pub witnesses: Vec<witness::Witness>,
    /// The calls that are worth timing, if any are.
    pub trial: Option<Trial>,
}

/// By item, its functions. A `Debug` that both derive shows only private fields, and is none.
fn items_of(apis: &[Api; 2]) -> [BTreeMap<&str, Vec<&Function>>; 2] {
    let mut both = apis.each_ref().map(|api| {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        api.functions
            .iter()
            .for_each(|it| all.entry(&*it.item).or_default().push(it));
        all
    });
    let is_derived_debug =
        |all: &Vec<&Function>| all[0].is_derived && all[0].item.ends_with(" as Debug>::fmt");
    let hidden = Vec::from_iter(both.iter().flatten().map(|it| *it.0).filter(|name| {
        both.iter()
            .all(|it| it.get(name).is_none_or(is_derived_debug))
    }));
    both.iter_mut()
        .for_each(|all| hidden.iter().for_each(|it| _ = all.remove(it)));
    both
}

fn signature(function: &Function) -> String {
    let inputs = Vec::from_iter(function.inputs.iter().map(Ty::short));
    format!("fn({}) -> {}", inputs.join(", "), function.output.short())
}

/// `time` is that of the search, if there is a budget.
pub fn compare(
    both: &[Target; 2],
    package: &str,
    is_affected: bool,
    args: &Flags,
    seed: u64,
    time: Option<Duration>,
) -> Result<Outcome, String> {
    let apis = Api::read_both(
        both.each_ref().map(|it| &it.library.apis[..]),
        &both[NEW].library.name,
    )?;
    let items = items_of(&apis);
    let common = BTreeSet::from_iter(
        items[OLD]
            .keys()
            .copied()
            .filter(|it| items[NEW].contains_key(it)),
    );
    crate::tell(format_args!(
        "Generating calls to {} of `{package}`",
        if common.len() == 1 {
            "1 item".into()
        } else {
            format!("{} items", common.len())
        }
    ));
    let driver = Driver::build(generate::generate(&apis, &common), both, &|it| {
        args.wants(it)
    })?;
    let is_root = |&it: &usize| {
        driver.calls[it]
            .item
            .as_deref()
            .is_some_and(|it| args.wants(it))
    };
    let roots = Vec::from_iter((0..driver.calls.len()).filter(is_root));

    let scratch = Scratch::new()?;
    let plan_file = scratch.plan();
    let builds = both.each_ref().map(|it| it.build(Goal::Worker, &plan_file));
    let (mut compared, mut outcome) = (Compared::default(), Outcome::default());
    if !roots.is_empty() {
        let changed = Changed::new(
            builds.each_ref().map(|it| &*it.executable),
            both.each_ref().map(|it| &it.library.packages),
        )?;
        let plan = Plan {
            vocabulary: vocabulary(both, &changed),
            is_sandboxed: !args.no_sandbox,
            ..driver.plan()
        };
        let usual = MOST_TIME.min(TIME + TIME_OF_A_CALL * roots.len() as u32);
        // With the same files and arguments there is next to nothing to find.
        let time = time.unwrap_or(if is_affected { usual } else { usual / 4 });
        let is_wanted = |it: &str| args.wants(it);
        let timed = (!args.check_only).then_some(Timed {
            is_wanted: &is_wanted,
            may_all_differ: both.iter().any(|it| it.side.has_arguments),
        });
        let mut progress = Progress::of_check();
        progress.begin(driver::Step::Check, &format!("comparing {package}"));
        let mut show = |share, cases, changes| {
            progress.relabel_at(
                share,
                &format!(
                    "comparing {package}: {} cases, {changes} found",
                    wording::figure::count(cases)
                ),
            )
        };
        compared = Comparison::new(&driver, &changed, plan, &plan_file, &builds, roots, seed)
            .run(time, timed, &mut show)
            .map_err(|stop| match stop {
                Stop::Unavailable(cause) => cause,
                Stop::Interrupted => "the run was stopped".to_owned(),
                Stop::Failed(failure) => format!("a worker {}", failure.detail),
            })?;
        drop(progress);
        let mut changes = Vec::from_iter(
            compared
                .findings
                .iter()
                .map(|it| witness::change(it, &driver, package)),
        );
        witness::add_tests(&mut changes, both, !args.no_sandbox)?;
        let to_time = std::mem::take(&mut compared.to_time);
        outcome.trial = (!to_time.is_empty())
            .then(|| Trial::new(package, to_time, &driver, compared.calls.plan.clone()));
        let processor = Processor::this();
        let is_wanted = |it: &Change| it.calls.iter().chain(&it.also).any(|it| args.wants(it));
        for ((change, witness), finding) in changes
            .into_iter()
            .zip(&compared.findings)
            .filter(|it| is_wanted(&it.0.0))
        {
            outcome.witnesses.push(witness);
            outcome.changes.push(Change {
                ran: changed.files(&Counts::of(&finding.trace), true, &processor),
                ..change
            });
        }
        (outcome.files, outcome.cases) = (
            changed.files(&compared.counts, false, &processor),
            compared.cases,
        );
    }

    let mut calls = BTreeMap::<_, Vec<_>>::new();
    (driver.calls.iter().enumerate())
        .for_each(|(place, it)| calls.entry(it.item.as_deref()).or_default().push(place));
    for name in BTreeSet::from_iter(items.iter().flat_map(|it| it.keys().copied()))
        .into_iter()
        .filter(|it| args.wants(it))
    {
        let calls = calls.get(&Some(name)).map_or(&[][..], Vec::as_slice);
        let has_changed = outcome
            .changes
            .iter()
            .any(|it| !it.minor && (it.item == name || it.also.iter().any(|it| it == name)));
        let functions = items.each_ref().map(|it| it.get(name).map(|it| it[0]));
        let signatures = functions.map(|it| it.map(signature));
        let signatures = signatures[OLD]
            .clone()
            .zip(signatures[NEW].clone())
            .filter(|it| it.0 != it.1 && items.iter().all(|it| it[name].len() == 1));
        let (status, reason) = match functions {
            [None, _] => (ItemStatus::Added, None),
            [_, None] => (ItemStatus::Removed, None),
            _ if has_changed => (ItemStatus::Changed, None),
            _ if calls
                .iter()
                .any(|&it| compared.calls.is_compared[it] && !driver.calls[it].is_blind) =>
            {
                (ItemStatus::Same, None)
            }
            _ => (
                ItemStatus::Skipped,
                Some(reason(
                    name,
                    calls,
                    &driver,
                    &compared,
                    signatures.is_some(),
                )),
            ),
        };
        // A constant is no function, and is listed only if there is something to say of it.
        if status == ItemStatus::Changed
            || !functions
                .iter()
                .flatten()
                .all(|it| matches!(it.callee, Callee::Constant(..)))
        {
            outcome.items.push(Item {
                package: package.to_owned(),
                path: name.to_owned(),
                status,
                reason,
                signatures: signatures.map(Into::into),
            });
        }
    }
    for (path, krate) in apis[NEW].foreign.iter().filter(|it| args.wants(&it.0)) {
        let reason = Some(format!(
            "it is re-exported from `{krate}`, whose API is not read"
        ));
        outcome.items.push(Item {
            package: package.to_owned(),
            path: path.clone(),
            status: ItemStatus::Skipped,
            reason,
            signatures: None,
        });
    }
    Ok(outcome)
}

/// Why an item with these `calls` was not compared.
fn reason(
    item: &str,
    calls: &[usize],
    driver: &Driver,
    compared: &Compared,
    has_new_signature: bool,
) -> String {
    let of_run = calls
        .iter()
        .find_map(|it| compared.calls.reasons.get(it).copied());
    let reason = match driver.obstacles.get(item) {
        _ if has_new_signature && calls.iter().all(|&it| driver.calls[it].is_blind) => {
            "its signature has changed"
        }
        _ if calls.iter().any(|&it| compared.calls.is_compared[it]) => {
            "nothing can be seen of its result"
        }
        _ if !calls.is_empty() => of_run.unwrap_or("no case got as far as calling it"),
        Some(obstacle) => obstacle,
        None => "no types were found that meet its bounds",
    };
    reason.to_owned()
}

/// The texts of a side's Rust files, its tests and examples included.
fn sources(side: &Target) -> BTreeSet<String> {
    let (mut all, mut left) = (BTreeSet::new(), MOST_READ);
    for folder in side.library.packages.keys() {
        for file in builds::entries(folder).iter().map(|it| folder.join(it)) {
            let fits = fs::metadata(&file).is_ok_and(|it| it.len() <= LONGEST_FILE.min(left));
            if fits && file.extension().is_some_and(|it| it == "rs") {
                let text = coverage::source(&file);
                left = left.saturating_sub(text.len() as u64);
                all.insert(text);
            }
        }
    }
    all
}

/// The literals of both sides. Those of the changed lines are there several times over. So are those that
/// only one side has, since a fix often comes with a test.
fn vocabulary(both: &[Target; 2], changed: &Changed) -> Vocabulary {
    let [old, new] = both.each_ref().map(sources);
    let mut near = changed.literals.clone();
    near.add_differences(&[old.difference(&new), new.difference(&old)].map(Literals::of));
    let (mut all, near) = (
        Literals::of(old.union(&new)).vocabulary(),
        near.vocabulary(),
    );
    fn stress<T: Clone>(all: &mut Vec<T>, near: &[T]) {
        all.extend(
            near.iter()
                .cycle()
                .take(near.len().max(all.len() / 2))
                .cloned(),
        );
    }
    stress(&mut all.words, &near.words);
    stress(&mut all.integers, &near.integers);
    stress(&mut all.floats, &near.floats);
    all
}
