//! The command line of `bakeoff stress`.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use super::language::Language;

/// Longer than any run, and short enough to add to any clock.
const LONGEST_SECONDS: f64 = 1e8;

#[derive(clap::Args)]
#[command(after_help = include_str!("help.txt"))]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub struct Flags {
    /// A source file, an executable, or a quoted command
    #[arg(required = true, value_name = "PROGRAM")]
    pub programs: Vec<OsString>,

    /// Use the inputs and the answers of hilbert, queue or robot
    #[arg(long, value_name = "NAME", group = "source")]
    pub problem: Option<String>,

    /// Use what this prints when it is given a seed and a size. The first PROGRAM is the reference
    #[arg(long, value_name = "PROGRAM", group = "source")]
    pub generator: Option<OsString>,

    /// Use each NAME.in in this folder, with the answer in NAME.out or NAME.ans
    #[arg(long, value_name = "DIR", group = "source")]
    pub cases: Option<PathBuf>,

    /// Go past the judge's own limits
    #[arg(long, conflicts_with_all = ["generator", "cases"])]
    pub wide: bool,

    /// The largest size to check and to time [default: the judge's, or 1000 for a generator]
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "cases",
        allow_negative_numbers = true
    )]
    pub max_size: Option<NonZero<usize>>,

    /// The smallest size that the generator is given [default: 1]
    #[arg(long, value_name = "N", conflicts_with_all = ["problem", "cases"], allow_negative_numbers = true)]
    pub min_size: Option<usize>,

    /// Try only this input, as a failure has saved it
    #[arg(long, value_name = "FILE.in")]
    pub replay: Option<PathBuf>,

    /// Let decimals differ by this much, as it is or as a share of the expected one
    #[arg(long, value_name = "ERROR", value_parser = tolerance, allow_negative_numbers = true)]
    pub tolerance: Option<f64>,

    /// Have this judge each output. It gets three files: the input, the output and the answer
    #[arg(long, value_name = "PROGRAM", conflicts_with = "tolerance")]
    pub checker: Option<OsString>,

    /// The time for one case
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = seconds, allow_negative_numbers = true)]
    pub time_limit: Duration,

    /// The memory that a program may have in use
    #[arg(long, value_name = "MIB", default_value = "1024", value_parser = bytes, allow_negative_numbers = true)]
    pub memory_limit: usize,

    /// End after so many cases [default: 2000, unless --budget is given]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub count: Option<NonZero<u64>>,

    /// End once the cases have taken this long [default: 10, unless --count is given]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub budget: Option<Duration>,

    /// The seed of every case
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1,
        allow_negative_numbers = true
    )]
    pub seed: u64,

    /// How many cases run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1_024))]
    pub jobs: Option<u16>,

    /// Check, and time nothing
    #[arg(long)]
    pub check_only: bool,

    /// Write the report into this folder, and save failures there [default: none, and bakeoff-failures]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Use these flags in place of a language's own, as in --flags 'cpp=-O1 -fsanitize=address'
    #[arg(long, value_name = "LANGUAGE=FLAGS", value_parser = for_language)]
    pub flags: Vec<(Language, Vec<String>)>,

    /// Use this compiler or interpreter, as in --compiler py=pypy3
    #[arg(long, value_name = "LANGUAGE=COMMAND", value_parser = compiler)]
    pub compiler: Vec<(Language, Vec<String>)>,
}

/// The number, and the letters after it in lower case.
fn with_unit(text: &str) -> (Option<f64>, String) {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = text.trim()[number.len()..].to_lowercase();
    let number = number.trim().parse().ok();
    (number.filter(|it: &f64| it.is_finite() && *it > 0.0), unit)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = match with_unit(text) {
        (Some(number), unit) if ["", "s"].contains(&&*unit) => number,
        (Some(number), unit) if unit == "ms" => number / 1e3,
        _ => return Err("expected seconds above 0, such as 2, 0.5 or 500ms"),
    };
    Ok(Duration::from_secs_f64(
        seconds.clamp(1e-3, LONGEST_SECONDS),
    ))
}

/// Judges write MB for 2^20 bytes.
fn bytes(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str = "expected from 1 MiB to 1024 GiB, such as 256, 256MB or 2G";
    let (number, unit) = with_unit(text);
    let mebibytes = match &*unit {
        "k" | "kb" | "kib" => 1.0 / 1_024.0,
        "" | "m" | "mb" | "mib" => 1.0,
        "g" | "gb" | "gib" => 1_024.0,
        _ => return Err(EXPECTED),
    };
    let mebibytes = number
        .map(|it| it * mebibytes)
        .filter(|it| (1.0..=1_048_576.0).contains(it));
    mebibytes
        .map(|it| (it * 1_048_576.0) as usize)
        .ok_or(EXPECTED)
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let error = text
        .trim()
        .parse()
        .ok()
        .filter(|it| (0.0..1.0).contains(it));
    error.ok_or("expected a number from 0 to below 1, such as 1e-6")
}

fn for_language(text: &str) -> Result<(Language, Vec<String>), String> {
    let (name, words) = text.split_once('=').unwrap_or_default();
    let language = Language::of_extension(name.trim())
        .ok_or("expected c, cpp, rs, py, js or java, and then `=`")?;
    Ok((
        language,
        shlex::split(words).ok_or("a quote is not closed")?,
    ))
}

fn compiler(text: &str) -> Result<(Language, Vec<String>), String> {
    Some(for_language(text)?)
        .filter(|it| !it.1.is_empty())
        .ok_or("expected a command after `=`".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_read_as_judges_write_them() {
        for text in ["256", "256M", "256 MB", "256mib", "0.25G", "262144KB"] {
            assert_eq!(bytes(text), Ok(256 << 20), "{text}");
        }
        for text in ["0", "-1", "0.5", "268435456", "256 cows", "", "inf"] {
            assert!(bytes(text).is_err(), "{text}");
        }
        for text in ["1.5", "1.5s", "1500ms", " 1500 MS"] {
            assert_eq!(seconds(text), Ok(Duration::from_millis(1_500)), "{text}");
        }
        for text in ["0", "-1", "1m", "nan", ""] {
            assert!(seconds(text).is_err(), "{text}");
        }
    }
}
