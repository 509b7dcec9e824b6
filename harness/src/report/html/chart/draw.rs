//! Lines and bars, drawn by plotters. It rounds to whole units, so there are two to a CSS pixel.

use std::io;

use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;

use super::axis::Axis;
use super::{Chart, DrawnRule, DrawnSeries, Mark, Plot, Value, Width};
use crate::analysis::figure::{Unit, count};

type Drawn<T> = Result<T, DrawingAreaErrorKind<io::Error>>;
type Context<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;

const FONT: (&str, u32) = ("sans-serif", 30);
const BAR_PITCH: u32 = 84;

/// What the layers of a chart share.
struct Canvas {
    size: (u32, u32),
    /// The room for labels, on the left and below.
    labels: (u32, u32),
    x: Axis,
    y: Axis,
}

impl Canvas {
    /// An SVG element with what `draw` draws, and what it returns.
    fn layer<T>(&self, draw: impl FnOnce(&mut Context) -> Drawn<T>) -> Drawn<(String, T)> {
        let mut svg = String::new();
        let outcome = {
            let area = SVGBackend::with_string(&mut svg, self.size).into_drawing_area();
            let mut context = ChartBuilder::on(&area)
                .margin_top(20)
                .margin_right(20)
                .y_label_area_size(self.labels.0)
                .x_label_area_size(self.labels.1)
                .build_cartesian_2d(self.x.clone(), self.y.clone())?;
            let outcome = draw(&mut context)?;
            area.present()?;
            outcome
        };
        Ok((svg, outcome))
    }
}

impl Width {
    fn canvas(self) -> (u32, u32) {
        match self {
            Self::Half => (1040, 700),
            Self::Third => (760, 540),
        }
    }
}

/// Value against size.
pub fn lines(plot: Plot, width: Width) -> Drawn<Chart> {
    let canvas = Canvas {
        size: width.canvas(),
        labels: (140, 84),
        x: Axis::of_sizes(&plot.sizes),
        y: Axis::of_values(&plot.values(), plot.unit),
    };
    let (frame, ()) = canvas.layer(|context| {
        let mut mesh = context.configure_mesh();
        mesh.label_style(FONT)
            .set_all_tick_mark_size(8)
            .x_desc("size")
            .draw()
    })?;
    let mut rules = Vec::new();
    for (index, rule) in plot.rules.into_iter().enumerate() {
        let (size, ends) = (rule.size as f64, canvas.y.range());
        let (layer, _) = canvas.layer(|context| {
            context.draw_series(LineSeries::new(
                [(size, ends.start), (size, ends.end)],
                BLACK,
            ))?;
            // Staggered, so that the labels of close rules stay apart.
            let label = Text::new(rule.label, (10, 6 + 36 * (index as i32 % 3)), FONT);
            context
                .plotting_area()
                .draw(&(EmptyElement::at((size, ends.end)) + label))
        })?;
        rules.push(DrawnRule {
            layer,
            title: rule.title,
        });
    }
    let mut series = Vec::new();
    for each in plot.series {
        let at = |value: &Value| (value.size as f64, value.value);
        let (layer, marks) = canvas.layer(|context| {
            context.draw_series(LineSeries::new(each.values.iter().map(at), BLACK))?;
            let marks = each
                .values
                .iter()
                .map(|value| mark(context, at(value), value));
            Ok(marks.collect())
        })?;
        series.push(DrawnSeries {
            contender: each.contender,
            index: each.index,
            layer,
            marks,
        });
    }
    let (width, height) = canvas.size;
    Ok(Chart {
        width,
        height,
        frame,
        rules,
        series,
    })
}

/// A labelled bar for each contender, at the only size.
pub fn bars(plot: Plot, width: Width) -> Drawn<Chart> {
    let rows = plot.series.len();
    let canvas = Canvas {
        size: (width.canvas().0, BAR_PITCH * rows as u32 + 40),
        labels: (20, 0),
        x: Axis::linear(&plot.values(), plot.unit),
        y: Axis::linear(&[rows as f64], Unit::Plain),
    };
    let mut series = Vec::new();
    for (row, each) in plot.series.into_iter().enumerate() {
        let (value, top) = (&each.values[0], (rows - row) as f64);
        let (layer, mark) = canvas.layer(|context| {
            let bar = Rectangle::new([(0.0, top - 0.5), (value.value, top - 0.8)], BLACK.filled());
            context.plotting_area().draw(&bar)?;
            let label = format!("{}: {}", each.contender, value.text);
            context.plotting_area().draw(&Text::new(
                label,
                (canvas.x.range().start, top - 0.12),
                FONT,
            ))?;
            Ok(mark(context, (value.value, top - 0.65), value))
        })?;
        series.push(DrawnSeries {
            contender: each.contender,
            index: each.index,
            layer,
            marks: vec![mark],
        });
    }
    let (width, height) = canvas.size;
    Ok(Chart {
        width,
        height,
        frame: String::new(),
        rules: Vec::new(),
        series,
    })
}

fn mark(context: &Context, at: (f64, f64), value: &Value) -> Mark {
    let (x, y) = context.backend_coord(&at);
    Mark {
        x,
        y,
        size: count(value.size),
        text: value.text.clone(),
    }
}
