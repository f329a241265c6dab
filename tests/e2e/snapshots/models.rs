//! Embedding models: their vectors, their engines, and their download from a stand-in for the hub.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::{fs, thread};

use serde_json::Value;

use crate::support::{Outcome, Shop, assert_holds};

const DEFAULT_MODEL: &str = "Xenova/all-MiniLM-L6-v2";
const WAYS_OUT: [&str; 2] = ["--model DIR", "--no-vectors"];

fn embed(shop: &Shop, arguments: &[&str]) -> Vec<f64> {
    serde_json::from_str(&shop.run(&[&["embed"], arguments].concat()).succeeds().out).unwrap()
}

fn cosine(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn model_of(shop: &Shop) -> Value {
    let manifest = fs::read(shop.snapshot.join("manifest.json")).unwrap();
    serde_json::from_slice::<Value>(&manifest).unwrap()["model"].take()
}

/// A folder `copy` beside the shop, with the default model as a snapshot holds it.
fn copy_of_the_model(shop: &Shop) -> PathBuf {
    shop.run(&["index"]).succeeds();
    let (folder, model) = (shop.beside("copy"), model_of(shop));
    fs::create_dir(&folder).unwrap();
    for (index, name) in ["model.onnx", "tokenizer.json"].into_iter().enumerate() {
        let blob = model["blobs"][index]["sha256"].as_str().unwrap();
        fs::write(folder.join(name), fs::read(shop.snapshot.join("blobs").join(blob)).unwrap())
            .unwrap();
    }
    folder
}

/// Serves on the loopback address what `respond` gives for a request's head, as all the bytes of a
/// response.
fn hub(respond: impl Fn(&str) -> Vec<u8> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            stream.write_all(&respond(&head.join("\n"))).ok();
        }
    });
    address
}

fn response(status: &str, length: usize, body: &[u8]) -> Vec<u8> {
    let head =
        format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    [head.as_bytes(), body].concat()
}

/// The response with the file of the model in `folder` that a request asks for.
fn file_of(folder: &Path, head: &str) -> Vec<u8> {
    let name = if head.contains("/tokenizer.json ") { "tokenizer.json" } else { "model.onnx" };
    let body = fs::read(folder.join(name)).unwrap();
    response("200 OK", body.len(), &body)
}

/// `magesnap index` with a cache of its own, and no hub but the stand-in.
fn index_from(shop: &Shop, hub: &str) -> Command {
    let mut command = shop.command("magesnap");
    command.arg("index").env("HF_ENDPOINT", hub).env("HF_HOME", shop.beside("cache"));
    for proxy in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY"] {
        command.env_remove(proxy).env_remove(proxy.to_lowercase());
    }
    command.env_remove("NO_PROXY").env_remove("no_proxy");
    command.env_remove("HF_TOKEN").env_remove("HF_HUB_OFFLINE");
    command
}

#[test]
fn embed_prints_a_unit_vector_that_is_near_those_of_like_texts() {
    let shop = Shop::empty();
    let [cart, basket, cron] =
        ["shopping cart", "shopping basket", "cron schedule"].map(|text| embed(&shop, &[text]));
    assert_eq!(cart.len(), 384);
    assert!((cosine(&cart, &cart) - 1.0).abs() < 1e-4);
    assert!(cosine(&cart, &basket) > cosine(&cart, &cron) + 0.3);
    assert_eq!(embed(&shop, &["cart", "--query-prefix", "shopping "]), cart);
    assert_ne!(embed(&shop, &["shopping cart", "--pooling", "cls"]), cart);
}

