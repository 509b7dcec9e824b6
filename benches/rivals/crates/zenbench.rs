mod sorts;

use zenbench::prelude::*;

fn sort(suite: &mut Suite) {
    for size in sorts::SIZES {
        suite.group(format!("sort-{size}"), |group| {
            for (name, sort) in sorts::SORTS {
                let input = sorts::random(size);
                group.bench(name, move |it| {
                    let input = input.clone();
                    it.with_input(move || input.clone()).run(move |mut values| {
                        sort(&mut values);
                        values
                    });
                });
            }
        });
    }
}

zenbench::main!(sort);
