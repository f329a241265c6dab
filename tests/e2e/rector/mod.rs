//! Rector under real PHP. `tests/rector` stands in for it, unless `MAGESNAP_TEST_RECTOR` names the
//! folder `vendor/rector/rector` of a project that has the real one.

#![cfg(unix)]

mod editor;
mod guard;
mod worker;

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use magesnap_tests::Client;
use serde_json::{Value, json};

use crate::support::Shop;
use crate::support::running::eventually;
use crate::support::sketch::draw;

const MODULE: &str = "app/code/Lab/Kit";
const HEADER: &str = "app/code/Lab/Kit/Model/Header.php";
const DI: &str = "app/code/Lab/Kit/etc/di.xml";

/// Promotion renames the parameter of `Header`, which a type and a virtual type give an argument.
const KIT: &str = r#"
--- rector.php
<?php
return static function (Rector\Config\RectorConfig $config): void {
    $config->phpVersion(80100);
    $config->bootstrapFiles([__DIR__ . '/autoload.php']);
    $config->rules([
        Rector\Php80\Rector\Class_\ClassPropertyAssignToConstructorPromotionRector::class,
        Rector\DeadCode\Rector\ClassMethod\RemoveEmptyClassMethodRector::class,
        Rector\DeadCode\Rector\ClassMethod\RemoveUnusedPromotedPropertyRector::class,
        Rector\Php55\Rector\String_\StringClassNameToClassConstantRector::class,
    ]);
    // More
};
--- autoload.php
<?php
spl_autoload_register(static function (string $class): void {
    $path = str_replace(['Magento\Framework', '\\'], ['../../vendor/magento/framework', '/'], $class);
    if (is_file(__DIR__ . "/app/code/$path.php")) {
        require __DIR__ . "/app/code/$path.php";
    }
}, true, true);
--- Lab_Kit/Model/Header.php
class Header
{
    private string $value;

    public function __construct(string $option = 'SAMEORIGIN')
    {
        $this->value = $option;
    }

    public function get(): string
    {
        return $this->value;
    }
}
--- Lab_Kit/etc/di.xml
<type name="Lab\Kit\Model\Header">
    <arguments><argument name="option" xsi:type="string">DENY</argument></arguments>
</type>
<virtualType name="LooseHeader" type="Lab\Kit\Model\Header">
    <arguments><argument name="option" xsi:type="string">ALLOW</argument></arguments>
</virtualType>
"#;

fn real_rector() -> Option<PathBuf> {
    env::var_os("MAGESNAP_TEST_RECTOR").map(PathBuf::from)
}

fn shop(sketch: &str) -> Shop {
    let shop = Shop::new();
    draw(draw(&shop, KIT), sketch);
    let stand_in = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("rector");
    fs::create_dir_all(shop.root.join("vendor/rector")).unwrap();
    let link = shop.root.join("vendor/rector/rector");
    std::os::unix::fs::symlink(real_rector().unwrap_or_else(stand_in), link).unwrap();
    shop
}

fn read(shop: &Shop, path: &str) -> String {
    fs::read_to_string(shop.root.join(path)).unwrap()
}

/// `magesnap mcp`, once it has a snapshot.
struct Agent(Client);

impl Agent {
    fn new(shop: &Shop, flags: &[&str]) -> Self {
        Self::start(shop.command("magesnap").arg("mcp").args(flags))
    }

    fn start(command: &mut Command) -> Self {
        let mut client = Client::connect(command.arg("--no-vectors")).unwrap();
        eventually(|| !client.call("magento_stats", json!({})).unwrap().is_error);
        Self(client)
    }

    /// The answer, with its `output` parsed.
    #[track_caller]
    fn process(&mut self, arguments: Value) -> Value {
        let reply = self.0.call("rector_process", arguments).unwrap();
        assert!(!reply.is_error, "{}", reply.text);
        let mut answer: Value = serde_json::from_str(&reply.text).unwrap();
        answer["output"] = serde_json::from_str(answer["output"].as_str().unwrap()).unwrap();
        answer
    }

    #[track_caller]
    fn look(&mut self, path: &str) -> Value {
        self.process(json!({ "path": path }))
    }

    #[track_caller]
    fn error(&mut self, path: &str) -> String {
        let reply = self.0.call("rector_process", json!({ "path": path })).unwrap();
        assert!(reply.is_error, "{}", reply.text);
        reply.text
    }
}