/// On some processors the engines round differently, and the network carries that through its layers.
#[test]
#[ignore = "needs ONNX Runtime's library in ORT_DYLIB_PATH"]
fn engines_agree() {
    const LEAST_COSINE: f64 = 0.99;
    let (shop, long) = (Shop::new(), "reindex the prices of all products ".repeat(20));
    for text in ["cart", "checkout controller add. puts a product in the cart.", "Größe 42", &long]
    {
        let [ort, rten] = ["ort", "rten"].map(|engine| embed(&shop, &[text, "--engine", engine]));
        assert!(cosine(&ort, &rten) > LEAST_COSINE, "{} for {text}", cosine(&ort, &rten));
    }
    shop.run(&["index"]).succeeds();
    assert_eq!(model_of(&shop)["engine"], "ort");
    let found =
        shop.run(&["search", "birthday present ribbon surcharge", "--limit", "1"]).succeeds();
    assert_holds(&found.out, &["WrappingFee.php"]);
}

#[test]
fn a_wrong_model_is_refused_and_the_snapshot_stays() {
    let shop = Shop::new();
    let (folder, model) = (copy_of_the_model(&shop), model_of(&shop));
    let index = |flags: &[&str]| shop.run(&[&["index"], flags].concat());
    assert_holds(&index(&["--model", "copy"]).succeeds().err, &["(0 written anew)"]);

    fs::write(folder.join("model.onnx"), "not a network").unwrap();
    assert_holds(&index(&["--model", "copy"]).fails_naming("does not load").err, &WAYS_OUT);
    fs::write(folder.join("tokenizer.json"), "{}").unwrap();
    index(&["--model", "copy"]).fails_naming("its tokenizer does not work");
    fs::remove_file(folder.join("model.onnx")).unwrap();
    index(&["--model", "copy"]).fails_naming("holds no model.onnx");
    index(&["--model", "../../nowhere"]).fails_naming("neither a folder nor a Hugging Face id");
    index(&["--ort-library", "nowhere.so"]).fails_naming("--engine rten");
    assert_eq!(model_of(&shop), model);
}

#[test]
fn a_failed_download_names_the_address_and_the_ways_out() {
    let shop = Shop::new();
    for (answer, cause) in [
        (response("503 Service Unavailable\r\nRetry-After: 0", 0, b""), "503"),
        (response("429 Too Many Requests\r\nRetry-After: 86400", 0, b""), "HF_TOKEN"),
        (response("200 OK", 5, b"other"), "its sha256 is"),
        (response("200 OK", 500, b"cut short"), "cannot download"),
    ] {
        let hub = hub(move |_| answer.clone());
        let with_login = hub.replace("//", "//user:hunter2@");
        let failed = Outcome::run(&mut index_from(&shop, &with_login)).fails_naming(cause);
        assert_holds(&failed.err, &[&format!("{hub}/{DEFAULT_MODEL}/"), WAYS_OUT[0], WAYS_OUT[1]]);
        assert!(!failed.err.contains("hunter2") && !shop.beside("cache").exists());
    }
}

#[test]
fn a_download_is_cached_and_a_damaged_copy_is_fetched_again() {
    let shop = Shop::new();
    let folder = copy_of_the_model(&shop);
    let working = hub(move |head| file_of(&folder, head));
    let broken = hub(|_| response("404 Not Found", 0, b""));
    let index = |hub| Outcome::run(index_from(&shop, hub).arg("--force"));
    index(&working).succeeds();
    index(&broken).succeeds();

    let cached = shop.beside("cache/magesnap").join(DEFAULT_MODEL).join("tokenizer.json");
    fs::write(cached, "damaged").unwrap();
    index(&broken).fails_naming("404");
    index(&working).succeeds();
}

