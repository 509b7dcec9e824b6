//! Charts. Plotters draws the frame, bars and labels as layers, and places the markers. The page's
//! style sheet colours them, so that one drawing serves both themes.

use std::io;

use analysis::{Crossover, ShapeConclusions};
use minijinja::{Value, context};
use plotters::coord::CoordTranslate;
use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use wording::figure::{Unit, count, rough_size};

use super::axis::Axis;
use crate::text::abridged;

/// The size of a chart that is meant for half the page's width. Plotters rounds to whole units, so
/// there are two to a CSS pixel.
pub const HALF: (u32, u32) = (1040, 700);
/// The same for a third.
pub const THIRD: (u32, u32) = (760, 540);

const FONT: (&str, u32) = ("sans-serif", 30);
const BAR_PITCH: u32 = 84;
/// So many characters of a name leave room for its value. The legend has the rest.
const LONGEST_LABEL: usize = 24;

/// Beyond this the arithmetic of a scale overflows. Such a value is left to the tables.
const LARGEST_VALUE: f64 = 1e100;

/// One contender's value at one size.
pub struct Marker<'a> {
    pub contender: &'a str,
    /// The contender's index, which picks its colour and its symbol.
    pub series: usize,
    pub size: usize,
    pub value: f64,
    /// The value in words.
    pub text: String,
}

/// What the layers of a chart share.
struct Canvas {
    size: (u32, u32),
    /// The room for labels, on the left and below.
    labels: (u32, u32),
    x: Axis,
    y: Axis,
}

/// A chart for the template, unless there is nothing to draw. The markers come series by series.
/// A shape of one size gets bars instead of lines, and no crossovers.
pub fn draw(
    shape: &ShapeConclusions,
    mut markers: Vec<Marker>,
    crossovers: &[&Crossover],
    unit: Unit,
    size: (u32, u32),
    size_unit: &str,
) -> Option<Value> {
    let drawable = LARGEST_VALUE.recip()..LARGEST_VALUE;
    markers.retain(|marker| marker.value == 0.0 || drawable.contains(&marker.value.abs()));
    let values: Vec<_> = markers.iter().map(|marker| marker.value).collect();
    let sizes: Vec<_> = shape.points.iter().map(|point| point.size as f64).collect();
    if markers.is_empty() {
        None
    } else if sizes.len() == 1 {
        let canvas = Canvas {
            size: (size.0, BAR_PITCH * markers.len() as u32 + 40),
            labels: (20, 0),
            x: Axis::linear(&values, unit),
            y: Axis::linear(&[markers.len() as f64], Unit::Plain),
        };
        Some(canvas.bars(&markers))
    } else {
        let canvas = Canvas {
            size,
            labels: (140, 84),
            x: Axis::of_sizes(&sizes),
            y: Axis::of_values(&values, unit),
        };
        Some(canvas.lines(&markers, crossovers, size_unit))
    }
}

/// A chart of errors against times, with a labelled marker for each contender.
pub fn against_time(mut markers: Vec<(f64, Marker)>) -> Option<Value> {
    let drawable = LARGEST_VALUE.recip()..LARGEST_VALUE;
    markers.retain(|(ns, it)| {
        drawable.contains(ns) && (it.value == 0.0 || drawable.contains(&it.value))
    });
    let (times, errors): (Vec<_>, Vec<_>) = markers.iter().map(|(ns, it)| (*ns, it.value)).unzip();
    let canvas = Canvas {
        size: HALF,
        labels: (140, 84),
        x: Axis::of_values(&times, Unit::Nanoseconds),
        y: Axis::of_values(&errors, Unit::Error),
    };
    let middle = (canvas.x.range().start * canvas.x.range().end).sqrt();
    let series = markers.iter().map(|(ns, marker)| {
        // Toward the middle, where there is room.
        let (side, gap) = if *ns > middle {
            (HPos::Right, -20)
        } else {
            (HPos::Left, 20)
        };
        let style = TextStyle::from(FONT).pos(Pos::new(side, VPos::Center));
        let label = Text::new(abridged(marker.contender, LONGEST_LABEL), (gap, -18), style);
        let layer = canvas.layer(|it| {
            it.plotting_area()
                .draw(&(EmptyElement::at((*ns, marker.value)) + label))
        });
        series(
            std::slice::from_ref(marker),
            |it| (*ns, it.value),
            &layer.0,
            &layer.1,
        )
    });
    (!markers.is_empty()).then(|| {
        context! {
            size => HALF,
            frame => canvas.frame("time of a call").0,
            series => series.collect::<Value>(),
        }
    })
}

