use bakeoff::Problem;

fn owned(words: Vec<&str>) -> Vec<String> {
    words.into_iter().map(String::from).collect()
}

pub fn words() -> Problem<String, Vec<String>> {
    Problem::new("words")
        .shape("prose", |d, n| d.string(n, "ab \n"))
        .reference_with("unicode", |c| {
            c.staged(|run| run.time(|s| s.split_whitespace().collect()).finish(owned))
        })
        .contender_with("ascii-into-buffer", |c| {
            c.staged(|run| {
                run.prepare(|s| (s, Vec::with_capacity(s.len())))
                    .time_mut(|(s, buffer)| buffer.extend(s.split_ascii_whitespace()))
                    .finish(|((_, buffer), ())| owned(buffer))
            })
        })
}

bakeoff::tests!(words);
