//! Results from a simulated machine.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{
    Against, Checked, ContenderCheck, Heap, Machine, Point, ProblemResults, Purpose, Results, Role,
    Rounds, Row, RunInfo, Status, Verdict,
};

/// A contender's name, and its true time at a size. An infinite time is too slow to measure.
pub type Model<'a> = (&'a str, &'a dyn Fn(f64) -> f64);

/// A busy machine: its speed drifts, every block jitters, and one block in ten is interrupted.
pub struct Simulator(Xoshiro256PlusPlus);

impl Simulator {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A factor within `spread` of 1.
    pub fn jitter(&mut self, spread: f64) -> f64 {
        1.0 + self.0.random_range(-spread..=spread)
    }

    /// The means of so many rounds for each true time, each longer than the last. They hold no interruption.
    pub fn means(&mut self, times: &[f64], rounds: u64) -> Vec<Rounds> {
        let weights = Vec::from_iter(2..rounds + 2);
        let drifts = Vec::from_iter(weights.iter().map(|_| self.jitter(0.3)));
        let of = |time: &f64| Rounds {
            samples: drifts
                .iter()
                .map(|it| time * it * self.jitter(0.03) * self.jitter(0.03))
                .collect(),
            weights: weights.clone(),
            ..Rounds::default()
        };
        times.iter().map(of).collect()
    }

    /// A series of samples for each true time, of which the median counts.
    pub fn rounds(&mut self, times: &[f64], rounds: usize) -> Vec<Vec<f64>> {
        let mut series = vec![Vec::new(); times.len()];
        for _ in 0..rounds {
            let drift = self.jitter(0.3);
            for (samples, time) in series.iter_mut().zip(times) {
                let interruption = if self.0.random_bool(0.1) {
                    self.0.random_range(1.0..8.0)
                } else {
                    1.0
                };
                samples.push(time * drift * self.jitter(0.03) * interruption);
            }
        }
        series
    }

    /// A point of the shape `s`, with three instructions to a nanosecond.
    pub fn point(&mut self, size: usize, models: &[Model]) -> Point {
        let times: Vec<_> = models.iter().map(|(_, time)| time(size as f64)).collect();
        let series = self.rounds(&times, 100);
        let row = |((&(name, _), time), samples): ((&Model, f64), _)| {
            if !time.is_finite() {
                return Row::new(name, (Status::TooSlow, None));
            }
            let mut row = Row::new(name, (Status::Measured, None));
            (row.rounds.samples, row.stack_bytes) = (samples, Some(64));
            row.instructions = Some((time * 3.0) as u64);
            row.heap = Some(Heap {
                peak_bytes: 1000,
                allocated_bytes: 2000,
                allocations: 10,
            });
            row
        };
        Point {
            shape: "s".to_owned(),
            size,
            purpose: Purpose::Declared,
            call_limit_ns: Some(1e9),
            corpus: None,
            work: None,
            examples: Vec::new(),
            rows: models.iter().zip(times).zip(series).map(row).collect(),
        }
    }

    /// A run of the problem `p`. The first model is the reference, and all agree.
    pub fn run(&mut self, sizes: &[usize], models: &[Model]) -> Results {
        let contenders = models
            .iter()
            .enumerate()
            .map(|(index, (name, _))| ContenderCheck {
                cases_too_slow: None,
                name: (*name).to_owned(),
                role: if index == 0 {
                    Role::Reference
                } else {
                    Role::Contender
                },
                verdict: Verdict::Agrees,
                cases_compared: 41_200,
                cases_skipped: 0,
                failure: None,
                limits: Vec::new(),
                other_failures: Vec::new(),
                allowed: Vec::new(),
                worst: None,
                max_error: None,
            });
        let problem = ProblemResults {
            name: "p".to_owned(),
            words: Default::default(),
            run: circumstances(),
            checked: Checked {
                contenders: contenders.collect(),
                cases: 41_200,
                ..Checked::default()
            },
            points: sizes.iter().map(|&size| self.point(size, models)).collect(),
            pictures: Vec::new(),
        };
        Results::new(vec![problem])
    }
}

fn circumstances() -> RunInfo {
    RunInfo {
        against: None,
        executable: None,
        code: Default::default(),
        machine: Machine {
            cpu: "simulated".to_owned(),
            cores: 2,
            os: "linux".to_owned(),
            arch: "x86_64".to_owned(),
        },
        compiler: "rustc".to_owned(),
        aligned_loops: true,
        seed: 0,
        command: "cargo bench".to_owned(),
        started: "2026-01-01T00:00:00Z".to_owned(),
        quick: false,
        notes: Vec::new(),
    }
}

/// A row of the first problem, by the indices of its point and its contender.
pub fn row(results: &mut Results, point: usize, contender: usize) -> &mut Row {
    &mut results.problems[0].points[point].rows[contender]
}

/// `a` and its twin at the sizes 10, 100 and 1,000, where today's takes these shares of the time.
pub fn twins(ratios: [f64; 3]) -> Results {
    let today = |n: f64| 50.0 * n * ratios[n.log10().round() as usize - 1];
    let mut results = Simulator::new(0).run(
        &[10, 100, 1_000],
        &[("a", &today), ("a@main", &|n| 50.0 * n)],
    );
    results.problems[0].checked.contenders[1].role = Role::Earlier;
    results.rows_mut().for_each(|row| row.instructions = None);
    results.problems[0].run.against = Some(Against {
        allowed: Vec::new(),
        revision: "main".into(),
        commit: Some("0123456789abcdef0123456789abcdef01234567".into()),
        fail_above: 10.0,
        shuffled_layouts: true,
        notes: Vec::new(),
    });
    results
}
