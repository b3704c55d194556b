//! From a response's bytes to a reply, whether it is server-sent events, JSON lines or one
//! JSON body.

use serde_json::Value;

use crate::protocol::Reader;
use crate::{Error, Protocol, Reply};

const MAX_WIRE_BYTES: usize = 16 << 20;
/// A reply is stored in one bus message, which holds 1 MiB.
const MAX_REPLY_BYTES: usize = 512 << 10;

/// Takes a response's bytes in any pieces. It splits lines itself, since eventsource-stream 0.2.3
/// panics on a byte order mark and drops a last event that no blank line follows.
pub(crate) struct Decoder {
    received: usize,
    line: Vec<u8>,
    /// The current event's data, while it isn't yet a whole JSON value.
    data: Vec<u8>,
    /// The lines that are no part of an event: the body, if the server ignored `stream`.
    plain: Vec<u8>,
    streamed: bool,
    done: bool,
    is_from_ollama: bool,
    protocol: Protocol,
    reader: Box<dyn Reader>,
}

impl Decoder {
    pub fn new(protocol: Protocol) -> Self {
        let (line, data, plain) = Default::default();
        let (received, streamed, done, is_from_ollama) = Default::default();
        let reader = protocol.reader();
        Self { received, line, data, plain, streamed, done, is_from_ollama, protocol, reader }
    }

    /// Whether the stream has said that nothing follows.
    pub fn is_done(&self) -> bool {
        self.done || self.reader.is_done()
    }

    /// Whether the response came from Ollama's copy of Chat Completions.
    pub fn is_from_ollama(&self) -> bool {
        self.is_from_ollama
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.received += bytes.len();
        if self.received > MAX_WIRE_BYTES {
            return Err(Error::TooLarge("16 MiB on the wire"));
        }
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                self.end_line()?;
            }
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Error> {
        let line = std::mem::take(&mut self.line);
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if self.is_done() || line.starts_with(b":") {
            return Ok(());
        }
        let is_json_line = self.protocol == Protocol::Ollama && line.starts_with(b"{");
        let data = if is_json_line { Some(line) } else { line.strip_prefix(b"data:") };
        match data.map(<[u8]>::trim_ascii) {
            Some(b"[DONE]") => (self.streamed, self.done) = (true, true),
            Some(data) => {
                self.streamed = true;
                let is_first = self.data.is_empty();
                self.data.extend_from_slice(data);
                // Nearly every event is one line, and some servers put no blank line after it.
                if is_first && let Ok(chunk) = serde_json::from_slice(data) {
                    self.data.clear();
                    self.add(&chunk)?;
                }
            }
            None if line.is_empty() => self.end_event()?,
            None => self.plain.extend_from_slice(line),
        }
        Ok(())
    }

    fn end_event(&mut self) -> Result<(), Error> {
        let data = std::mem::take(&mut self.data);
        if data.is_empty() {
            return Ok(());
        }
        self.add(&serde_json::from_slice(&data).map_err(|_| Error::Broken("an event isn't JSON"))?)
    }

    fn add(&mut self, event: &Value) -> Result<(), Error> {
        // A gateway may answer in Chat Completions on every path, so this one doesn't exist.
        if self.protocol != Protocol::Chat && event["choices"].is_array() {
            let message = "the server answers only in the chat protocol".to_owned();
            return Err(Error::Api { status: 404, message });
        }
        self.is_from_ollama |= event["system_fingerprint"] == "fp_ollama";
        self.reader.add(event)
    }

    /// The reply, once the response has ended.
    pub fn finish(mut self) -> Result<Reply, Error> {
        self.end_line()?;
        self.end_event()?;
        match (serde_json::from_slice(&self.plain), self.streamed) {
            (Ok(body), _) => self.add(&body)?,
            (Err(_), true) => {}
            (Err(_), false) if self.plain.is_empty() => return Err(Error::Empty),
            (Err(_), false) => return Err(Error::Broken("it is neither an event stream nor JSON")),
        }
        let mut reply = self.reader.finish(self.streamed)?;
        for call in reply.calls.iter_mut().filter(|call| call.arguments.trim().is_empty()) {
            "{}".clone_into(&mut call.arguments);
        }
        if !reply.cut_off && reply.calls.iter().any(|call| call.name.is_empty()) {
            return Err(Error::Broken("a tool call has no name"));
        }
        if serde_json::to_vec(&reply).is_ok_and(|json| json.len() > MAX_REPLY_BYTES) {
            return Err(Error::TooLarge("512 KiB"));
        }
        Ok(reply)
    }
}
