//! `bakeoff report`: merge runs, redraw their report, and compare them with a baseline.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bakeoff::internal::analysis::{self, DEFAULT_FAIL_ABOVE, Gate};
use bakeoff::internal::report;
use bakeoff::internal::results::Results;

use crate::Outcome;

const RESULTS: &str = "results.json";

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
}

pub fn run(args: &Args) -> Outcome {
    let mut runs = load_runs(&args.results)?;
    let baseline_file = args.baseline.as_deref().map(results_file);
    let baseline = baseline_file.as_deref().map(report::load).transpose()?;
    if let Some(file) = baseline_file.filter(|file| is_same_file(file, &args.out.join(RESULTS))) {
        let file = file.display();
        return Err(
            format!("the report would replace the baseline {file}: choose another --out").into(),
        );
    }

    let cannot_write =
        |error| format!("cannot write the report in {}: {error}", args.out.display());
    report::gather_criterion_pages(&mut runs, &args.out).map_err(cannot_write)?;
    let results = analysis::merge(runs.into_iter().map(|(_, results)| results).collect());
    let gate = baseline.as_ref().map(|baseline| Gate {
        baseline,
        fail_above: args.fail_above,
    });
    let conclusions = analysis::analyse(&results, gate);
    let page = report::write(&args.out, &conclusions).map_err(cannot_write)?;
    crate::print(&format!(
        "{}{}\n",
        report::terminal(&conclusions),
        page.display()
    ))?;
    Ok(ExitCode::from(conclusions.exit_code()))
}

/// Each distinct run, with the folder that it lies in.
fn load_runs(paths: &[PathBuf]) -> Result<Vec<(PathBuf, Results)>, String> {
    let mut runs: Vec<(PathBuf, Results)> = Vec::new();
    for path in paths {
        let file = results_file(path);
        let results = report::load(&file)?;
        if runs.iter().all(|(_, other)| *other != results) {
            runs.push((file.with_file_name("."), results));
        }
    }
    Ok(runs)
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
