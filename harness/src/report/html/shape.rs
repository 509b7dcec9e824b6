//! What the page shows of one shape.

use std::io;

use minijinja::{Value, context};

use super::chart::{self, Plot, Rule, Series, Width};
use crate::analysis::figure::{Unit, count, factor, interval, time};
use crate::analysis::sentence::list;
use crate::analysis::{Metric, Pace, ProblemConclusions, RankedPoint, Shape};
use crate::report::table;

const CHARTED: [Metric; 3] = [Metric::Instructions, Metric::PeakHeap, Metric::Stack];

pub fn section(problem: &ProblemConclusions, shape: &Shape) -> io::Result<Value> {
    let timed_at = |name: &str| {
        shape
            .points
            .iter()
            .filter_map(|point| point.timing(name))
            .count()
    };
    let timed: Vec<_> = problem
        .field
        .ranked()
        .filter(|name| timed_at(name) > 0)
        .collect();
    // The reference, unless it drops out and would leave the larger sizes empty.
    let default_against = timed.iter().rev().max_by_key(|name| timed_at(name));

    let mut times = plot(problem, shape, Unit::Nanoseconds, |point, contender| {
        point
            .timing(contender)
            .map(|timing| (timing.ns, time(timing.ns)))
    });
    times.rules = crossovers(shape);

    let mut speed_ups = Vec::new();
    for &against in timed.iter().filter(|_| timed.len() > 1) {
        let plot = plot(problem, shape, Unit::Factor, |point, contender| {
            speed_up(point, contender, against)
        });
        speed_ups.push(context! { against, chart => plot.draw(Width::Half)? });
    }

    let (mut counts, mut uniform) = (Vec::new(), Vec::new());
    let costs = problem.costs().into_iter().map(Metric::Cost);
    for metric in CHARTED.into_iter().chain(costs) {
        let plot = plot(problem, shape, metric.unit(), |point, contender| {
            let value = metric.of(point.row(contender)?.measured()?)?;
            Some((value, metric.unit().show(value)))
        });
        if is_same_for_all(shape, metric) {
            uniform.push(metric.label());
        } else {
            let chart = plot.draw(Width::Third)?;
            counts.extend(
                chart.map(|chart| context! { label => metric.label().capitalised(), chart }),
            );
        }
    }

    let legend = (timed.iter())
        .map(|contender| context! { contender, index => problem.field.index(contender) });
    let sizes = shape
        .points
        .iter()
        .map(|point| context! { value => point.size, text => count(point.size) });
    Ok(context! {
        name => shape.name,
        legend => legend.collect::<Vec<_>>(),
        time => times.draw(Width::Half)?,
        speed_ups,
        default_against,
        counts,
        uniform => list(uniform),
        sizes => sizes.collect::<Vec<_>>(),
        fullest_size => shape.points.iter().max_by_key(|point| figures_at(point)).map(|point| point.size),
        times => table::times(problem, shape),
        figures => table::figures(problem, shape),
        costs => table::costs(problem, shape),
    })
}

/// A series for each ranked contender, of the value and the text that `of` gives at each point.
fn plot<'a>(
    problem: &ProblemConclusions<'a>,
    shape: &Shape,
    unit: Unit,
    of: impl Fn(&RankedPoint, &str) -> Option<(f64, String)>,
) -> Plot<'a> {
    let series = problem.field.ranked().filter_map(|contender| {
        let values = shape.points.iter().filter_map(|point| {
            let (value, text) = of(point, contender)?;
            Some(chart::Value {
                size: point.size,
                value,
                text,
            })
        });
        Some(Series {
            contender,
            index: problem.field.index(contender)?,
            values: values.collect(),
        })
    });
    Plot {
        unit,
        sizes: shape.points.iter().map(|point| point.size as f64).collect(),
        series: series.collect(),
        rules: Vec::new(),
    }
}

/// Whether a chart would be one line, in the colour of whoever was drawn last.
fn is_same_for_all(shape: &Shape, metric: Metric) -> bool {
    let by_point = shape.points.iter().map(|point| {
        let values = point
            .rows
            .iter()
            .filter_map(|row| metric.of(row.measured()?));
        values.collect::<Vec<_>>()
    });
    let mut contested = by_point.filter(|values| values.len() > 1).peekable();
    contested.peek().is_some()
        && contested.all(|values| values.iter().all(|value| *value == values[0]))
}

/// How much was measured at a point.
fn figures_at(point: &RankedPoint) -> usize {
    let rows = point.rows.iter().filter_map(|row| row.measured());
    rows.map(|row| {
        1 + usize::from(row.instructions.is_some()) + usize::from(row.criterion.is_some())
    })
    .sum()
}

fn crossovers(shape: &Shape) -> Vec<Rule> {
    let rules = shape.crossovers().map(|crossover| {
        let [low, high] = crossover.between.map(count);
        Rule {
            size: crossover.size,
            label: if crossover.is_sharp {
                format!("≈ {}", crossover.rounded_size())
            } else {
                format!("{low} to {high}")
            },
            title: format!(
                "{} overtakes {} between {low} and {high}",
                crossover.after, crossover.before
            ),
        }
    });
    rules.collect()
}

fn speed_up(point: &RankedPoint, contender: &str, against: &str) -> Option<(f64, String)> {
    let ratio = point.ratio(against, contender)?;
    let remark = match (ratio.pace(), ratio.interval) {
        _ if contender == against => String::new(),
        (Pace::Tied, _) => " (tied)".to_owned(),
        (Pace::Undecided, _) | (_, None) => " (undecided)".to_owned(),
        (_, Some(ends)) => format!(" ({})", interval(ends)),
    };
    Some((ratio.median, factor(ratio.median) + &remark))
}
