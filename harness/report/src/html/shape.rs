//! What the page shows of one shape.

use analysis::{Crossover, Metric, ProblemConclusions, RankedPoint, ShapeConclusions};
use minijinja::{Value, context};
use wording::figure::{Unit, time};

use super::chart::{self, HALF, Marker, THIRD};
use crate::table;

/// Every other metric gets a chart. These mostly repeat that of the peak heap.
const UNCHARTED: [Metric; 2] = [Metric::Allocated, Metric::Allocations];

pub fn section(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Value {
    let timed_at = |name| shape.points.iter().filter_map(|it| it.timing(name)).count();
    let timed: Vec<_> = (problem.rivals().map(|rival| rival.name).enumerate())
        .filter(|(_, name)| timed_at(name) > 0)
        .collect();
    let crossovers = Vec::from_iter(shape.crossovers());
    let time_of =
        |point: &RankedPoint, name: &str| point.timing(name).map(|it| (it.ns, time(it.ns)));
    let times = chart_of(
        problem,
        shape,
        &crossovers,
        Unit::Nanoseconds,
        HALF,
        time_of,
    );
    let rivals = timed.iter().filter(|_| timed.len() > 1);
    let speed_ups = rivals.map(|&(_, rival)| {
        let of = |point: &RankedPoint, contender: &str| {
            let cell = table::speed_up(point, contender, rival)?;
            let remark = cell.detail.map(|it| format!(" ({it})")).unwrap_or_default();
            Some((cell.value?, format!("{}{remark}", cell.text)))
        };
        context! {
            rival,
            chart => chart_of(problem, shape, &[], Unit::Factor, HALF, of),
            table => table::speed_ups(problem, shape, rival),
        }
    });

    let metrics = table::metrics(shape).into_iter().chain(problem.costs());
    let charted = metrics.filter(|it| !UNCHARTED.contains(it));
    let (uniform, varied): (Vec<_>, Vec<_>) = charted.partition(|&it| is_same_for_all(shape, it));
    let counts = varied.into_iter().filter_map(|metric| {
        let unit = metric.unit();
        let chart = chart_of(problem, shape, &[], unit, THIRD, |point, contender| {
            let value = point.value(contender, metric)?;
            Some((value, unit.show(value)))
        });
        Some((metric, chart?))
    });

    let is_twin = |name: &str| problem.judged().all(|it| it.name != name);
    let fullest = shape.points.iter().max_by_key(|point| figures_at(point));
    context! {
        name => shape.name,
        timed,
        time => times,
        speed_ups => speed_ups.collect::<Vec<_>>(),
        // The reference's twin or else the reference, unless it would leave the larger sizes empty.
        default_rival => timed.iter().rev().map(|it| it.1).max_by_key(|name| (timed_at(name), is_twin(name))),
        counts => counts.collect::<Vec<_>>(),
        uniform,
        sizes => shape.points.iter().map(|point| point.size).collect::<Value>(),
        fullest_size => fullest.map(|point| point.size),
        times => table::times(problem, shape),
        figures => table::figures(problem, shape),
        costs => table::costs(problem, shape),
        rates => table::rates(problem, shape),
        first_meetings => table::first_meetings(problem, shape),
        setups => table::setups(problem, shape),
        programs => table::programs(problem, shape),
        steps => table::steps(problem, &shape.points),
        hot => table::hot(problem, &shape.points, usize::MAX),
        examples => table::examples(&shape.points),
        trade_off => trade_off(problem, shape),
    }
}

/// A chart of the value and the text that `of` gives for each contender at each point.
fn chart_of(
    problem: &ProblemConclusions,
    shape: &ShapeConclusions,
    crossovers: &[&Crossover],
    unit: Unit,
    size: (u32, u32),
    of: impl Fn(&RankedPoint, &str) -> Option<(f64, String)>,
) -> Option<Value> {
    let mut markers = Vec::new();
    for (series, contender) in problem.rivals().map(|rival| rival.name).enumerate() {
        markers.extend(shape.points.iter().filter_map(|point| {
            let (value, text) = of(point, contender)?;
            Some(Marker {
                contender,
                series,
                size: point.size,
                value,
                text,
            })
        }));
    }
    let sizes = problem.results.words.size_unit.as_deref();
    chart::draw(
        shape,
        markers,
        crossovers,
        unit,
        size,
        sizes.unwrap_or("size"),
    )
}

/// The largest size at which the most contenders have an error, and a chart of that against their times.
fn trade_off(problem: &ProblemConclusions, shape: &ShapeConclusions) -> Option<(usize, Value)> {
    let error = |point: &RankedPoint, name: &str| {
        Some(point.row(name)?.measured()?.max_error.as_ref()?.relative)
    };
    let count = |point: &&RankedPoint| {
        point
            .rows
            .iter()
            .filter_map(|it| error(point, it.contender))
            .count()
    };
    let point = shape
        .points
        .iter()
        .max_by_key(count)
        .filter(|it| count(it) > 0)?;
    let marker = |(series, contender)| {
        let value =
            error(point, contender).or((problem.reference() == Some(contender)).then_some(0.0))?;
        let ns = point.timing(contender)?.ns;
        let text = format!("{}, error {}", time(ns), Unit::Error.show(value));
        Some((
            ns,
            Marker {
                contender,
                series,
                size: point.size,
                value,
                text,
            },
        ))
    };
    let markers = problem
        .rivals()
        .map(|it| it.name)
        .enumerate()
        .filter_map(marker);
    Some((point.size, chart::against_time(markers.collect())?))
}

/// Whether a chart would be one line, in the colour of whoever was drawn last.
fn is_same_for_all(shape: &ShapeConclusions, metric: Metric) -> bool {
    let by_point = shape.points.iter().map(|point| point.values(metric));
    let mut contested = by_point.filter(|values| values.len() > 1).peekable();
    contested.peek().is_some()
        && contested.all(|values| values.iter().all(|&(_, value)| value == values[0].1))
}

/// How much was measured at a point.
fn figures_at(point: &RankedPoint) -> usize {
    let rows = point.rows.iter().filter_map(|row| row.measured());
    let figures = rows.flat_map(|row| [true, row.instructions.is_some(), row.criterion.is_some()]);
    figures.filter(|&is_there| is_there).count()
}
