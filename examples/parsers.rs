//! Can one Markdown parser stand in for another on this project's own manual?

use std::collections::HashSet;
use std::fs;

use bakeoff::Problem;

const MANUAL: &str = "../docs";

fn pulldown(text: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(text));
    html
}

fn to_html() -> Problem<String, String> {
    let files = fs::read_dir(MANUAL).expect("Cargo runs this in the package's folder");
    let pages: HashSet<_> = (files.flatten())
        .flat_map(|file| fs::read_to_string(file.path()))
        .collect();
    Problem::new("markdown")
        .describe("CommonMark to HTML, with no extensions, on the pages of bakeoff's manual.")
        .corpus("manual", MANUAL, |bytes| {
            String::from_utf8(bytes.to_vec()).ok()
        })
        .size_unit("bytes")
        .throughput("bytes", String::len)
        .reference("pulldown-cmark", |text| pulldown(text))
        .contender("markdown-rs", |text| markdown::to_html(text))
        .allow("escaped quotes", |_, expected, got| {
            expected.replace("&quot;", "\"") == got.replace("&quot;", "\"")
        })
        // Mutants of the pages show real differences, such as `# #r` and raw HTML. They are counted
        // and shown, but the question is about the pages as they are.
        .allow("not a page", move |text, _, _| !pages.contains(text))
}

bakeoff::main!(to_html);
