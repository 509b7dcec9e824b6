//! One problem's way through a run: the check, then its points and crossovers.

use std::rc::Rc;

use super::effort::Step;
use super::flags::Flags;
use super::point::{Stint, Timed};
use super::progress::Progress;
use super::selection::Selection;
use crate::analysis::{Bisection, figure, next_bisection};
use crate::check::{Check, Interrupted, Settings, culprit};
use crate::measure::Meter;
use crate::problem::{AnyProblem, Source};
use crate::results::{Fault, ProblemResults, Purpose, Run};
use crate::worker::{Death, Launch, Stop};

/// A problem, and what is to be done with it.
pub(super) struct Plan {
    pub problem: Rc<AnyProblem>,
    pub selection: Selection,
    launch: Launch,
    pub courses: Vec<Course>,
}

/// A shape, with the sizes and the contenders to measure it at.
#[derive(Clone)]
pub(super) struct Course {
    pub shape: usize,
    pub sizes: Vec<usize>,
    pub contenders: Vec<usize>,
    pub ignores_size: bool,
}

impl Plan {
    /// `index` is the problem's place in `main!`.
    pub fn new(problem: AnyProblem, index: usize, flags: &Flags) -> Option<Self> {
        let selection = Selection::new(&problem, flags.filter.as_deref().unwrap_or_default())?;
        let course = |(shape, contenders): (usize, _)| {
            let mut sizes = match problem.shapes[shape].source {
                Source::Fixed { size, .. } => vec![size],
                Source::Drawn(_) | Source::Native(_) => problem.sizes(),
            };
            if flags.quick {
                sizes.truncate(2);
            }
            Course {
                shape,
                sizes,
                contenders,
                ignores_size: false,
            }
        };
        let courses = match flags.check_only || !problem.mistakes().is_empty() {
            true => Vec::new(),
            false => (selection.measured(&problem).into_iter().map(course)).collect(),
        };
        Some(Self {
            problem: Rc::new(problem),
            selection,
            launch: Launch::Executable {
                arguments: Vec::new(),
                problem: index,
            },
            courses,
        })
    }

    /// The steps of [`check`](Self::check) and [`Contest::time`].
    pub fn steps(&self) -> Vec<Step> {
        let mut steps = vec![Step::Check];
        for course in &self.courses {
            steps.extend(course.sizes.iter().map(|&size| course.timing(size)));
            steps.push(Step::Crossovers);
        }
        steps
    }

    /// Adds the problem to `contests`, unless its check is cut short before anything has failed.
    pub fn check(
        self,
        mut settings: Settings,
        run: Run,
        progress: &mut Progress,
        contests: &mut Vec<Contest>,
    ) -> Result<(), Interrupted> {
        let problem = self.problem;
        let effort = progress.begin(Step::Check, &format!("checking {}", problem.name));
        settings.cases = settings.cases.or(effort.fewer_cases());
        settings.shapes = Some(self.selection.shapes());
        settings.contenders = Some(self.selection.contenders());
        let mut check = Check::new(Rc::clone(&problem), self.launch.clone(), settings);
        let outcome = check.run(&mut |share| progress.advance(share));
        let mut checked = check.checked();
        if outcome.is_err() {
            // Half a check says nothing of the others.
            (checked.contenders).retain(|c| c.verdict.is_failure() && !c.passed());
            if checked.passed() {
                return outcome;
            }
        }
        let results = ProblemResults {
            name: problem.name.clone(),
            run,
            checked,
            points: Vec::new(),
            pictures: Vec::new(),
        };
        let mut contest = Contest {
            meter: Meter::new(Rc::clone(&problem), self.launch),
            problem,
            selection: self.selection,
            courses: self.courses,
            check,
            faults: Vec::new(),
            told: String::new(),
            timed: Vec::new(),
            results,
        };
        contest.tell_failures(progress);
        contests.push(contest);
        outcome
    }
}

impl Course {
    fn timing(&self, size: usize) -> Step {
        let contenders = self.contenders.len();
        Step::Timing { size, contenders }
    }
}

/// A problem that has been checked, and what has been measured of it so far.
pub(super) struct Contest {
    pub problem: Rc<AnyProblem>,
    pub selection: Selection,
    pub courses: Vec<Course>,
    pub meter: Meter,
    pub check: Check,
    /// Those that only measuring showed.
    faults: Vec<Fault>,
    /// The account of the failures that was last printed.
    told: String,
    /// The declared points.
    pub timed: Vec<Timed>,
    pub results: ProblemResults,
}

