//! `Content-Length` framing.

use std::io::{BufRead, Read};

/// The next body: empty if its header gives no length, `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut length, mut has_header) = (None, false);
    for line in input.split(b'\n') {
        let line = String::from_utf8_lossy(&line.ok()?).to_ascii_lowercase();
        if has_header && line.trim().is_empty() {
            let (mut body, length) = (Vec::new(), length.unwrap_or(0));
            let read = input.take(length).read_to_end(&mut body).ok()?;
            return (read as u64 == length).then_some(body);
        }
        has_header |= !line.trim().is_empty();
        // What is left of a body with a wrong length runs into the next header.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        }
    }
    None
}

pub fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}
