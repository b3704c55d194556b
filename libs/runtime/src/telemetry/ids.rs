//! W3C trace context.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use opentelemetry::trace::{SpanContext, TraceState};
use opentelemetry::{SpanId, TraceFlags, TraceId};

/// One span of one trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub trace: TraceId,
    pub span: SpanId,
}

impl Place {
    /// `None` for a malformed header, which the standard says to ignore.
    pub fn parse(traceparent: &str) -> Option<Self> {
        let mut fields = traceparent.split('-');
        let mut next = |length| fields.next().filter(|field| is_hex(field, length));
        let (version, trace, span, _flags) = (next(2)?, next(32)?, next(16)?, next(2)?);
        // Only a later version may have more fields.
        let is_known = version != "ff" && (version != "00" || fields.next().is_none());
        let span = SpanId::from_hex(span).ok().filter(|id| is_known && *id != SpanId::INVALID)?;
        Some(Self { trace: trace_of(trace)?, span })
    }

    pub fn traceparent(self) -> String {
        format!("00-{}-{}-01", self.trace, self.span)
    }

    pub fn context(self, is_remote: bool) -> SpanContext {
        SpanContext::new(self.trace, self.span, TraceFlags::SAMPLED, is_remote, TraceState::NONE)
    }
}

/// A question's id is its trace's.
pub(crate) fn trace_of(question: &str) -> Option<TraceId> {
    TraceId::from_hex(question).ok().filter(|id| *id != TraceId::INVALID)
}

/// A counter under a random key, which needs no system call.
pub(crate) fn new_span_id() -> SpanId {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    static COUNT: AtomicU64 = AtomicU64::new(0);
    KEY.hash_one(COUNT.fetch_add(1, Ordering::Relaxed)).max(1).into()
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "00-0af7651916cd43dd8448eb211c80319c-00ad6b7169203331-01";

    #[test]
    fn a_header_survives_and_a_later_version_is_read() {
        assert_eq!(Place::parse(HEADER).unwrap().traceparent(), HEADER);
        assert_eq!(Place::parse(&format!("01{}-more", &HEADER[2..])), Place::parse(HEADER));
    }

    #[test]
    fn a_malformed_header_is_ignored() {
        for header in [
            String::new(),
            HEADER[..54].to_owned(),
            HEADER.to_uppercase(),
            format!("{HEADER}-more"),
            format!("ff{}", &HEADER[2..]),
            HEADER.replace("-0af", "-+af"),
            HEADER.replace("00ad6b7169203331", &"0".repeat(16)),
            HEADER.replace("0af7651916cd43dd8448eb211c80319c", &"0".repeat(32)),
        ] {
            assert_eq!(Place::parse(&header), None, "{header}");
        }
    }
}