impl Contest {
    /// Times every point, and places the crossovers.
    pub fn time(&mut self, progress: &mut Progress) -> Result<(), Interrupted> {
        for index in 0..self.courses.len() {
            self.fold_scalar(index, progress)?;
            let course = self.courses[index].clone();
            let mut sizes = course.sizes.iter();
            for &size in sizes.by_ref() {
                let label = format!("timing {}", self.label(course.shape, size));
                let stint = Stint {
                    course: &course,
                    size,
                    purpose: Purpose::Declared,
                    effort: progress.begin(course.timing(size), &label),
                };
                if !self.run_stint(&stint, progress)? {
                    break;
                }
            }
            sizes.for_each(|&size| progress.skip(course.timing(size)));
            self.bisect(&course, progress)?;
        }
        self.meter.rest();
        Ok(())
    }

    /// Leaves one size to a shape that ignores it.
    fn fold_scalar(&mut self, index: usize, progress: &mut Progress) -> Result<(), Interrupted> {
        let course = &mut self.courses[index];
        // A generator that dies here is blamed where it dies again, at the size in question.
        course.ignores_size = course.sizes.len() > 1
            && match self.meter.ignores_size(course.shape) {
                Ok(ignores_size) => ignores_size,
                Err(Stop::Died(_)) => false,
                Err(Stop::Interrupted) => return Err(Interrupted),
            };
        if course.ignores_size {
            for size in course.sizes.split_off(1) {
                progress.skip(course.timing(size));
            }
            let shape = course.shape;
            let shape = format!("{}/{}", self.problem.name, self.problem.shapes[shape].name);
            self.note(format!(
                "{shape} ignores the size, so it was measured at one."
            ));
        }
        Ok(())
    }

    fn bisect(&mut self, course: &Course, progress: &mut Progress) -> Result<(), Interrupted> {
        let label = format!("placing the crossovers of {}", self.problem.name);
        let mut effort = progress.begin(Step::Crossovers, &label);
        // About as many points as one crossover takes.
        effort.share /= 4;
        let shape = self.problem.shapes[course.shape].name.clone();
        let mut tried = Vec::new();
        while let Some(next) = self.next_bisection(&shape).filter(|b| !tried.contains(b)) {
            let mut pair = course.clone();
            let name = |index: usize| &self.problem.contenders[index].name;
            (pair.contenders).retain(|&index| next.contenders.contains(name(index)));
            let stint = Stint {
                course: &pair,
                size: next.size,
                purpose: Purpose::Bisection,
                effort,
            };
            self.run_stint(&stint, progress)?;
            tried.push(next);
        }
        Ok(())
    }

    fn next_bisection(&self, shape: &str) -> Option<Bisection> {
        let mut results = self.results.clone();
        results.points.retain(|point| point.shape == shape);
        next_bisection(&results)
    }

    /// Measures a point. Returns false if the problem's own code failed there.
    fn run_stint(&mut self, stint: &Stint, progress: &Progress) -> Result<bool, Interrupted> {
        let outcome = self.measure_point(stint);
        if let Err(Stop::Died(death)) = &outcome {
            self.fault(death, stint.course.shape, stint.size);
        }
        self.tell_failures(progress);
        match outcome {
            Err(Stop::Interrupted) => Err(Interrupted),
            outcome => Ok(outcome.is_ok()),
        }
    }

    /// Records that code other than a contender's failed while measuring.
    pub fn fault(&mut self, death: &Death, shape: usize, size: usize) {
        let culprit = culprit(&self.problem, death.party);
        let (place, detail) = (self.label(shape, size), &death.detail);
        self.faults.push(Fault {
            message: format!("while measuring {place}, {culprit} {detail}"),
            case: None,
        });
        self.take_verdicts();
    }

    /// Brings the results up to date with the check, which goes on verifying.
    pub fn take_verdicts(&mut self) {
        self.results.checked = self.check.checked();
        self.results.checked.faults.extend(self.faults.clone());
    }

    /// Prints what has failed, if that has changed.
    pub fn tell_failures(&mut self, progress: &Progress) {
        let account = self.results.checked.account(&self.problem.name);
        if account != self.told {
            progress.tell(&account);
            self.told = account;
        }
    }

    /// Tells the reader something, once.
    pub fn note(&mut self, note: String) {
        if !self.results.run.notes.contains(&note) {
            self.results.run.notes.push(note);
        }
    }

    pub fn label(&self, shape: usize, size: usize) -> String {
        let (problem, shape) = (&self.problem.name, &self.problem.shapes[shape].name);
        format!("{problem}/{shape} at size {}", figure::count(size))
    }
}
