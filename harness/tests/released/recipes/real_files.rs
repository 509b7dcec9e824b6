use bakeoff::Problem;

pub fn count_lines() -> Problem<String, usize> {
    Problem::new("count-lines")
        .input("manifest", 1, || std::fs::read_to_string("Cargo.toml").unwrap())
        .reference("matches", |s| s.matches('\n').count())
        .contender("bytes", |s| s.bytes().filter(|&b| b == b'\n').count())
}

bakeoff::tests!(count_lines);
