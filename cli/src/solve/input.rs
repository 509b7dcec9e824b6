//! Reading a file or stdin, without spending memory on text that is going to be refused.

use std::error::Error;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::Path;

use bakeoff_impls::text::{Decoder, ParseError};

use crate::tell;

/// Once this much has come, it is parsed by itself: every stated size is in it.
const HEAD: usize = 1 << 20;

/// The longest text, as UTF-8. The largest queue takes 191 MiB with one space between elements.
const LONGEST: usize = 256 << 20;

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };

/// A file, or stdin.
#[derive(Clone, Copy)]
pub struct Input<'a>(Option<&'a Path>);

impl<'a> Input<'a> {
    pub fn new(file: Option<&'a Path>) -> Self {
        Self(file.filter(|&file| file != Path::new("-")))
    }

    /// The text is freed before this returns, which leaves its memory to the contender.
    pub fn parse<T>(self, parse: impl Fn(&str) -> Result<T, ParseError>) -> Result<T, String> {
        let parsed = self.open().and_then(|reader| read(reader, parse));
        parsed.map_err(|error| match self.0 {
            Some(file) => format!("{}: {error}", file.display()),
            None => error.to_string(),
        })
    }

    fn open(self) -> Result<Box<dyn Read>, Box<dyn Error>> {
        if let Some(file) = self.0 {
            return Ok(Box::new(File::open(file)?));
        }
        if io::stdin().is_terminal() {
            tell(format_args!(
                "Type or paste the input, then {END_OF_INPUT} on a new line."
            ));
        }
        Ok(Box::new(io::stdin().lock()))
    }
}

fn read<T>(
    mut reader: impl Read,
    parse: impl Fn(&str) -> Result<T, ParseError>,
) -> Result<T, Box<dyn Error>> {
    let mut decoder = Decoder::default();
    let mut buffer = vec![0; 64 << 10];
    loop {
        let len = match reader.read(&mut buffer) {
            Ok(0) => return Ok(parse(&decoder.finish()?)?),
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            len => len?,
        };
        let before = decoder.text().len();
        decoder.push(&buffer[..len])?;
        let text = decoder.text();
        // A fault near the cut may be the cut's doing. One far from it is the text's own.
        if (before + 1..=text.len()).contains(&HEAD)
            && let Err(error) = parse(text)
            && error.offset() < HEAD / 2
        {
            return Err(error.into());
        }
        if text.len() > LONGEST {
            return Err(format!(
                "the input is longer than the limit of {} MiB",
                LONGEST >> 20
            )
            .into());
        }
    }
}
