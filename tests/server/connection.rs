//! The server's process, and the messages to and from it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Connection {
    /// How long to wait for a message.
    pub patience: Duration,
    server: Child,
    incoming: Receiver<Value>,
}

impl Connection {
    pub fn to(mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it).ok())
        });
        Self { patience: PATIENCE, server, incoming }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn write_body(&mut self, body: &[u8]) {
        self.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.write_body(message.to_string().as_bytes());
    }

    /// `None` if nothing comes.
    pub fn receive(&self) -> Option<Value> {
        self.incoming.recv_timeout(self.patience).ok()
    }

    pub fn close_input(&mut self) {
        self.server.stdin = None;
    }

    pub fn exit_status(&mut self) -> i32 {
        let end = std::iter::repeat_with(|| self.incoming.recv_timeout(self.patience))
            .find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected), "the server is still running");
        self.server.wait().unwrap().code().unwrap()
    }

    /// How many folders the server watches.
    #[cfg(target_os = "linux")]
    pub fn watches(&self) -> usize {
        let handles = std::fs::read_dir(format!("/proc/{}/fdinfo", self.server.id())).unwrap();
        let details = handles.filter_map(|it| std::fs::read_to_string(it.ok()?.path()).ok());
        details.map(|it| it.matches("inotify wd:").count()).sum()
    }

    #[cfg(target_os = "linux")]
    pub fn resident_kib(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).unwrap();
        status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn read(output: &mut BufReader<impl Read>) -> Option<Value> {
    let header: Vec<String> =
        output.lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let mut body =
        vec![0; header.first()?.strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
    output.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}
