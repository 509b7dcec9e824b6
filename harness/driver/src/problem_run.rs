//! One problem's way through a run: the check, its points and crossovers, then the outside tools.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use analysis::next_bisection;
use check::{CasesBar, Check, DEFAULT_CASES, Reached, Settings};
use measure::{Effort, Measurements, Meter, PointJob};
use protocol::{Description, Runner, Stop};
use results::{AllowedChange, ProblemResults, Purpose, RunInfo, Words};
use wording::{Account, figure};

use super::against::Earlier;
use super::flags::Flags;
use super::progress::Progress;
use super::selection::Selection;
use super::step::Step;
use super::{Guide, Host, News};

/// The share of a budget in which a guide searches. The rest is for what it has found.
const GUIDED_SHARE: f64 = 0.85;

/// A problem, what is to be done with it, and what has been found so far.
pub struct ProblemRun {
    pub problem: Rc<Description>,
    /// Its place among its target's.
    index: usize,
    selection: Selection,
    sweeps: Vec<Sweep>,
    pub check: Check,
    pub measured: Measurements,
    pub info: RunInfo,
    is_checked: bool,
    /// Whether failures are named as soon as they are found.
    pub tells_failures: bool,
    /// The account of them that was last printed.
    told: String,
    /// Its twins add to these.
    allowed: Rc<RefCell<Vec<AllowedChange>>>,
}

/// A shape, with the sizes and the contenders to measure it at.
#[derive(Clone)]
struct Sweep {
    shape: usize,
    sizes: Vec<usize>,
    contenders: Vec<usize>,
    ignores_size: bool,
}

/// An outside tool that adds to the rows of a point.
#[derive(Clone, Copy)]
pub enum Tool<'a> {
    Callgrind,
    /// It writes its pages into this report folder.
    Criterion(&'a Path),
}

impl ProblemRun {
    /// `index` is the problem's place in `main!`.
    pub(super) fn new(
        host: &Host,
        (index, problem, selection): (usize, Rc<Description>, Selection),
        settings: Settings,
        mut info: RunInfo,
        flags: &Flags,
        earlier: Option<&Earlier>,
    ) -> Result<Self, String> {
        let mut allowed = Rc::default();
        let runner = match earlier {
            Some(earlier) => {
                let (twins, against) = earlier.runner(host, &problem, index)?;
                info.against = Some(against);
                allowed = Rc::clone(&twins.allowed);
                Box::new(twins)
            }
            None => host.runner(problem, index, settings.in_process),
        };
        Ok(Self {
            allowed,
            index,
            ..Self::on(runner, selection, settings, info, !flags.check_only)
        })
    }

    /// That of the problem which `runner` calls.
    pub fn on(
        runner: Box<dyn Runner>,
        mut selection: Selection,
        mut settings: Settings,
        info: RunInfo,
        measures: bool,
    ) -> Self {
        let problem = Rc::clone(runner.problem());
        selection.add_twins(&problem);
        let will_measure = measures && problem.require_runnable().is_ok();
        settings.will_measure = will_measure;
        let sweeps = Sweep::all(&problem, &selection, &[], info.quick);
        let sweeps = if will_measure { sweeps } else { Vec::new() };
        settings.shapes = Some(selection.shapes());
        settings.contenders = Some(selection.contenders());
        let check = Check::new(runner, settings);
        Self {
            tells_failures: true,
            index: 0,
            problem,
            selection,
            sweeps,
            check,
            measured: Measurements::new(info.seed),
            info,
            is_checked: false,
            told: String::new(),
            allowed: Rc::default(),
        }
    }

