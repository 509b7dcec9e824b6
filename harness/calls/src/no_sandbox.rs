//! In place of the sandbox, on a system that has none.

pub fn probe() -> Result<(), String> {
    Err("this system has none that bakeoff can use".to_owned())
}

pub fn enter_if(is_wanted: bool) {
    assert!(!is_wanted, "there is no sandbox");
}

pub fn enter_for_valgrind(
    _: &std::path::Path,
    _: &std::path::Path,
) -> Result<(), Box<dyn std::error::Error>> {
    Ok(probe()?)
}
