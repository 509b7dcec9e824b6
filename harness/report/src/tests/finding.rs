//! Slow inputs, and what a failing case printed.

use analysis::analyse;
use results::{Printed, Worst};

use super::{awkward, crossing};
use crate::{html, markdown, summary, terminal};

#[test]
fn a_slow_input_is_in_every_form_of_the_report() {
    let mut results = crossing();
    results.problems[0].checked.contenders[1].worst = Some(Worst {
        shape: "s".into(),
        size: 1_000,
        input: "[<b>, 65536]".into(),
        slowdown: 47.0,
        was_stopped: false,
    });
    let conclusions = analyse(&results, None);
    let page = html::page(&conclusions, |_| true).unwrap();
    for text in [
        &page,
        &terminal(&conclusions),
        &markdown::summary(&conclusions),
    ] {
        assert!(text.contains("47.0×") && text.contains("65536"), "{text}");
    }
    assert!(!page.contains("[<b>"));
    let summary: serde_json::Value =
        serde_json::from_str(&summary::json(&conclusions).unwrap()).unwrap();
    let worst = &summary["problems"][0]["contenders"][1]["worst"];
    assert_eq!(
        (
            &worst["shape"],
            &worst["size"],
            &worst["input"],
            &worst["slowdown"]
        ),
        (
            &"s".into(),
            &1_000.into(),
            &"[<b>, 65536]".into(),
            &47.0.into()
        )
    );
}

#[test]
fn what_a_contender_printed_stays_text_in_the_page() {
    let mut results = awkward();
    let contenders = results.problems[0].checked.contenders.iter_mut();
    for failure in contenders.filter_map(|it| it.failure.as_mut()) {
        failure.printed = vec![Printed {
            contender: "a".into(),
            text: "step <blink>1".into(),
        }];
        failure.backtrace = Some("0: <T as Sum>::sum".into());
    }
    let page = html::page(&analyse(&results, None), |_| true).unwrap();
    assert!(page.contains("step &lt;blink&gt;1") && page.contains("0: &lt;T as Sum&gt;::sum"));
}