    fn meter(&mut self) -> Meter<'_> {
        self.measured.meter(&mut self.check)
    }

    /// How many rows it will time at most, without any twins'.
    pub fn rows(&self) -> usize {
        let rows = |it: &Sweep| {
            it.sizes.len()
                * it.contenders
                    .iter()
                    .filter(|&&it| self.problem.original(it) == it)
                    .count()
        };
        self.sweeps.iter().map(rows).sum()
    }

    /// All of its steps, with these tools.
    pub fn steps(&self, tools: &[Tool]) -> Vec<Step> {
        let mut steps = vec![Step::Check];
        for sweep in &self.sweeps {
            steps.extend(sweep.sizes.iter().map(|&size| sweep.timing(size)));
            steps.push(Step::Crossovers);
        }
        let of_tools = tools.iter().flat_map(|&tool| self.steps_of(tool));
        steps.extend(of_tools.map(|(.., step)| step));
        steps
    }

    /// Each with its shape and size. A quick run has a tool at one size only.
    fn steps_of(&self, tool: Tool) -> Vec<(usize, usize, Step)> {
        let mut steps = Vec::new();
        for sweep in &self.sweeps {
            let (shape, contenders) = (sweep.shape, sweep.contenders.len());
            let sizes = (sweep.sizes.iter()).take(if self.info.quick { 1 } else { usize::MAX });
            steps.extend(sizes.map(|&size| match tool {
                Tool::Callgrind => (shape, size, Step::Instructions { size, contenders }),
                Tool::Criterion(_) => (shape, size, Step::Criterion { size, contenders }),
            }));
        }
        steps
    }

    /// What has been found. There is nothing if the check was cut short before anything had failed.
    pub fn results(&self) -> Option<ProblemResults> {
        let mut checked = self.check.checked();
        if !self.is_checked {
            // Half a check says nothing of the others.
            (checked.contenders).retain(|it| it.verdict.is_failure() && !it.passed());
        }
        let mut run = self.info.clone();
        run.notes.extend(self.measured.notes.clone());
        (run.against.iter_mut()).for_each(|it| it.allowed = self.allowed.borrow().clone());
        (self.is_checked || !checked.passed()).then(|| ProblemResults {
            name: self.problem.name.clone(),
            words: Words {
                description: self.problem.description.clone(),
                size_unit: self.problem.size_unit.clone(),
                throughput_unit: self.problem.throughput_unit.clone(),
            },
            run,
            checked,
            points: self.measured.points.clone(),
            pictures: self.measured.pictures.clone(),
        })
    }

    pub fn check(
        &mut self,
        progress: &mut Progress,
        guide: Option<&dyn Guide>,
    ) -> Result<(), Stop> {
        let effort = progress.begin(Step::Check, &format!("checking {}", self.problem.name));
        let affordable = effort.share.as_secs_f64() / Step::Check.weight(false);
        let part = affordable.clamp(0.02, if effort.quick { 0.25 } else { 1.0 });
        // A guide brings far more cases of its own, and on an instrumented build each takes longer.
        let part = part.min(if guide.is_some() { 0.25 } else { 1.0 });
        let until = (effort.share < Duration::MAX)
            .then(|| Instant::now() + effort.share.mul_f64(GUIDED_SHARE));
        let (check, name, told) = (&mut self.check, &self.problem.name, &mut self.told);
        let shared = RefCell::new(&mut *progress);
        let mut tell = |news: News| match news {
            News::Met(verdict) => shared
                .borrow()
                .tell(&format!("Shrinking a failure of {name} ({verdict})")),
            News::Checked(check) => {
                let mut checked = check.checked();
                (checked.contenders).retain(|it| it.verdict.is_failure() && !it.passed());
                tell_anew(&shared.borrow(), told, checked.account(name));
            }
        };
        let mut search = |check: &mut Check, turn| match guide {
            Some(guide) => guide.search(self.index, check, turn, until, &mut tell),
            None => Ok(()),
        };
        (check.settings.cases).get_or_insert((DEFAULT_CASES as f64 * part).ceil() as u64);
        // A few more cases follow at the size that is reached.
        check.settings.time_for_large_sizes =
            effort.share / (4 * self.problem.shapes.len().max(1) as u32);
        let mut bar = CasesBar::new(&self.problem.name);
        let mut show = |reached: Reached| {
            let mut progress = shared.borrow_mut();
            progress.make_way(matches!(reached, Reached::Cases { .. }));
            bar.show(&reached);
            if let Reached::Share(share) = reached {
                progress.advance(share);
            }
        };
        let outcome = check::run_with(check, &mut show, &mut search);
        drop(bar);
        progress.make_way(false);
        self.end_check(outcome.is_ok());
        self.tell_failures(progress, outcome)
    }

    pub fn end_check(&mut self, is_whole: bool) {
        self.is_checked = is_whole;
        if !self.sweeps.is_empty() {
            self.choose_files();
        }
    }

    /// Only the check shows which files a parser takes.
    fn choose_files(&mut self) {
        let (problem, declined) = (&self.problem, self.check.declined_files());
        self.sweeps = Sweep::all(problem, &self.selection, declined, self.info.quick);
        let is_file = |&shape: &usize| {
            problem.shapes[shape].corpus().is_some() && problem.measures(&problem.shapes[shape])
        };
        let all = self.selection.shapes().into_iter().filter(is_file).count()
            - declined.iter().filter(|it| is_file(it)).count();
        let measured = self.sweeps.iter().filter(|it| is_file(&it.shape)).count();
        if measured < all {
            self.measured.note(format!(
                "Of the {} files of {}, {}{measured} were measured, from the smallest to the largest.{}",
                figure::count(all),
                problem.name,
                problem.advice("all were checked, and ", ""),
                problem.advice(" A filter picks others.", ""),
            ));
        }
    }

    /// Times every declared point, and adds the pictures.
    pub fn measure(&mut self, progress: &mut Progress) -> Result<(), Stop> {
        for index in 0..self.sweeps.len() {
            let mut sweep = self.sweeps[index].clone();
            sweep.ignores_size = sweep.sizes.len() > 1 && self.meter().ignores_size(sweep.shape)?;
            self.sweeps[index].ignores_size = sweep.ignores_size;
            let mut sizes = sweep.sizes.iter();
            for &size in sizes.by_ref() {
                let label = format!("timing {}", self.meter().label(sweep.shape, size));
                let effort = progress.begin(sweep.timing(size), &label);
                let outcome = self
                    .meter()
                    .measure(&sweep.job(size, Purpose::Declared, effort));
                if !self.tell_failures(progress, outcome)? || sweep.ignores_size {
                    break;
                }
            }
            sizes.for_each(|&size| progress.skip(sweep.timing(size)));
        }
        let problem = Rc::clone(&self.problem);
        let rivals = self.selection.rivals(&problem);
        for (index, picture) in problem.pictures.iter().enumerate() {
            let is_its = |(shape, _): &&(usize, _)| problem.shapes[*shape].name == picture.shape;
            if let Some((shape, contenders)) = rivals
                .iter()
                .find(is_its)
                .filter(|_| !self.sweeps.is_empty())
            {
                let outcome = self.meter().add_pictures(index, *shape, contenders);
                self.tell_failures(progress, outcome)?;
            }
        }
        Ok(())
    }

    pub fn place_crossovers(&mut self, progress: &mut Progress) -> Result<(), Stop> {
        (self.sweeps.clone().iter()).try_for_each(|sweep| self.bisect(sweep, progress))
    }

    fn bisect(&mut self, sweep: &Sweep, progress: &mut Progress) -> Result<(), Stop> {
        let label = format!("placing the crossovers of {}", self.problem.name);
        let mut effort = progress.begin(Step::Crossovers, &label);
        // About as many points as one crossover takes.
        effort.share /= 4;
        let mut tried = Vec::new();
        while let Some(mut results) = self.results() {
            (results.points).retain(|point| point.shape == self.problem.shapes[sweep.shape].name);
            let Some(next) = next_bisection(&results).filter(|next| !tried.contains(next)) else {
                break;
            };
            let mut pair = sweep.clone();
            (pair.contenders)
                .retain(|&it| next.contenders.contains(&self.problem.contenders[it].name));
            let outcome = self
                .meter()
                .measure(&pair.job(next.size, Purpose::Bisection, effort));
            self.tell_failures(progress, outcome)?;
            tried.push(next);
        }
        Ok(())
    }

    pub fn apply(&mut self, tool: Tool, progress: &mut Progress) -> Result<(), Stop> {
        let steps = self.steps_of(tool).into_iter();
        let (steps, skipped): (Vec<_>, Vec<_>) =
            steps.partition(|it| self.meter().has_timed(it.0, it.1));
        skipped
            .into_iter()
            .for_each(|(.., step)| progress.skip(step));
        let Tool::Criterion(report) = tool else {
            let label = format!("counting instructions of {}", self.problem.name);
            progress.relabel(&label);
            let places = Vec::from_iter(steps.iter().map(|it| (it.0, it.1)));
            let outcome = self.meter().count_instructions(&places, &mut |done| {
                _ = progress.begin(steps[done].2, &label)
            });
            return self.tell_failures(progress, outcome);
        };
        for (shape, size, step) in steps {
            progress.begin(
                step,
                &format!("running criterion on {}", self.meter().label(shape, size)),
            );
            let outcome = self.meter().run_criterion(shape, size, report);
            self.tell_failures(progress, outcome)?;
        }
        Ok(())
    }

    pub fn find_worst(&mut self, time: Duration, progress: &mut Progress) -> Result<(), Stop> {
        progress.relabel(&format!(
            "searching for slow inputs of {}",
            self.problem.name
        ));
        let outcome = self.meter().find_worst(time);
        self.tell_failures(progress, outcome)
    }

    /// Prints what has failed, if a step has changed that, and passes the step's outcome on.
    fn tell_failures<T>(&mut self, progress: &Progress, outcome: T) -> T {
        let account = self.results().map(|it| it.checked.account(&it.name));
        if let Some(account) = account.filter(|_| self.tells_failures) {
            tell_anew(progress, &mut self.told, account);
        }
        outcome
    }
}

