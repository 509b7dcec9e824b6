use bakeoff::Problem;

pub fn count_spaces() -> Problem<String, usize> {
    Problem::new("count-spaces")
        .shape("prose", |d, n| d.string(n, "ab \n"))
        .reference("chars", |s| s.chars().filter(|&c| c == ' ').count())
        .contender("bytes", |s| s.bytes().filter(|&b| b == b' ').count())
}

bakeoff::tests!(count_spaces);
