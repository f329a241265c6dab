//! A copy of the fixture shop that a test may change, index and ask.

pub mod browser;
pub mod calls;
pub mod club;
pub mod connection;
pub mod edits;
pub mod rivals;
pub mod running;
pub mod sketch;
pub mod vouchers;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use magesnap_tests::{Client, Reply, binary};
use serde_json::Value;
use tempfile::TempDir;

/// Asks the unchanged fixture shop, which is indexed once, without vectors.
pub fn fixture() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| Shop::new().serve());
    &SERVER
}

pub struct Shop {
    folder: TempDir,
    pub root: PathBuf,
    pub snapshot: PathBuf,
}

impl Shop {
    /// A copy of `tests/shop`.
    pub fn new() -> Self {
        let shop = Self::empty();
        copy_tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("shop"), &shop.root);
        shop
    }

    pub fn empty() -> Self {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let (root, snapshot) = (folder.path().join("shop"), folder.path().join("snapshot"));
        fs::create_dir(&root).unwrap();
        Self { folder, root, snapshot }
    }

    /// A path beside the shop, for archives and other snapshots.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Replaces the first `old`, which must be there.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = fs::read_to_string(self.root.join(path)).unwrap();
        assert!(text.contains(old), "{path} does not hold {old}");
        self.write(path, text.replacen(old, new, 1))
    }

    pub fn remove(&self, path: &str) -> &Self {
        let path = self.root.join(path);
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
        self
    }

    /// Adds an enabled module in `app/code` that loads last. `files` are relative to its folder.
    pub fn add_module(&self, name: &str, files: &[(&str, &str)]) -> &Self {
        let folder = format!("app/code/{}", name.replace('_', "/"));
        let registrar = r"\Magento\Framework\Component\ComponentRegistrar";
        let registration =
            format!("<?php\n{registrar}::register({registrar}::MODULE, '{name}', __DIR__);\n");
        self.write(&format!("{folder}/registration.php"), registration);
        self.write(
            &format!("{folder}/etc/module.xml"),
            config(&format!(r#"<module name="{name}"/>"#)),
        );
        for (path, content) in files {
            self.write(&format!("{folder}/{path}"), content);
        }
        let mut text = fs::read_to_string(self.root.join("app/etc/config.php")).unwrap();
        let modules = text.find("'modules'").unwrap();
        let end = modules + text[modules..].find(']').unwrap();
        text.insert_str(end, &format!("    '{name}' => 1,\n    "));
        self.write("app/etc/config.php", text)
    }

    /// One of the binaries, run beside the shop, with this shop and its snapshot as its defaults.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(binary(program));
        command.current_dir(self.folder.path());
        command.env("MAGENTO_ROOT", &self.root).env("MAGESNAP_SNAPSHOT", &self.snapshot);
        // No test may spend the key of whoever runs it.
        command.env_remove("ANTHROPIC_API_KEY").env_remove("ANTHROPIC_BASE_URL");
        command
    }

    /// Runs `magesnap`.
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::run(self.command("magesnap").args(arguments))
    }

    /// Indexes without vectors.
    #[track_caller]
    pub fn index(&self) -> &Self {
        self.run(&["index", "--no-vectors"]).succeeds();
        self
    }

    /// Indexes without vectors, and serves.
    #[track_caller]
    pub fn serve(self) -> Server {
        self.index();
        self.serve_with(&[])
    }

    /// Serves the snapshot as it is.
    pub fn serve_with(self, flags: &[&str]) -> Server {
        let client = Client::connect(self.command("magesnap-server").args(flags)).unwrap();
        Server { client: Mutex::new(client), shop: self }
    }
}

/// An XML file whose `<config>` holds `body`, which starts on line 3.
pub fn config(body: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<config xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\n{body}\n</config>\n"
    )
}

/// It holds the digest of every blob, so snapshots with equal manifests are equal.
pub fn manifest(snapshot: &Path) -> String {
    fs::read_to_string(snapshot.join("manifest.json")).unwrap()
}

pub fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if !entry.file_type().unwrap().is_dir() {
            fs::copy(entry.path(), target).unwrap();
        } else if !entry.path().ends_with(".magesnap/snapshot") {
            copy_tree(&entry.path(), &target);
        }
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Outcome {
    pub fn run(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    /// Exit 1, with one message that names `cause`.
    #[track_caller]
    pub fn fails_naming(self, cause: &str) -> Self {
        assert_eq!(self.code, Some(1), "{self:#?}");
        assert!(self.err.contains(cause) && self.err.matches("error: ").count() == 1, "{self:#?}");
        self
    }
}

/// A running `magesnap-server`. Tools are named without their prefix.
pub struct Server {
    pub client: Mutex<Client>,
    pub shop: Shop,
}

impl Server {
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        let reply = self.client.lock().unwrap().call(&format!("magento_{tool}"), arguments);
        reply.unwrap()
    }

    #[track_caller]
    pub fn text(&self, tool: &str, arguments: Value) -> String {
        let reply = self.call(tool, arguments);
        assert!(!reply.is_error, "{tool} failed: {}", reply.text);
        reply.text
    }

    /// The text of a call that must fail.
    #[track_caller]
    pub fn error(&self, tool: &str, arguments: Value) -> String {
        let reply = self.call(tool, arguments);
        assert!(reply.is_error, "{tool} answered: {}", reply.text);
        reply.text
    }

    /// The JSON answer. Whatever else a test expects, each line that it cites must exist.
    #[track_caller]
    pub fn json(&self, tool: &str, mut arguments: Value) -> Value {
        arguments["format"] = "json".into();
        let answer: Value = serde_json::from_str(&self.text(tool, arguments)).unwrap();
        assert!(answer["total"].is_u64() && answer["results"].is_array(), "{answer:#}");
        self.check_places(&answer);
        answer
    }

    /// One field of each result, as text.
    #[track_caller]
    pub fn column(&self, tool: &str, arguments: Value, field: &str) -> Vec<String> {
        let answer = self.json(tool, arguments);
        let cell = |result: &Value| {
            result[field].as_str().map_or_else(|| result[field].to_string(), str::to_owned)
        };
        answer["results"].as_array().unwrap().iter().map(cell).collect()
    }

    fn check_places(&self, value: &Value) {
        if let (Some(file), Some(line)) = (value["file"].as_str(), value["line"].as_u64())
            && value["stale"].is_null()
            && value["kind"] != "skipped"
        {
            let content =
                fs::read(self.shop.root.join(file)).unwrap_or_else(|_| panic!("{file} is cited"));
            let lines = content.split(|byte| *byte == b'\n').count() as u64;
            assert!((1..=lines).contains(&line), "{file}:{line} is cited");
        }
        let fields = value.as_object().into_iter().flatten();
        // What could not be read has no lines.
        let fields = fields.filter(|(name, _)| *name != "incomplete").map(|(_, inner)| inner);
        fields
            .chain(value.as_array().into_iter().flatten())
            .for_each(|inner| self.check_places(inner));
    }
}

/// Fails unless `text` holds each of `parts`, in that order.
#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else {
            panic!("no {part:?} in its place in:\n{text}")
        };
        rest = after;
    }
}
