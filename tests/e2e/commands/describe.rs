//! `magesnap describe`, against a stand-in for the Messages API on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use magesnap_tests::Client;
use serde_json::{Value, json};

use crate::support::running::eventually;
use crate::support::{Outcome, Shop, assert_holds};

const KEY: &str = "a-key-for-the-stand-in";
const GIFT_WRAP: &str = "app/code/Teahouse/GiftWrap/etc/di.xml";
const LOYALTY: &str = "app/code/Teahouse/Loyalty/etc/di.xml";
const FILE: &str = "magesnap.descriptions.json";

/// The status line's end with any further headers, and the body.
type Response = (&'static str, Value);
/// Is given the number of earlier requests, and the path of the file to describe.
type Answer = fn(usize, &str) -> Response;

struct StandIn {
    address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

struct Request {
    head: String,
    body: Value,
    at: Instant,
}

impl StandIn {
    fn start(answer: Answer) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = Arc::clone(&requests);
        thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let (request, mut log) = (Request::read(&stream), log.lock().unwrap());
                let (status, body) = answer(log.len(), request.path());
                log.push(request);
                let body = body.to_string();
                let head = format!("Connection: close\r\nContent-Length: {}", body.len());
                write!(stream, "HTTP/1.1 {status}\r\n{head}\r\n\r\n{body}").unwrap();
            }
        });
        Self { address, requests }
    }

    fn command(&self, shop: &Shop) -> Command {
        let mut command = shop.command("magesnap");
        command.env("ANTHROPIC_BASE_URL", &self.address).env("ANTHROPIC_API_KEY", KEY);
        for proxy in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY"] {
            command.env_remove(proxy).env_remove(proxy.to_lowercase());
        }
        command
    }

    fn describe(&self, shop: &Shop, flags: &[&str]) -> Outcome {
        Outcome::run(self.command(shop).arg("describe").args(flags))
    }

    fn paths(&self) -> Vec<String> {
        self.requests.lock().unwrap().iter().map(|request| request.path().to_owned()).collect()
    }
}

impl Request {
    fn read(stream: &TcpStream) -> Self {
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let body = serde_json::from_reader(reader.take(length.parse().unwrap())).unwrap();
        Self { head, body, at: Instant::now() }
    }

    fn path(&self) -> &str {
        self.body["messages"][0]["content"].as_str().unwrap().lines().next().unwrap()
    }
}

fn message(text: &str, stop_reason: &str) -> Response {
    let content =
        json!([{ "type": "thinking", "thinking": "Hm." }, { "type": "text", "text": text }]);
    ("200 OK", json!({ "type": "message", "content": content, "stop_reason": stop_reason }))
}

fn error(status: &'static str, kind: &str, message: &str) -> Response {
    (status, json!({ "type": "error", "error": { "type": kind, "message": message } }))
}

fn helpful(_: usize, path: &str) -> Response {
    message(if path == GIFT_WRAP { "Charges for ribbons." } else { "Wires a module." }, "end_turn")
}

/// The fixture, with two `di.xml` files of its own whatever else it gains.
fn shop() -> Shop {
    let shop = Shop::new();
    shop.write(
        "magesnap.toml",
        format!("ignore = ['di.xml', '!{GIFT_WRAP}', '!{LOYALTY}', '!vendor/**']"),
    );
    shop
}

fn described(shop: &Shop) -> String {
    fs::read_to_string(shop.root.join(FILE)).unwrap_or_default()
}

#[test]
fn descriptions_feed_search_until_their_file_changes() {
    let (shop, api) = (shop(), StandIn::start(helpful));
    let finds = || shop.index().run(&["search", "ribbons"]).succeeds().out.contains(GIFT_WRAP);
    assert!(!finds());
    assert_holds(&api.describe(&shop, &[]).succeeds().err, &["2 di.xml files", "Described 2"]);
    assert!(finds());
    {
        let request = &api.requests.lock().unwrap()[0];
        assert_holds(&request.head, &["POST /v1/messages "]);
        assert_holds(&request.head, &["x-api-key: ", KEY, "anthropic-version: 2023-06-01"]);
        assert!(request.body["model"].is_string() && request.body["max_tokens"].is_u64());
        assert_holds(&request.body["messages"][0].to_string(), &["user", "wrapping_fee"]);
    }

    assert_holds(&api.describe(&shop, &[]).succeeds().err, &["Nothing to send"]);
    shop.edit(GIFT_WRAP, "wrapping_fee", "paper_fee");
    assert!(!finds());
    api.describe(&shop, &[]).succeeds();
    assert_eq!(api.paths(), [GIFT_WRAP, LOYALTY, GIFT_WRAP]);
    assert_eq!(described(&shop).matches(GIFT_WRAP).count(), 1);
    api.describe(&shop, &["--force"]).succeeds();
    assert_eq!(api.paths().len(), 5);
}

