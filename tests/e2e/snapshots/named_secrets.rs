//! Secrets that their names give away. Each holds the word `hush`, and each value
//! that must stay the word `open`.

use serde_json::json;

use super::secrets::assert_no_secret;
use crate::support::sketch::draw;
use crate::support::{Shop, assert_holds};

const SKETCH: &str = include_str!("named_secrets.txt");

#[test]
fn values_with_secret_names_are_masked_in_any_dialect_and_others_stay() {
    for line_end in ["\n", "\r\n"] {
        let shop = Shop::new();
        draw(&shop, SKETCH);
        let paths = Vec::from_iter(SKETCH.lines().filter_map(|line| line.strip_prefix("--- ")));
        let on_disk = |path: &str| std::fs::read_to_string(shop.root.join(path)).unwrap();
        let texts = Vec::from_iter(paths.iter().map(|path| on_disk(path)));
        for (path, text) in paths.iter().zip(&texts) {
            shop.write(path, text.replace('\n', line_end));
        }
        let server = shop.serve();
        for (path, text) in paths.iter().zip(texts) {
            let stored = server.column("read", json!({ "path": path }), "text").concat();
            assert!(!stored.contains("hush"), "{stored}");
            assert_eq!(stored.matches("open").count(), text.matches("open").count(), "{stored}");
            assert_eq!(stored.len(), text.trim_end().len(), "{stored}");
        }
        assert_no_secret(&server, []);
    }
}

#[test]
fn files_that_may_be_secret_as_a_whole_stay_out() {
    let by_name = [
        ".env.local",
        "docker/db.env",
        "app/etc/env.php.live",
        "app/etc/redis.json",
        "deploy/env.php_2020",
        "auth.json.dist",
        "ssl/shop.key.txt",
        "keys/id_ed25519",
        "deploy/db_password.txt",
        "deploy/TOKEN",
        "deploy/secrets.yml",
        "deploy/secrets/db",
        "client_secret_1.json",
        "infra/live.tfvars",
        "log/today.txt",
    ];
    let subscribers = String::from_iter((0..10).map(|n| format!("hush{n}@example.com\n")));
    let others = [
        ("app/code/Acme/Loyalty/etc/config.xml.bak", "hush", "backups"),
        ("app/etc/config.php~", "hush", "backups"),
        ("debug.log.1", "hush", "logs"),
        ("pub/error_log", "hush", "logs"),
        (".npmrc", "hush", "hidden"),
        ("shop.sql", "-- Dump\nINSERT INTO `admin_user` VALUES (1,'hush');", "rows of a database"),
        ("backup.txt", "COPY customer (email) FROM stdin;\nhush", "rows of a database"),
        ("k8s/db.yaml", "kind: Secret\ndata:\n  url: hush", "Kubernetes"),
        ("customers.ndjson", "hush", "data"),
        ("export/CUSTOMERS.CSV", "hush", "data"),
        ("line.sql", "SET NAMES utf8; INSERT INTO customer VALUES ('hush');", "rows of a database"),
        ("erp.sql", "INSERT [dbo].[customer] VALUES ('hush')", "rows of a database"),
        ("order.json", r#"{"email": "hush@a.de", "firstname": "Al", "telephone": "1"}"#, "people"),
        (
            "pub/feed.xml",
            r#"<r e="hush@a.de"><lastname>Li</lastname><f name="street">A</f></r>"#,
            "people",
        ),
        ("list.txt", "email\tfirstname\tlastname\nhush@a.de\nb@a.de\nc@a.de", "people"),
        ("subscribers.txt", &subscribers, "people"),
        ("docs/vip.md", &subscribers, "people"),
        ("addresses.yml", &"- lastname: Li\n  street: 1 hush\n".repeat(3), "people"),
        ("local.yml", "host: hush", ".gitignore"),
    ];
    let files =
        Vec::from_iter(by_name.map(|path| (path, "hush", "secrets")).into_iter().chain(others));
    let shop = Shop::new();
    shop.write(".gitignore", "local.yml\n");
    for (path, content, _) in &files {
        shop.write(path, content);
    }
    let server = shop.serve();
    assert_no_secret(&server, []);
    for (path, _, reason) in files {
        assert_holds(&server.error("read", json!({ "path": path })), &[path, reason]);
    }
}

#[test]
fn each_part_of_a_patch_is_masked_as_its_file_is() {
    let part = |path, lines| format!("--- a/{path}\n+++ b/{path}\n@@ -1 +1,2 @@\n{lines}\n");
    let code = part("Model/Login.php", "+$field = ['password' => 'open'];");
    let shop = Shop::new();
    shop.write("patches/password-reset.patch", code + &part("ci.yml", "+tokens:\n+  - hush"));
    shop.write("patches/live.patch", part("app/etc/env.php", "+'host' => 'hush',"));
    let server = shop.serve();
    assert_no_secret(&server, []);
    assert_holds(
        &server.text("read", json!({"path": "password-reset.patch"})),
        &["'open'", "****"],
    );
    assert_holds(&server.error("read", json!({"path": "patches/live.patch"})), &["secrets"]);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_take_a_file_from_the_rules_of_its_language() {
    let shop = Shop::new();
    shop.write("deploy/live.yml", "password: hush");
    for link in ["deploy/live.md", "deploy/live.ts"] {
        std::os::unix::fs::symlink("live.yml", shop.root.join(link)).unwrap();
    }
    assert_no_secret(&shop.serve(), []);
}