#[test]
fn a_download_waits_for_a_busy_hub_and_takes_main_where_the_commit_is_missing() {
    let shop = Shop::new();
    let (folder, (log, requests)) = (copy_of_the_model(&shop), mpsc::channel());
    let is_first = std::cell::Cell::new(true);
    let mirror = hub(move |head| {
        log.send(head.to_owned()).unwrap();
        if is_first.replace(false) {
            response("429 Too Many Requests\r\nRateLimit: \"resolvers\";r=0;t=2", 0, b"")
        } else if head.contains("/resolve/main/") {
            file_of(&folder, head)
        } else {
            response("404 Not Found", 0, b"")
        }
    });
    let index = |name, value| Outcome::run(index_from(&shop, &mirror).env(name, value));
    index("HF_HUB_OFFLINE", "yes").fails_naming("HF_HUB_OFFLINE");
    assert_eq!(requests.try_iter().count(), 0);

    assert_holds(&index("HF_TOKEN", "made-up\n").succeeds().err, &["again in 2s"]);
    let heads = Vec::from_iter(requests.try_iter());
    let at_commit = Vec::from_iter(heads.iter().map(|head| head.contains("/resolve/751bff37")));
    assert_eq!(at_commit, [true, true, false, true, false]);
    heads.iter().for_each(|head| assert_holds(head, &["authorization: Bearer made-up"]));
    index("HF_HUB_OFFLINE", "1").succeeds();
}

#[test]
fn the_token_follows_no_redirect_to_another_host() {
    let (shop, (log, requests)) = (Shop::new(), mpsc::channel());
    let storage = hub(move |head| {
        log.send(head.to_owned()).unwrap();
        response("410 Gone", 0, b"")
    });
    let moved =
        format!("302 Found\r\nLocation: {}/file", storage.replace("127.0.0.1", "localhost"));
    let hub = hub(move |_| response(&moved, 0, b""));
    Outcome::run(index_from(&shop, &hub).env("HF_TOKEN", "made-up")).fails_naming("410");
    assert!(!requests.try_recv().unwrap().contains("made-up"));
}

#[test]
fn no_request_goes_around_the_proxy() {
    let (shop, (log, requests)) = (Shop::new(), mpsc::channel());
    let hub = hub(move |head| {
        log.send(head.to_owned()).unwrap();
        response("410 Gone", 0, b"")
    });
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let socks = format!("socks5h://{}", proxy.local_addr().unwrap());
    let version = thread::spawn(move || {
        let mut version = [0];
        proxy.accept().unwrap().0.read_exact(&mut version).unwrap();
        version
    });
    for (proxy, cause) in [(&*socks, "cannot download"), ("teapot://127.0.0.1", "ALL_PROXY")] {
        Outcome::run(index_from(&shop, &hub).env("ALL_PROXY", proxy)).fails_naming(cause);
    }
    assert_eq!(requests.try_iter().count(), 0);
    assert_eq!(version.join().unwrap(), [5]);
}

#[test]
fn a_folder_cannot_stand_in_for_a_model_of_the_hub() {
    let shop = Shop::new();
    for model in [DEFAULT_MODEL, "acme/mini"] {
        fs::create_dir_all(shop.beside(model)).unwrap();
    }
    assert_eq!(embed(&shop, &["cart", "--model", DEFAULT_MODEL]).len(), 384);
    shop.run(&["index", "--model", "acme/mini"]).fails_naming("write ./acme/mini");
    shop.run(&["index", "--model", "./acme/mini"]).fails_naming("holds no model.onnx");
}

#[cfg(target_os = "linux")]
#[test]
fn a_library_in_the_current_folder_is_loaded_only_by_its_path() {
    const LIBRARY: &str = "libonnxruntime.so";
    let shop = Shop::empty();
    let source = "#include <sys/stat.h>\n\
                  __attribute__((constructor)) void mark(void) { mkdir(\"loaded\", 0700); }";
    fs::write(shop.beside("mark.c"), source).unwrap();
    let compile = ["-shared", "-fPIC", "mark.c", "-o", LIBRARY];
    Outcome::run(Command::new("cc").args(compile).current_dir(shop.beside(""))).succeeds();
    let is_loaded_with = |library: &str| {
        Outcome::run(
            shop.command("magesnap").env("ORT_DYLIB_PATH", library).args(["embed", "cart"]),
        );
        shop.beside("loaded").exists()
    };
    assert!(!is_loaded_with("") && !is_loaded_with(LIBRARY));
    assert!(is_loaded_with(&format!("./{LIBRARY}")));
}
