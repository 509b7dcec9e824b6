use analysis::{Gate, analyse, merge};
use insta::assert_snapshot;
use results::simulated::{Simulator, row};
use results::{CriterionEstimate, Picture, Results};

use super::{awkward, crossing, text_between};
use crate::html;

fn page(results: &Results) -> String {
    html::page(&analyse(results, None), |page| !page.contains("gone")).unwrap()
}

/// The heights of one contender's markers in the first chart with this label.
fn heights(page: &str, label: &str, contender: &str) -> Vec<f64> {
    let (_, rest) = page
        .split_once(&format!(r#"role="img" aria-label="{label}"#))
        .unwrap();
    let (chart, _) = rest.split_once("</figure>").unwrap();
    let markers = chart
        .split("<use")
        .filter(|marker| marker.contains(&format!("<title>{contender}: ")));
    let y = |marker: &str| {
        marker
            .split(r#" y=""#)
            .nth(1)?
            .split('"')
            .next()?
            .parse::<f64>()
            .ok()
    };
    markers.map(|marker| -y(marker).unwrap()).collect()
}

#[test]
fn names_and_inputs_stay_text() {
    let page = page(&awkward());
    for markup in [
        "<u8>",
        "<b>",
        "<i>",
        "<u>",
        "<a|b>",
        "<img src=x",
        "<!--",
        "</svg>|",
        "a&b",
        "<dir>",
    ] {
        assert!(!page.contains(markup), "{markup}");
    }
    assert_eq!(
        ["<script", "</script", "<style"].map(|tag| page.matches(tag).count()),
        [1; 3]
    );
    for text in [
        "Vec&lt;u8&gt;",
        "a&amp;b",
        "&amp;lt;",
        "{{ 1 }}",
        "&lt;u&gt;planted",
    ] {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn failures_and_what_the_run_lacks_are_shown() {
    assert_snapshot!(
        "awkward_page",
        text_between(&page(&awkward()), "<main>", "<footer")
    );
    assert_snapshot!(
        "crossing_page",
        text_between(&page(&crossing()), "<main>", "<footer")
    );
}

#[test]
fn a_picture_is_an_image_whatever_it_holds() {
    let mut results = crossing();
    results.problems[0].pictures.push(Picture {
        shape: "s".to_owned(),
        size: 10,
        contenders: vec!["a".to_owned()],
        svg: r##"<svg fill="#fff">5% é</svg>"##.to_owned(),
    });
    let page = page(&results);
    let (_, source) = page.split_once(r#"<img src="data:image/svg+xml,"#).unwrap();
    let source = source.split(['"', '#']).next().unwrap();
    assert_eq!(
        percent_encoding::percent_decode_str(source).decode_utf8_lossy(),
        r##"<svg xmlns="http://www.w3.org/2000/svg" fill="#fff">5% é</svg>"##
    );
}

#[test]
fn time_is_drawn_on_a_logarithmic_scale_with_its_crossover() {
    let page = page(&crossing());
    let (a, b) = (heights(&page, "Time", "a"), heights(&page, "Time", "b"));
    assert!(a[0] < b[0] && a[1] > b[1]);
    let slopes = (a[2] - a[1]) / (b[1] - b[0]);
    assert!((slopes - 2.0).abs() < 0.1, "{slopes}");
    assert_eq!(heights(&page, "Time", "c").len(), 2);
    assert!(page.contains("≈ 380") && page.contains("b overtakes a between 10 and 1,000"));
    assert!(
        (255..265).any(|ratio| page.contains(&format!("<title>b: {ratio}× (2"))),
        "the speed-up of b against a"
    );
}

#[test]
fn criterion_is_linked_only_to_pages_in_its_folder() {
    let linking = |to: &str| {
        let mut results = crossing();
        let estimate = CriterionEstimate {
            ns: 1.0,
            interval: [1.0, 1.0],
            page: Some(to.to_owned()),
        };
        row(&mut results, 0, 0).criterion = Some(estimate);
        let page = page(&results);
        let links = page
            .split(r#"<a href=""#)
            .skip(1)
            .filter_map(|rest| rest.split('"').next());
        links
            .filter(|link| !link.starts_with('#'))
            .collect::<String>()
    };
    assert_eq!(
        linking("criterion/a&b #1?%/index.html"),
        "criterion/a%26b%20%231%3F%25/index.html"
    );
    for page in [
        "criterion/gone/index.html",
        "criterion/../../index.html",
        "/index.html",
        "javascript:x",
    ] {
        assert_eq!(linking(page), "", "{page}");
    }
}

#[test]
fn any_sizes_and_costs_can_be_drawn() {
    let values = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        5e-324,
        1e-99,
        1e99,
        -1e99,
        f64::MAX,
        f64::NAN,
    ];
    for sizes in [&[0][..], &[0, 1], &[1_000, 1_001], &[1, usize::MAX]] {
        let mut results = Simulator::new(0).run(sizes, &[("a", &|_| 0.0), ("b", &|_| 1.0)]);
        for (index, &value) in values.iter().enumerate() {
            for (offset, other) in [value, values[(index + 1) % values.len()]]
                .into_iter()
                .enumerate()
            {
                let cost = format!("cost {index} {offset}");
                row(&mut results, 0, 0).costs.insert(cost.clone(), value);
                row(&mut results, 0, 1).costs.insert(cost, other);
            }
        }
        let page = page(&results);
        assert_eq!(heights(&page, "cost 2 1", "b").len(), 1, "{sizes:?}");
        assert!(!page.contains("NaN") && !page.contains("inf"), "{sizes:?}");
        assert!(
            !page.contains(r#" y="-"#) && !page.contains(r#" x="-"#),
            "{sizes:?}"
        );
    }
}

#[test]
fn a_figure_is_charted_only_if_contenders_differ_in_it() {
    let mut results = crossing();
    row(&mut results, 1, 1).stack_bytes = Some(65);
    let page = page(&results);
    assert!(page.contains("not charted: peak heap."));
    assert_eq!(heights(&page, "Peak stack", "b").len(), 3);
}

#[test]
fn a_run_without_problems_or_without_times_says_so() {
    let mut results = crossing();
    results.problems[0].points.clear();
    assert_snapshot!(card(&results), @"
    p ✓ agree
    Nothing was timed.
    ");
    results.problems.clear();
    assert_snapshot!(text_between(&page(&results), "<main>", "<footer"), @"No problem was run.");
}

/// The text of the first card, without its markup.
fn card(results: &Results) -> String {
    text_between(&page(results), r#"<a class="card""#, "</a>")
}

#[test]
fn a_card_does_not_pass_off_lasting_longest_as_being_fastest() {
    let limited = |n| if n > 100.0 { f64::INFINITY } else { n / 9.0 };
    let results = Simulator::new(0).run(
        &[10, 100, 1_000],
        &[("steady", &|n| n), ("limited", &limited)],
    );
    assert_snapshot!(card(&results), @"
    p ✓ agree
    steady
    First overall, and unbeaten at 1 of 3 points. limited beats steady at 2 of 3 points, but was not timed at 1.
    ");
}

#[test]
fn a_card_names_all_who_share_second_place() {
    let results = Simulator::new(0).run(
        &[10, 100],
        &[("a", &|n| n), ("b", &|n| 2.0 * n), ("c", &|n| 2.0 * n)],
    );
    assert_snapshot!(card(&results), @"
    p ✓ agree
    a
    First overall, and unbeaten at 2 of 2 points. Next are c and b, at 2.00× the time or more.
    ");
}

#[test]
fn a_contender_on_its_own_agrees_with_nobody() {
    let card = card(&Simulator::new(0).run(&[10], &[("a", &|n| n)]));
    assert_snapshot!(card, @"
    p ✓ passed
    a
    The only one ranked.
    ");
}

#[test]
fn only_the_run_that_regressed_is_marked() {
    let (baseline, mut worse) = (crossing(), crossing());
    row(&mut worse, 0, 0).instructions = Some(900);
    let merged = merge(vec![crossing(), worse]);
    let gate = Gate {
        baseline: &baseline,
        fail_above: 10.0,
    };
    let page = html::page(&analyse(&merged, Some(gate)), |_| false).unwrap();
    assert!(page.contains("<code>p (run 2 of 2)</code>"));
    // On its card, and in its heading.
    assert_eq!(page.matches("✗ regressed").count(), 2);
}
