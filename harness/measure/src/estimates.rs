//! What criterion's files say.

use std::fs;
use std::path::Path;

use protocol::criterion::{FOLDER, LONGEST_NAME, slug};
use results::CriterionEstimate;
use serde_json::Value;

/// What criterion found for a contender, if it got that far.
pub(crate) fn estimate(report: &Path, group: &str, contender: &str) -> Option<CriterionEstimate> {
    let folder = format!("{FOLDER}/{group}/{}", slug(contender, LONGEST_NAME));
    let json = fs::read(report.join(&folder).join("new/estimates.json")).ok()?;
    let estimates: Value = serde_json::from_slice(&json).ok()?;
    // The one that criterion prints.
    let has_slope = estimates["slope"].is_object();
    let typical = &estimates[if has_slope { "slope" } else { "mean" }];
    let bound = |end: &str| typical["confidence_interval"][end].as_f64();
    let page = format!("{folder}/report/index.html");
    Some(CriterionEstimate {
        ns: typical["point_estimate"].as_f64()?,
        interval: [bound("lower_bound")?, bound("upper_bound")?],
        page: report.join(&page).exists().then_some(page),
    })
}