/// Prints the first line of each paragraph of an `account` that has not been `told`. The evidence comes with the verdict.
fn tell_anew(progress: &Progress, told: &mut String, account: String) {
    let headings = account.split("\n\n").filter_map(|it| it.lines().next());
    (headings.filter(|it| !told.contains(it)))
        .for_each(|it| progress.tell(&format!("Found: {it}")));
    *told = account;
}

impl Sweep {
    /// One for each shape that is measured, and is not among the `declined` files.
    fn all(
        problem: &Description,
        selection: &Selection,
        declined: &[usize],
        quick: bool,
    ) -> Vec<Self> {
        let sweep = |(shape, contenders): (usize, _)| {
            let mut sizes = problem.shapes[shape]
                .fixed_size()
                .map_or_else(|| problem.sizes(), |size| vec![size]);
            sizes.truncate(if quick { 2 } else { usize::MAX });
            Self {
                shape,
                sizes,
                contenders,
                ignores_size: false,
            }
        };
        selection
            .measured(problem, declined, quick)
            .into_iter()
            .map(sweep)
            .collect()
    }

    fn timing(&self, size: usize) -> Step {
        let contenders = self.contenders.len();
        Step::Timing { size, contenders }
    }

    fn job(&self, size: usize, purpose: Purpose, effort: Effort) -> PointJob<'_> {
        PointJob {
            shape: self.shape,
            size,
            ignores_size: self.ignores_size,
            contenders: &self.contenders,
            purpose,
            effort,
        }
    }
}
