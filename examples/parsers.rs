//! Can one Markdown parser stand in for another on this project's own manual?

use bakeoff::Problem;

fn pulldown(text: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(text));
    html
}

fn to_html() -> Problem<String, String> {
    Problem::new("markdown")
        .describe("CommonMark to HTML, with no extensions, on the pages of bakeoff's manual.")
        .corpus("manual", "../docs", |bytes| {
            String::from_utf8(bytes.to_vec()).ok()
        })
        .size_unit("bytes")
        .throughput("bytes", String::len)
        .reference("pulldown-cmark", |text| pulldown(text))
        .contender("markdown-rs", |text| markdown::to_html(text))
        .allow("escaped quotes", |_, expected, got| {
            expected.replace("&quot;", "\"") == got.replace("&quot;", "\"")
        })
}

bakeoff::main!(to_html);
