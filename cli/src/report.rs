//! `bakeoff report`: merge runs, redraw their report, and compare them with a baseline.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use analysis::{DEFAULT_FAIL_ABOVE, Gate};
use encoding_rs_io::DecodeReaderBytesBuilder;
use report::RESULTS;
use results::Results;

use crate::Outcome;

#[derive(clap::Args)]
pub struct Args {
    /// The results of each run, or the folder that holds them
    #[arg(required = true, value_name = "RESULTS.json")]
    results: Vec<PathBuf>,
    /// The folder to write the report in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Earlier results to compare with
    #[arg(long, value_name = "RESULTS.json")]
    baseline: Option<PathBuf>,
    /// How much a figure may grow over the baseline's
    #[arg(
        long,
        value_name = "PERCENT",
        requires = "baseline",
        allow_negative_numbers = true
    )]
    #[arg(default_value_t = DEFAULT_FAIL_ABOVE, value_parser = analysis::parse_percent)]
    fail_above: f64,
    /// What to do if a run was stopped early, or the runs leave something out
    #[arg(long, value_enum, value_name = "WHAT", default_value_t = Incomplete::Fail)]
    incomplete: Incomplete,
    /// Print every table and note, and not only the verdict
    #[arg(long)]
    verbose: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Incomplete {
    /// Fail unless the runs together are a whole run
    Fail,
    /// Judge only what is there
    Allow,
}

/// One run's results, and the file that they were read from.
type Run = (PathBuf, Results);

pub fn run(args: &Args) -> Outcome {
    let runs = load_runs(&args.results)?;
    let baseline_file = args.baseline.as_deref().map(results_file);
    let baseline = baseline_file.as_deref().map(load).transpose()?;
    if let Some(file) = baseline_file.filter(|file| is_same_file(file, &args.out.join(RESULTS))) {
        let file = file.display();
        return Err(
            format!("the report would replace the baseline {file}: choose another --out").into(),
        );
    }

    let is_partial = |(_, run): &&Run| !run.complete && args.incomplete != Incomplete::Allow;
    let mut gaps: Vec<_> = (runs.iter().filter(is_partial))
        .map(|(file, _)| format!("{} is partial", file.display()))
        .collect();

    let in_folder = |(file, run): Run| (file.with_file_name("."), run);
    let mut runs: Vec<_> = runs.into_iter().map(in_folder).collect();
    let cannot_write =
        |error| format!("cannot write the report in {}: {error}", args.out.display());
    report::gather_criterion_pages(&mut runs, &args.out).map_err(cannot_write)?;
    let results = analysis::merge(runs.into_iter().map(|(_, results)| results).collect());
    let gate = baseline.as_ref().map(|baseline| Gate {
        baseline,
        fail_above: args.fail_above,
    });
    let mut missing = Vec::new();
    if args.incomplete == Incomplete::Fail {
        missing = analysis::missing(&results);
        if let Some(baseline) = baseline.as_ref().filter(|_| missing.is_empty()) {
            missing = analysis::missing_from_baseline(&results, baseline);
        }
    }
    gaps.extend((!missing.is_empty()).then(|| format!("no run has {}", missing.join(", "))));
    let conclusions = analysis::analyse(&results, gate).lacking(missing);
    let page = report::write(&args.out, &conclusions).map_err(cannot_write)?;
    crate::print(&format!(
        "{}{}\n",
        if args.verbose {
            report::terminal(&conclusions)
        } else {
            report::brief(&conclusions)
        },
        page.display()
    ))?;
    let code = conclusions.exit_code();
    if !gaps.is_empty() {
        let gaps = gaps.join("; ").replace(char::is_control, " ");
        crate::tell(format_args!(
            "error: {gaps}. To accept that, add `--incomplete allow`."
        ));
    }
    // A finding stands, whatever is missing.
    Ok(ExitCode::from(match code {
        0 if !gaps.is_empty() => crate::ERROR_CODE,
        code => code,
    }))
}

/// Each distinct run.
fn load_runs(paths: &[PathBuf]) -> Result<Vec<Run>, String> {
    let mut runs: Vec<Run> = Vec::new();
    for path in paths {
        let file = results_file(path);
        let results = load(&file)?;
        // Results that hold a NaN do not equal themselves.
        let is_copy = |(other, run): &Run| *run == results || is_same_file(other, &file);
        if !runs.iter().any(is_copy) {
            runs.push((file, results));
        }
    }
    Ok(runs)
}

/// PowerShell's redirection makes UTF-16 of a file, with a byte order mark.
pub fn decoded(file: File) -> impl io::Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file)
}

fn load(path: &Path) -> Result<Results, String> {
    report::read(
        path,
        File::open(path).map(decoded).and_then(io::read_to_string),
    )
}

fn results_file(path: &Path) -> PathBuf {
    if path.is_dir() {
        path.join(RESULTS)
    } else {
        path.to_owned()
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
