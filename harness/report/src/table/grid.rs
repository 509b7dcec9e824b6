//! A table, its columns and its cells.

use analysis::{Metric, ProblemConclusions, grouped};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use wording::figure::count;

use crate::sentences::{say, sentences};
use crate::text::Text;

#[derive(Debug)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
    /// The size that each row is about, in a table that can be narrowed to one size.
    pub sizes: Vec<usize>,
}

#[derive(Debug, Serialize)]
pub struct Column {
    pub title: Text,
    pub is_numeric: bool,
    /// Whether its cells may be of any length, and so have to wrap.
    pub is_long: bool,
    /// The key of the metric that it holds, if any.
    pub metric: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Cell {
    pub text: Text,
    /// A few words that qualify the text.
    pub detail: Option<String>,
    /// What stands for both where there is little room. It needs no note.
    pub brief: Option<String>,
    /// What it sorts by. In a numeric column, cells without one come last.
    pub value: Option<f64>,
    pub tone: Tone,
    /// The index of the contender whose marker it shows.
    pub series: Option<usize>,
    /// A page, relative to the report's folder.
    pub link: Option<String>,
    /// The macro whose sentences explain the cell, below its table.
    pub note: Option<&'static str>,
}

/// How a cell is stressed. The cell's words say the same, so nothing depends on colour.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    #[default]
    Plain,
    Muted,
    Good,
    Doubtful,
    Bad,
    Fastest,
    Tied,
    Undecided,
}

/// As templates see it: with its notes.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut table = serializer.serialize_struct("Table", 4)?;
        table.serialize_field("columns", &self.columns)?;
        table.serialize_field("rows", &self.rows)?;
        table.serialize_field("sizes", &self.sizes)?;
        table.serialize_field("notes", &notes(self.cells()))?;
        table.end()
    }
}

impl Table {
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flatten()
    }

    pub fn new(columns: Vec<Column>, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self {
            columns,
            rows: rows.into_iter().collect(),
            sizes: Vec::new(),
        }
    }
}

/// The sentences that these cells need, each once.
pub fn notes<'a>(cells: impl Iterator<Item = &'a Cell>) -> Vec<Text> {
    let macros = grouped(cells.filter_map(|cell| Some((cell.note?, ()))));
    Vec::from_iter(macros.into_iter().flat_map(|(it, _)| sentences(it, ())))
}

impl Column {
    pub fn text(title: impl Into<Text>) -> Self {
        Self {
            title: title.into(),
            is_numeric: false,
            is_long: false,
            metric: None,
        }
    }

    pub fn number(title: impl Into<Text>) -> Self {
        Self {
            is_numeric: true,
            ..Self::text(title)
        }
    }

    pub fn long(title: impl Into<Text>) -> Self {
        Self {
            is_long: true,
            ..Self::text(title)
        }
    }

    pub fn metric(metric: Metric) -> Self {
        Self {
            metric: Some(metric.key()),
            ..Self::number(say("metric.label", metric).capitalised())
        }
    }
}

impl Cell {
    pub fn text(text: impl Into<Text>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn name(name: &str) -> Self {
        Self::text(Text::name(name))
    }

    pub fn number(value: impl Into<Option<f64>>, text: String) -> Self {
        Self {
            value: value.into(),
            ..Self::text(text)
        }
    }

    pub fn count(value: u64) -> Self {
        Self::number(value as f64, count(value))
    }

    pub fn contender(problem: &ProblemConclusions, name: &str) -> Self {
        Self {
            series: problem.rivals().position(|rival| rival.name == name),
            ..Self::name(name)
        }
    }

    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub fn detail(self, detail: impl Into<Option<String>>) -> Self {
        let detail = detail.into();
        Self { detail, ..self }
    }
}
