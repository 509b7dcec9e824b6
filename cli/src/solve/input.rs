//! Reading a file or stdin, without spending memory on text that is going to be refused.

use std::error::Error;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::Path;

use bakeoff_impls::queue::{self, text::List};
use bakeoff_impls::text::ParseError;
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::tell;

/// How much is read at a time.
const PIECE: usize = 64 << 10;

/// Once this much has come, it is parsed by itself: every stated size is in it.
const HEAD: usize = 1 << 20;

/// The most text that is held at once, as UTF-8. The largest room takes 48 MiB as spaced lists.
const LONGEST: usize = 256 << 20;

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };

type Fallible<T> = Result<T, Box<dyn Error>>;

/// A file, or stdin.
#[derive(Clone, Copy)]
pub struct Input<'a>(Option<&'a Path>);

impl<'a> Input<'a> {
    pub fn new(file: Option<&'a Path>) -> Self {
        Self(file.filter(|&file| file != Path::new("-")))
    }

    /// The text is freed before this returns, which leaves its memory to the contender.
    pub fn parse<T>(self, parse: impl Fn(&str) -> Result<T, ParseError>) -> Result<T, String> {
        self.read(|mut text| {
            text.read_head(&parse)?;
            while text.read_more()? {}
            Ok(parse(&text.unparsed)?)
        })
    }

    /// A list that is longer than the head is read in pieces, and its text is never held whole.
    pub fn parse_queue(self) -> Result<List, String> {
        self.read(|mut text| {
            if !text.read_head(queue::text::parse)? {
                return Ok(queue::text::parse(&text.unparsed)?.into());
            }
            let mut list = queue::text::Reader::default();
            while text.read_more()? {
                list.drain(&mut text.unparsed)?;
            }
            Ok(list.finish(&text.unparsed)?)
        })
    }

    /// An error in the input, with the name of its file.
    pub fn with_file_name(self, error: impl Display) -> String {
        match self.0 {
            Some(file) => format!("{}: {error}", file.display()),
            None => error.to_string(),
        }
    }

    fn read<T>(self, read: impl FnOnce(Text) -> Fallible<T>) -> Result<T, String> {
        let parsed = self.open().and_then(|bytes| read(Text::new(bytes)?));
        parsed.map_err(|error| self.with_file_name(error))
    }

    fn open(self) -> Fallible<Box<dyn Read>> {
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

/// A text on its way in.
struct Text {
    /// Gives UTF-8 in whole characters, with U+FFFD for bytes that are not text.
    reader: Box<dyn Read>,
    buffer: Vec<u8>,
    unparsed: String,
}

impl Text {
    fn new(bytes: Box<dyn Read>) -> io::Result<Self> {
        // A terminal gives more after its end of input. A chain does not ask it again.
        let bytes = bytes.chain(io::empty());
        let reader = DecodeReaderBytesBuilder::new()
            .encoding(Some(UTF_8))
            .bom_override(true)
            .build_with_buffer(bytes, vec![0; PIECE])?;
        Ok(Self {
            reader: Box::new(reader),
            buffer: vec![0; PIECE],
            unparsed: String::new(),
        })
    }

    /// Reads the head, and says whether there may be more. If so, `parse` has looked at the head.
    fn read_head<T>(&mut self, parse: impl Fn(&str) -> Result<T, ParseError>) -> Fallible<bool> {
        while self.unparsed.len() < HEAD {
            if !self.read_more()? {
                return Ok(false);
            }
        }
        match parse(&self.unparsed) {
            // A fault near the cut may be the cut's doing. One far from it is the text's own.
            Err(error) if error.offset() < HEAD / 2 => Err(error.into()),
            _ => Ok(true),
        }
    }

    /// Reads a little, and says whether there was any.
    fn read_more(&mut self) -> Fallible<bool> {
        let len = loop {
            match self.reader.read(&mut self.buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.unparsed.push_str(str::from_utf8(&self.buffer[..len])?);
        if self.unparsed.len() > LONGEST {
            let limit = LONGEST >> 20;
            return Err(format!("the input is longer than the limit of {limit} MiB").into());
        }
        Ok(len > 0)
    }
}
