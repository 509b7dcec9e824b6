//! The text parsers: any bytes give a value or an error of one line, and CRLF changes nothing.
#![no_main]

use std::fmt::{Debug, Display};

use bakeoff_impls::{hilbert, queue, robot, text};

fn probe<T: Debug, E: Display>(text: &str, parse: fn(&str) -> Result<T, E>) {
    match parse(text) {
        Ok(value) if !text.contains('\r') => {
            let again = parse(&text.replace('\n', "\r\n")).map_err(|error| error.to_string());
            assert_eq!(
                again.map(|again| format!("{again:?}")),
                Ok(format!("{value:?}"))
            );
        }
        Ok(_) => {}
        Err(error) => assert_eq!(error.to_string().lines().count(), 1, "{error}"),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = text::decode(bytes) {
        probe(&text, hilbert::text::parse);
        probe(&text, queue::text::parse);
        probe(&text, robot::text::parse);
    }
});