#[test]
fn nothing_is_sent_in_a_dry_run_or_without_a_key() {
    let (shop, api) = (shop(), StandIn::start(helpful));
    assert_eq!(
        api.describe(&shop, &["--dry-run"]).succeeds().out,
        format!("{GIFT_WRAP}\n{LOYALTY}\n")
    );
    let all = api.describe(&shop, &["--dry-run", "--all"]).succeeds().out;
    assert_holds(&all, &[GIFT_WRAP, LOYALTY, "vendor/"]);
    Outcome::run(api.command(&shop).env("ANTHROPIC_API_KEY", "").arg("describe"))
        .fails_naming("ANTHROPIC_API_KEY");
    assert!(api.paths().is_empty() && described(&shop).is_empty());
}

#[test]
fn a_busy_api_is_asked_again_when_it_says() {
    let api = StandIn::start(|earlier, path| match earlier {
        0 => error("429 Too Many Requests\r\nretry-after: 2", "rate_limit_error", "Slow down"),
        1 => error("529 Overloaded\r\nretry-after: 0", "overloaded_error", "Overloaded"),
        _ => helpful(earlier, path),
    });
    api.describe(&shop(), &[]).succeeds();
    assert_eq!(api.paths(), [GIFT_WRAP, GIFT_WRAP, GIFT_WRAP, LOYALTY]);
    let requests = api.requests.lock().unwrap();
    assert!(requests[1].at - requests[0].at >= Duration::from_secs(2));
}

#[test]
fn a_fault_of_the_account_ends_the_run_at_the_first_request() {
    let answers: [(Answer, &str); 4] = [
        (|_, _| error("401 Unauthorized", "authentication_error", KEY), "check ANTHROPIC_API_KEY"),
        (|_, _| error("404 Not Found", "not_found_error", "model"), "check --describe-model"),
        (|_, _| error("429 No\r\nretry-after: 86400", "rate_limit_error", "No"), "86400 s"),
        (|_, _| ("307 Elsewhere\r\nlocation: /moved", json!({})), "307"),
    ];
    let shop = shop();
    for (answer, cause) in answers {
        let api = StandIn::start(answer);
        assert!(!api.describe(&shop, &[]).fails_naming(cause).err.contains(KEY));
        assert_eq!(api.paths().len(), 1, "{cause}");
    }
}

#[test]
fn finished_work_outlasts_a_failure() {
    let shop = shop();
    let failing = StandIn::start(|earlier, path| match earlier {
        0 => helpful(earlier, path),
        _ => error("500 Oops\r\nretry-after: 0", "api_error", "Internal"),
    });
    failing.describe(&shop, &[]).fails_naming("in 5 tries");
    assert_holds(&described(&shop), &["ribbons"]);

    let api = StandIn::start(helpful);
    api.describe(&shop, &[]).succeeds();
    assert_eq!(api.paths(), [LOYALTY]);
}

#[test]
fn an_answer_that_is_cut_or_declined_is_not_kept() {
    let api = StandIn::start(|earlier, _| message("Half a", ["max_tokens", "refusal"][earlier]));
    let shop = shop();
    let outcome = api.describe(&shop, &[]).fails_naming("2 files got no description");
    assert_holds(&outcome.err, &[GIFT_WRAP, "max_tokens", LOYALTY, "declined"]);
    assert!(described(&shop).is_empty());
}

#[test]
fn a_broken_file_of_descriptions_is_named() {
    Shop::new().write(FILE, "<<<<<<< HEAD").run(&["index", "--no-vectors"]).fails_naming(FILE);
}

#[test]
fn the_tool_describes_in_the_background() {
    let (shop, api) = (shop(), StandIn::start(helpful));
    let mut client = Client::connect(api.command(&shop).args(["mcp", "--no-vectors"])).unwrap();
    let mut ask = |tool: &str, arguments| client.call(tool, arguments).unwrap().text;
    assert_holds(&ask("magento_describe", json!({})), &["Sending ", "di.xml files"]);
    eventually(|| ask("magento_describe", json!({})).contains("Described"));
    assert_holds(&ask("magento_describe", json!({})), &["Every di.xml is described"]);
    eventually(|| ask("magento_search", json!({ "query": "ribbons" })).contains(GIFT_WRAP));
    assert_eq!(api.paths(), [GIFT_WRAP, LOYALTY]);
    assert_holds(&ask("magento_describe", json!({ "all": true })), &["Sending "]);
    eventually(|| api.paths().iter().any(|path| path.starts_with("vendor/")));
}
