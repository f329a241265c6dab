//! Headless Chromium, driven over WebDriver.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::connection::Connection;
use crate::support::running::Running;

pub const TAB: char = '\u{e004}';
pub const ENTER: char = '\u{e007}';

pub struct Browser {
    address: String,
    session: String,
    _driver: Running,
}

impl Browser {
    pub fn start() -> Self {
        // The driver names its port on stdout, and `Running` listens to stderr.
        let driver =
            Running::start(Command::new("sh").args(["-c", "exec chromedriver --port=0 >&2"]));
        let port = driver.says("started successfully").replace(|c: char| !c.is_ascii_digit(), "");
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        // Chromium cannot keep its sandbox when it runs as root, as it does in CI containers.
        if Command::new("id").arg("-u").output().unwrap().stdout == b"0\n" {
            flags.push("--no-sandbox");
        }
        let mut browser = Self {
            address: format!("127.0.0.1:{port}"),
            session: "/session".into(),
            _driver: driver,
        };
        let wanted = json!({ "alwaysMatch": { "goog:chromeOptions": { "args": flags } } });
        let session = browser.post("", json!({ "capabilities": wanted }));
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    pub fn open(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    /// The value of a JavaScript expression, as text.
    pub fn value(&self, expression: &str) -> String {
        let script = json!({ "script": format!("return String({expression})"), "args": [] });
        self.post("/execute/sync", script).as_str().unwrap().to_owned()
    }

    pub fn press(&self, keys: &str) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        let actions = Vec::from_iter(keys.chars().flat_map(stroke));
        self.post(
            "/actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": actions }] }),
        );
    }

    /// Tabs to the first link whose text holds `text`, and presses Enter.
    #[track_caller]
    pub fn follow(&self, text: &str) {
        for _ in 0..100 {
            self.press(&TAB.to_string());
            if self.value("document.activeElement.closest('a')?.textContent").contains(text) {
                return self.press(&ENTER.to_string());
            }
        }
        panic!("the keyboard reaches no link {text:?}");
    }

    pub fn prefer(&self, scheme: &str) {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.post(
            "/goog/cdp/execute",
            json!({ "cmd": "Emulation.setEmulatedMedia", "params": features }),
        );
    }

    pub fn resize(&self, width: u32, height: u32) {
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": true });
        self.post(
            "/goog/cdp/execute",
            json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": screen }),
        );
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let (status, answer) = self.request("POST", path, &body.to_string());
        assert_eq!(status, 200, "{answer}");
        serde_json::from_str::<Value>(&answer).unwrap()["value"].take()
    }

    fn request(&self, verb: &str, path: &str, body: &str) -> (u16, String) {
        let (session, length) = (&self.session, body.len());
        let mut connection = Connection::to(&self.address);
        connection.send(&format!(
            "{verb} {session}{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n{body}"
        ));
        let (status, _, answer) = connection.receive();
        (status, answer)
    }
}

impl Drop for Browser {
    /// Ends Chromium, which would outlive its driver.
    fn drop(&mut self) {
        self.request("DELETE", "", "");
    }
}
