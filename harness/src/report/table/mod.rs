//! Tables as data, so that the terminal, Markdown and the page show the same cells.

mod changes;
mod contenders;
mod points;

pub use changes::changes;
pub use contenders::{known_wrong, overall, verdicts};
pub use points::{BRIEF_KEY, costs, figures, times};

use serde::Serialize;

use crate::analysis::sentence::name;
use crate::analysis::{Field, Sentence};

#[derive(Debug, Serialize)]
pub struct Table {
    pub columns: Vec<Column>,
    pub lines: Vec<Line>,
}

#[derive(Debug, Serialize)]
pub struct Column {
    pub title: Sentence,
    pub numeric: bool,
}

#[derive(Debug, Serialize)]
pub struct Line {
    /// The size that it is about, in a table of several sizes.
    pub size: Option<usize>,
    pub cells: Vec<Cell>,
}

#[derive(Debug, Default, Serialize)]
pub struct Cell {
    pub text: Sentence,
    /// A few words that qualify the text.
    pub detail: Option<String>,
    /// What stands for both where there is little room.
    pub brief: Option<String>,
    /// What it sorts by. In a numeric column, cells without one come last.
    pub value: Option<f64>,
    pub tone: Tone,
    /// The index of the contender whose marker it shows.
    pub series: Option<usize>,
    /// A page, relative to the report's folder.
    pub link: Option<String>,
}

/// How a cell is stressed. The cell's words say the same, so nothing depends on colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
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

impl Column {
    fn text(title: impl Into<Sentence>) -> Self {
        Self {
            title: title.into(),
            numeric: false,
        }
    }

    fn number(title: impl Into<Sentence>) -> Self {
        Self {
            title: title.into(),
            numeric: true,
        }
    }
}

impl From<Vec<Cell>> for Line {
    fn from(cells: Vec<Cell>) -> Self {
        Self { size: None, cells }
    }
}

impl Cell {
    fn text(text: impl Into<Sentence>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    fn number(value: f64, text: String) -> Self {
        Self {
            value: Some(value),
            ..Self::text(text)
        }
    }

    fn count(value: usize) -> Self {
        Self::number(value as f64, crate::analysis::figure::count(value))
    }

    fn contender(contender: &str, field: &Field) -> Self {
        Self {
            series: field.index(contender),
            ..Self::text(name(contender))
        }
    }

    fn not_measured() -> Self {
        Self::text("not measured").tone(Tone::Muted)
    }

    fn brief(self, brief: String) -> Self {
        Self {
            brief: Some(brief),
            ..self
        }
    }

    fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    fn detail(self, detail: impl Into<Option<String>>) -> Self {
        Self {
            detail: detail.into(),
            ..self
        }
    }
}
