//! Charts. Plotters draws the frame and each series as a layer of its own, and the page's style
//! sheet colours the layers, so that one drawing serves both themes.

mod axis;
mod draw;

use std::io;

use serde::Serialize;

use crate::analysis::figure::Unit;

/// Beyond this the arithmetic of a scale overflows. Such a value is left to the tables.
const LARGEST_VALUE: f64 = 1e100;

/// What to draw.
pub struct Plot<'a> {
    pub unit: Unit,
    /// The sizes of the shape, ascending. With only one, the chart has bars instead of lines.
    pub sizes: Vec<f64>,
    pub series: Vec<Series<'a>>,
    pub rules: Vec<Rule>,
}

/// One contender's values.
pub struct Series<'a> {
    pub contender: &'a str,
    pub index: usize,
    pub values: Vec<Value>,
}

pub struct Value {
    pub size: usize,
    pub value: f64,
    /// The value in words.
    pub text: String,
}

/// A vertical line at a size.
pub struct Rule {
    pub size: usize,
    pub label: String,
    pub title: String,
}

/// How much of the page's width a chart is meant for.
#[derive(Clone, Copy)]
pub enum Width {
    Half,
    Third,
}

/// A drawing, ready for the template.
#[derive(Serialize)]
pub struct Chart<'a> {
    width: u32,
    height: u32,
    frame: String,
    rules: Vec<DrawnRule>,
    series: Vec<DrawnSeries<'a>>,
}

#[derive(Serialize)]
struct DrawnRule {
    layer: String,
    title: String,
}

#[derive(Serialize)]
struct DrawnSeries<'a> {
    contender: &'a str,
    index: usize,
    layer: String,
    marks: Vec<Mark>,
}

/// Where a marker goes, and what hovering over it says.
#[derive(Serialize)]
struct Mark {
    x: i32,
    y: i32,
    size: String,
    text: String,
}

impl<'a> Plot<'a> {
    /// Nothing if there are no values.
    pub fn draw(mut self, width: Width) -> io::Result<Option<Chart<'a>>> {
        for series in &mut self.series {
            series.values.retain(|Value { value, .. }| {
                *value == 0.0 || (LARGEST_VALUE.recip()..LARGEST_VALUE).contains(&value.abs())
            });
        }
        self.series.retain(|series| !series.values.is_empty());
        let chart = match self.sizes.len() {
            _ if self.series.is_empty() => return Ok(None),
            1 => draw::bars(self, width),
            _ => draw::lines(self, width),
        };
        chart.map(Some).map_err(io::Error::other)
    }

    pub fn values(&self) -> Vec<f64> {
        let values = self.series.iter().flat_map(|series| &series.values);
        values.map(|value| value.value).collect()
    }
}
