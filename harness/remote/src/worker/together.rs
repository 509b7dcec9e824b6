//! Having several workers each answer a request, all at the same time.

use protocol::{Request, Stop};
use serde::de::DeserializeOwned;

use super::Worker;

impl Worker {
    /// Sends a request, whose answer is then to be [heard](Self::hear).
    pub fn begin(&mut self, request: &Request) -> Result<(), Stop> {
        protocol::go_on()?;
        let (limits, counts) = (self.limits, self.counts_reserved_memory);
        self.living().map(|it| it.send(request, limits, counts))
    }

    pub fn hear<T: DeserializeOwned>(&mut self) -> Result<T, Stop> {
        let process = self.process.as_mut().expect("a request has been sent");
        process.hear(self.limits)
    }

    /// Whether the next request goes to a process that has had none.
    pub fn is_new(&self) -> bool {
        !self.process.as_ref().is_some_and(|it| it.is_alive)
    }
}
