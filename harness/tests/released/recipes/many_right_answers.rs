use bakeoff::Problem;

pub fn place_of_minimum() -> Problem<Vec<u8>, usize> {
    Problem::new("place-of-minimum")
        .shape("random", |d, n| d.vec(n, |d| d.any::<u8>()))
        .min_size(1)
        .contender("first", |v| (0..v.len()).min_by_key(|&i| v[i]).unwrap())
        .contender("last", |v| (0..v.len()).rev().min_by_key(|&i| v[i]).unwrap())
        .checker(|v, &place| match v.get(place) == v.iter().min() {
            true => Ok(()),
            false => Err("another element is smaller".into()),
        })
}

bakeoff::tests!(place_of_minimum);
