//! File contents, from one `git cat-file --batch`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use gix_hash::ObjectId;

use super::Repository;

pub(super) struct Blobs {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Blobs {
    pub fn start(repository: &Repository) -> io::Result<Self> {
        let mut command = repository.command(&["cat-file", "--batch"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn()?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (requests, replies) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { process, requests, replies: BufReader::new(replies) })
    }

    /// Up to `most` bytes of a blob.
    pub fn read(&mut self, id: ObjectId, most: u64) -> io::Result<Vec<u8>> {
        self.requests.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        // `ID blob SIZE`, or `ID missing`.
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or(io::ErrorKind::NotFound)?;
        let kept = size.min(most);
        let mut bytes = vec![0; kept as usize];
        self.replies.read_exact(&mut bytes)?;
        let rest_and_line_break = size - kept + 1;
        io::copy(&mut self.replies.by_ref().take(rest_and_line_break), &mut io::sink())?;
        Ok(bytes)
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