impl Canvas {
    /// Value against size.
    fn lines(&self, markers: &[Marker], crossovers: &[&Crossover], size_unit: &str) -> Value {
        let rules = (0..)
            .zip(crossovers)
            .map(|(index, it)| self.rule(index, it));
        let (frame, pixels) = self.frame(size_unit);
        let at = |marker: &Marker| (marker.size as f64, marker.value);
        let each = markers.chunk_by(|a, b| a.series == b.series);
        context! {
            size => self.size,
            frame,
            rules => rules.collect::<Value>(),
            series => each.map(|own| series(own, at, "", &pixels)).collect::<Value>(),
        }
    }

    /// The axes, of which the lower has this title.
    fn frame(&self, title: &str) -> (String, Cartesian2d<Axis, Axis>) {
        self.layer(|context| {
            let mut mesh = context.configure_mesh();
            mesh.label_style(FONT).set_all_tick_mark_size(8);
            mesh.x_desc(title).draw()
        })
    }

    /// A vertical line at a crossover.
    fn rule(&self, index: i32, crossover: &Crossover) -> Value {
        let (size, ends) = (crossover.size as f64, self.y.range());
        let label = match crossover.is_sharp {
            true => format!("≈ {}", rough_size(crossover.size)),
            false => crossover.between.map(count).join(" to "),
        };
        let (layer, _) = self.layer(|context| {
            let (foot, top) = ((size, ends.start), (size, ends.end));
            context.draw_series(LineSeries::new([foot, top], BLACK))?;
            // Staggered, so that the labels of close rules stay apart.
            let label = Text::new(label, (10, 6 + 36 * (index % 3)), FONT);
            context
                .plotting_area()
                .draw(&(EmptyElement::at(top) + label))
        });
        context! { layer, crossover }
    }

    /// A labelled bar for each marker.
    fn bars(&self, markers: &[Marker]) -> Value {
        let series = markers.iter().enumerate().map(|(row, marker)| {
            let top = (markers.len() - row) as f64;
            let corners = [(0.0, top - 0.5), (marker.value, top - 0.8)];
            let label = format!(
                "{}: {}",
                abridged(marker.contender, LONGEST_LABEL),
                marker.text
            );
            let at = |marker: &Marker| (marker.value, top - 0.65);
            let layer = self.layer(|context| {
                let area = context.plotting_area();
                area.draw(&Rectangle::new(corners, BLACK.filled()))?;
                area.draw(&Text::new(label, (self.x.range().start, top - 0.12), FONT))
            });
            series(&markers[row..=row], at, &layer.0, &layer.1)
        });
        context! { size => self.size, series => series.collect::<Value>() }
    }

    /// An SVG element with what `draw` draws, and the mapping from values to its pixels.
    fn layer(
        &self,
        draw: impl FnOnce(
            &mut ChartContext<SVGBackend, Cartesian2d<Axis, Axis>>,
        ) -> Result<(), DrawingAreaErrorKind<io::Error>>,
    ) -> (String, Cartesian2d<Axis, Axis>) {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, self.size).into_drawing_area();
        let pixels = ChartBuilder::on(&area)
            .margin_top(20)
            .margin_right(20)
            .y_label_area_size(self.labels.0)
            .x_label_area_size(self.labels.1)
            .build_cartesian_2d(self.x.clone(), self.y.clone())
            .and_then(|mut context| {
                draw(&mut context)?;
                area.present()?;
                Ok(context.as_coord_spec().clone())
            })
            .expect("drawing into a string cannot fail");
        drop(area);
        (unstyled(&svg), pixels)
    }
}

/// Without the attributes that the style sheet overrides, which are a third of what plotters writes.
fn unstyled(svg: &str) -> String {
    const STYLES: [&str; 5] = [
        " font-family=",
        " font-size=",
        " opacity=",
        " stroke=",
        " stroke-width=",
    ];
    // Plotters escapes the quotation marks in text, so names and values come by turns.
    let mut parts = svg.split_inclusive('"');
    let mut kept = String::new();
    while let Some(before) = parts.next() {
        let value = parts.next().unwrap_or_default();
        let name = before.strip_suffix('"');
        match STYLES.iter().find_map(|style| name?.strip_suffix(style)) {
            Some(rest) => kept.push_str(rest),
            None => kept.extend([before, value]),
        }
    }
    kept
}

/// One contender's layer, if it has more than a line, and where `at` puts its markers.
fn series(
    own: &[Marker],
    at: impl Fn(&Marker) -> (f64, f64),
    layer: &str,
    pixels: &Cartesian2d<Axis, Axis>,
) -> Value {
    let markers = own.iter().map(|marker| {
        let (x, y) = pixels.translate(&at(marker));
        context! { x, y, size => marker.size, text => marker.text }
    });
    context! {
        contender => own[0].contender,
        index => own[0].series,
        layer,
        markers => markers.collect::<Value>(),
    }
}
