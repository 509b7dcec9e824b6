//! Being asked to end, where there are no signals.

pub fn on_request_to_end(handler: extern "C" fn(i32)) {
    // This fails only if the program has called `ctrlc` itself. Ctrl-C then stays its business.
    let _ = ctrlc::set_handler(move || handler(0));
}

pub fn exit_at_once(code: u8) -> ! {
    std::process::exit(code.into())
}
