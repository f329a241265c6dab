//! For tests of programs that keep running while the shop changes under them.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use magesnap_tests::Client;
use serde_json::{Value, json};

use crate::support::Shop;

/// Only a broken test waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

/// It declares the observer `award_points`, whose name the tests change.
pub const EVENTS: &str = "app/code/Teahouse/Loyalty/etc/events.xml";

pub fn observers_question() -> Value {
    json!({ "eventName": "checkout_order_placed" })
}

#[track_caller]
pub fn observers(client: &mut Client) -> String {
    let reply = client.call("magento_find_observer", observers_question()).unwrap();
    assert!(!reply.is_error, "{}", reply.text);
    reply.text
}

/// The same answer from the snapshot as it is now, or nothing if there is none.
pub fn published_observers(shop: &Shop) -> String {
    let snapshot = shop.snapshot.to_str().unwrap();
    shop.run(&["query", "find_observer", "eventName=checkout_order_placed", "--snapshot", snapshot])
        .out
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "it never came true");
        thread::sleep(Duration::from_millis(100));
    }
}

/// A process whose messages can be waited for. It ends with the test.
pub struct Running {
    child: Child,
    messages: Receiver<String>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::null()).stdout(Stdio::null());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, messages }
    }

    /// The next message that holds `part`.
    #[track_caller]
    pub fn says(&self, part: &str) -> String {
        let mut before = Vec::new();
        while let Ok(line) = self.messages.recv_timeout(PATIENCE) {
            if line.contains(part) {
                return line;
            }
            before.push(line);
        }
        panic!("it never said {part:?}, only {before:#?}");
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn wait(mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
