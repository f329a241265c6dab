//! Secrets outside the saved settings never enter a snapshot either. Each holds the word `hush`.

use std::fs;

use serde_json::json;

use super::secrets::assert_no_secret;
use crate::support::sketch::draw;
use crate::support::{Server, Shop, assert_holds, manifest};

/// The pieces are joined here so that no scanner takes this file for a leak.
fn token(prefix: &str, length: usize) -> String {
    format!("{prefix}{}", &"hush1234".repeat(20)[..length])
}

fn private_key(glue: &str) -> String {
    let mark = |word| format!("-----{word} RSA PRIVATE {}-----", "KEY");
    [mark("BEGIN"), token("MII", 61), token("/+", 62), "hush==".to_owned(), mark("END")].join(glue)
}

/// The lines of the stored text that have a star, and a check that every byte kept its place.
#[track_caller]
fn masked_lines(server: &Server, path: &str) -> Vec<String> {
    let question = json!({"pattern": r"\*\*", "path": path, "context": 0});
    let answer = server.json("grep", question);
    let on_disk = fs::read_to_string(server.shop.root.join(path)).unwrap();
    let line = |found: &serde_json::Value| {
        let (text, number) = (found["text"].as_str().unwrap(), found["line"].as_u64().unwrap());
        assert_eq!(text.len(), on_disk.lines().nth(number as usize - 1).unwrap().len(), "{text}");
        text.trim().to_owned()
    };
    answer["results"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn keys_and_tokens_are_masked_in_any_file_and_the_code_still_parses() {
    let (stripe, github) = (token("sk_live_", 24), token("ghp_", 36));
    let (plain, joined) = (private_key("\n"), private_key("\\n\"\n . \""));
    let sketch = format!(
        r#"--- Lab_One/Client.php
/** See https://example.com/{github}/status */
class Client {{
    const KEY = '{stripe}';
    const PEM = "{joined}";
    function __construct($key = 'mysql://root:hush@db/shop') {{}}
}}
--- Lab_One/etc/di.xml
<type name="Lab\One\Client"><arguments>
<argument name="key" xsi:type="string">{stripe}</argument></arguments></type>
--- Lab_One/view/frontend/web/js/pay.js
define([], function () {{ return `{plain}`; }});
--- docs/keys.md
# Token {github}
{plain}
--- deploy/live.php
<?php return ['crypt' => ['key' => 'hush'], 'db' => ['password' => "hush"]];
--- composer.json
{{"config": {{"http-basic": {{"repo.example.com": {{"username": "hush", "password": "hu\"hush"}}}},
"github-oauth": {{"github.com": "hush"}}, "sort-packages": true, "vendor-dir": "vendor"}},
"repositories": [{{"url": "https:\/\/me@example.com:hush@example.com",
"options": {{"http": {{"header": ["TOKEN: hush"]}}}}, "type": "composer"}}]}}"#
    );
    let shop = Shop::new();
    draw(&shop, &sketch);
    let server = shop.serve();
    let files = ["Client.php", "etc/di.xml", "view/frontend/web/js/pay.js"]
        .map(|path| format!("app/code/Lab/One/{path}"));
    let files =
        [&files[..], &["docs/keys.md", "deploy/live.php", "composer.json"].map(String::from)]
            .concat();
    files.iter().for_each(|path| assert!(!masked_lines(&server, path).is_empty(), "{path}"));
    let manifest = server.text("read", json!({"path": "composer.json"}));
    assert_holds(&manifest, &["repo.example.com", r#""vendor-dir": "vendor""#, r#""composer""#]);
    assert_no_secret(&server, files);
    assert_holds(&server.text("stats", json!({})), &["all parsed"]);
    let arguments =
        server.column("find_di_wiring", json!({"className": r"Lab\One\Client"}), "value");
    assert_eq!(arguments, ["*".repeat(32)]);
}

#[test]
fn code_that_only_handles_secrets_stays_as_it_is() {
    let key = "PRIVATE KEY";
    let sketch = format!(
        r#"--- Lab_One/Keys.php
class Keys {{
    const PASSWORD = 'customer/password/reset_link_expiration_period';
    function wrap($key, $user, $password) {{
        $bare = str_replace(['-----BEGIN {key}-----', "\n", '-----END {key}-----'], '', $key);
        $pem = "-----BEGIN {key}-----\n" . chunk_split(base64_encode($key), 64) . "-----END {key}-----";
        $isLive = str_starts_with($key, 'sk_live_') || preg_match('/^ghp_[A-Za-z0-9]+$/', $key);
        return ["https://$user:$password@host", sprintf('amqp://%s:%s@%s'), 'http://host:80/a@b'];
    }}
}}"#
    );
    let shop = Shop::new();
    draw(&shop, &sketch);
    assert_eq!(masked_lines(&shop.serve(), "app/code/Lab/One/Keys.php"), [""; 0]);
}

#[test]
fn the_default_of_a_hidden_field_is_masked_whichever_module_gives_it() {
    let sketch = r#"--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab"><group id="erp"><field id="phrase" type="obscure"/>
<field id="code" type="text"><backend_model>Lab\One\Sealed</backend_model></field></group></section></system>
--- Lab_One/Sealed.php
class Sealed extends \Magento\Config\Model\Config\Backend\Encrypted {}
--- Lab_Two/etc/config.xml
<default><lab><erp>
<phrase>hush &amp; é</phrase>
<!-- <phrase>old hush</phrase> -->
<code><![CDATA[hush]]></code>
<pin backend_model="Magento\Config\Model\Config\Backend\Encrypted">hush</pin>
<api_key>hush1</api_key>
<password_template>lab_erp_password_template</password_template>
</erp></lab></default>
<stores><north><lab><erp><phrase>hush</phrase></erp></lab></north></stores>
--- Lab_Three/etc/config.xml
<default><lab><unclosed><erp><phrase>hush</phrase></erp></lab></default>"#;
    let shop = Shop::new();
    draw(&shop, sketch);
    let server = shop.serve();
    let path = "app/code/Lab/Two/etc/config.xml";
    assert_eq!(masked_lines(&server, path).len(), 6);
    let trace = |path: &str| server.text("trace_config", json!({"configPath": path}));
    assert_holds(&trace("lab/erp/phrase"), &["default ****** (masked)"]);
    assert_holds(&trace("lab/erp/password_template"), &["lab_erp_password_template"]);
    assert_no_secret(&server, [path.to_owned()]);
}

#[test]
fn a_snapshot_does_not_depend_on_a_secret_yet_tells_of_other_edits() {
    let (shop, path) = (Shop::new(), "app/code/Teahouse/Loyalty/Key.php");
    shop.write(path, format!("<?php const KEY = '{}';", token("sk_live_", 24))).index();
    let before = manifest(&shop.snapshot);
    shop.edit(path, "hush1234", "mute5678").index();
    assert_eq!(manifest(&shop.snapshot), before);
    let root = shop.root.to_str().unwrap().to_owned();
    let server = shop.serve_with(&["--root", &root]);
    assert_eq!(server.json("stats", json!({}))["changed_files"], 0);
    server.shop.edit(path, "KEY", "PIN");
    assert_eq!(server.json("stats", json!({}))["changed_files"], 1);
}

#[test]
fn config_php_keeps_no_comment_and_no_string_outside_its_array() {
    let (shop, path) = (Shop::new(), "app/etc/config.php");
    shop.edit(
        path,
        "return [",
        "/* was: hush\n * é hush */ $old = ['key' => 'hush'];\nreturn [ # hush",
    )
    .edit(path, "'Kettle_Catalog' => 1,", "'Kettle_Catalog' => 1,\n// 'Lab_Old' => 1,");
    let server = shop.serve();
    assert_eq!(masked_lines(&server, path).len(), 3);
    assert_holds(&server.text("read", json!({"path": path})), &["// 'Lab_Old' => 1,"]);
    assert_no_secret(&server, [path.to_owned()]);
}

#[cfg(unix)]
#[test]
fn a_secret_file_stays_out_under_every_name() {
    let shop = Shop::new();
    let link = |target: &str, path: &str| {
        std::os::unix::fs::symlink(target, shop.root.join(path)).unwrap();
    };
    let files = [
        "app/etc/env/production.php",
        "app/etc/staging/config.php",
        "deploy/live.php",
        "packages/shipping/Keys.php",
        "packages/shipping/local.php",
    ];
    fs::create_dir(shop.root.join("packages")).unwrap();
    let package = "vendor/kettle/module-shipping";
    fs::rename(shop.root.join(package), shop.root.join("packages/shipping")).unwrap();
    for path in files {
        shop.write(path, "<?php return ['name' => 'hush'];");
    }
    link("../../packages/shipping", package);
    link("../../deploy/live.php", "app/etc/env.php");
    shop.write(".magesnapignore", "/packages/shipping/Keys.php")
        .write("packages/.gitignore", "/shipping/local.php");
    let server = shop.serve();
    assert_no_secret(&server, []);
    assert_holds(&server.text("find_class", json!({"className": "FlatRate"})), &[package]);
}
