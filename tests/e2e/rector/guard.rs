//! What is written, what follows it, and what is held back.

use serde_json::json;

use super::{Agent, DI, HEADER, MODULE, read, real_rector, shop};
use crate::support::assert_holds;

const PLAIN: &str = r"
--- Lab_Kit/Model/Plain.php
class Plain
{
    public function name(): string
    {
        return 'Lab\Kit\Model\Header';
    }
}
";

#[test]
#[ignore = "needs PHP"]
fn a_renamed_parameter_takes_its_arguments_along() {
    let shop = shop("");
    let (header, di) = (read(&shop, HEADER), read(&shop, DI));
    let shown = shop.run(&["rector", HEADER]);
    assert_eq!(shown.code, Some(2), "{shown:#?}");
    assert_holds(&shown.out, &["+", "private string $value", DI, r#"<argument name="value""#]);
    assert_holds(&shown.err, &["ConstructorPromotionRector", "2 files would change, 0 held back"]);
    assert_eq!((read(&shop, HEADER), read(&shop, DI)), (header, di.clone()));

    assert_eq!(shop.run(&["rector", HEADER, "--write"]).succeeds().out, shown.out);
    assert_eq!(read(&shop, DI), di.replace(r#""option""#, r#""value""#));
    assert_eq!(shop.run(&["rector", HEADER]).succeeds().out, "");
}

#[test]
#[ignore = "needs PHP"]
fn the_php_that_gives_it_by_name_follows_too() {
    let shop = shop(
        "--- Lab_Kit/Model/Maker.php
class Maker
{
    public function both(HeaderFactory $factory): array
    {
        return [$factory->create(['option' => 'DENY']), new Header(option: 'DENY')];
    }
}",
    );
    let maker = format!("{MODULE}/Model/Maker.php");
    let before = read(&shop, &maker);
    shop.run(&["rector", HEADER, "--write"]).succeeds();
    assert_eq!(read(&shop, &maker), before.replace("option", "value"));
}

#[test]
#[ignore = "needs PHP"]
fn a_key_that_cannot_follow_holds_the_file_back() {
    let shop = shop(
        "--- Lab_Kit/Model/Maker.php
class Maker
{
    public function one(HeaderFactory $factory): Header
    {
        $arguments = ['option' => 'DENY'];
        return $factory->create($arguments);
    }
}",
    );
    let outcome = shop.run(&["rector", HEADER, "--write"]);
    assert_holds(&outcome.err, &["Maker.php:7 may give it by its old name", "1 held back"]);
    assert!(read(&shop, HEADER).contains("$option"));
}

#[test]
#[ignore = "needs PHP"]
fn line_ends_stay() {
    let shop = shop("");
    for path in [HEADER, DI] {
        shop.write(path, read(&shop, path).replace('\n', "\r\n"));
    }
    shop.run(&["rector", MODULE, "--write"]).succeeds();
    for text in [read(&shop, HEADER), read(&shop, DI)] {
        assert!(!text.contains("option") && !text.replace("\r\n", "").contains('\n'), "{text:?}");
    }
}

#[test]
#[ignore = "needs PHP"]
fn only_the_files_that_would_break_wiring_are_held_back() {
    let shop = shop(&format!(
        r#"{PLAIN}
--- Lab_Kit/Plugin/Mute.php
final class Mute
{{
    public function aroundGet($subject, callable $proceed)
    {{
    }}
}}
--- Lab_Kit/Model/Idle.php
final class Idle
{{
    public function __construct(public int $size = 1, private int $spare = 0)
    {{
    }}
}}
--- Lab_Kit/etc/frontend/di.xml
<type name="Lab\Kit\Model\Header"><plugin name="mute" type="Lab\Kit\Plugin\Mute"/></type>
<type name="Lab\Kit\Model\Idle">
    <arguments><argument name="spare" xsi:type="number">2</argument></arguments>
</type>
--- Lab_Kit/Cron/Rest.php
final class Rest
{{
    public function execute()
    {{
    }}
}}
--- Lab_Kit/etc/crontab.xml
<group id="default">
    <job name="rest" instance="Lab\Kit\Cron\Rest" method="execute"><schedule>0 0 * * *</schedule></job>
</group>
"#
    ));
    let held = ["Cron/Rest", "Model/Idle", "Plugin/Mute"].map(|it| format!("{MODULE}/{it}.php"));
    let before = held.each_ref().map(|path| read(&shop, path));
    let mut agent = Agent::new(&shop, &[]);
    let shown = agent.look(MODULE);
    let answer = agent.process(json!({ "path": MODULE, "dryRun": false }));
    assert_eq!(shown["output"], answer["output"]);
    assert_eq!(answer["exit_code"], 2, "{answer:#}");
    let plain = format!("{MODULE}/Model/Plain.php");
    assert_eq!(answer["output"]["changed_files"], json!([HEADER, plain, DI]));
    assert_holds(
        &answer["output"]["held_back"].to_string(),
        &[&held[0], "execute", &held[1], "drops `$spare`", &held[2], "would lose `around mute"],
    );
    assert_eq!(held.each_ref().map(|path| read(&shop, path)), before);
    assert_holds(&read(&shop, &plain), &["Header::class"]);
}

#[test]
#[ignore = "needs PHP"]
fn the_parameters_that_magento_fills_stay_as_they_are() {
    let class = |name: &str, method: &str| {
        format!("--- Lab_Kit/Model/{name}.php\nfinal class {name}\n{{\n{method}\n}}\n")
    };
    let hook = "    public function afterGet($subject, $result) { return $result; }";
    let service = "    /**\n     * @return string\n     */\n    \
                   public function find(Header $wanted) { return ''; }";
    let classes = [("Plugin", hook), ("NoPlugin", hook), ("Api", service)];
    let shop = shop(&format!(
        r#"{}--- Lab_Kit/etc/frontend/di.xml
<type name="Lab\Kit\Model\Header"><plugin name="same" type="Lab\Kit\Model\Plugin"/></type>
--- Lab_Kit/etc/webapi.xml
<?xml version="1.0"?>
<routes><route url="/V1/headers" method="POST">
    <service class="Lab\Kit\Model\Api" method="find"/><resources><resource ref="self"/></resources>
</route></routes>"#,
        classes.map(|(name, method)| class(name, method)).concat()
    ));
    let with = |rule: &str, name: &str| {
        shop.edit("rector.php", "// More", &format!("$config->rules([Rector\\{rule}::class]);"));
        let outcome = shop.run(&["rector", &format!("{MODULE}/Model/{name}.php")]);
        shop.edit("rector.php", &format!("$config->rules([Rector\\{rule}::class]);"), "// More");
        outcome.err
    };
    if real_rector().is_none() {
        let removal = r"Own\RemoveFirstParameterRector";
        assert_holds(&with(removal, "Plugin"), &["moves `$result`", "1 held back"]);
        assert_holds(&with(removal, "NoPlugin"), &["1 file would change, 0 held back"]);
    }
    let renaming = r"Naming\Rector\ClassMethod\RenameParamToMatchTypeRector";
    assert_holds(&with(renaming, "Api"), &["takes `$wanted`", "POST /V1/headers"]);
}

#[test]
#[ignore = "needs PHP"]
fn a_dependency_is_not_edited() {
    let shop = shop("");
    let foreign = "vendor/kettle/module-shipping/etc/frontend/di.xml";
    shop.write(foreign, read(&shop, DI));
    let outcome = shop.run(&["rector", HEADER, "--write"]);
    assert_holds(&outcome.err, &["held back", "renames `$option` to `$value`", foreign]);
    assert_eq!((outcome.code, &*outcome.out), (Some(2), ""));

    let copy = "vendor/kettle/module-shipping/Model/Header.php";
    shop.write(copy, read(&shop, HEADER).replace(r"Lab\Kit", r"Kettle\Shipping"));
    assert_holds(&shop.run(&["rector", copy, "--write"]).err, &["not the shop's own code"]);
    assert!(read(&shop, copy).contains("$option"));
}

#[test]
#[ignore = "needs PHP"]
fn a_file_that_does_not_parse_costs_no_other() {
    let shop = shop("--- Lab_Kit/Model/Broken.php\nclass Broken {");
    let outcome = shop.run(&["rector", MODULE, "--write"]);
    outcome.fails_naming("app/code/Lab/Kit/Model/Broken.php");
    assert!(!read(&shop, DI).contains("option"));
}

#[test]
#[ignore = "needs PHP"]
fn generated_classes_have_stand_ins_outside_the_shop() {
    let shop = shop(
        r#"
--- vendor/magento/framework/Api/ExtensionAttributesInterface.php
<?php namespace Magento\Framework\Api; interface ExtensionAttributesInterface {}
--- vendor/magento/framework/Api/AbstractSimpleObject.php
<?php namespace Magento\Framework\Api; class AbstractSimpleObject {}
--- Lab_Kit/Api/BoxInterface.php
interface BoxInterface {}
--- Lab_Kit/etc/extension_attributes.xml
<extension_attributes for="Lab\Kit\Api\BoxInterface">
    <attribute code="top_header" type="Lab\Kit\Model\Header"/>
    <attribute code="tags" type="string[]"/>
    <attribute code="odd" type="*/ exit; /*"/>
</extension_attributes>
--- Lab_Kit/Model/Names.php
class Names
{
    public function all(): array
    {
        return [
            'Lab\Kit\Model\HeaderFactory',
            'Lab\Kit\Model\Header\Proxy',
            'Lab\Kit\Api\BoxInterfaceFactory',
            'Lab\Kit\Api\BoxExtensionInterface',
            'Lab\Kit\Api\BoxExtension',
            'Lab\Kit\Api\BoxExtensionFactory',
            'Lab\Kit\Model\MissingFactory',
        ];
    }
}
"#,
    );
    let names = format!("{MODULE}/Model/Names.php");
    shop.run(&["rector", &names, "--write"]).succeeds();
    let text = read(&shop, &names);
    assert!(text.matches("::class").count() == 6 && text.contains("MissingFactory'"), "{text}");
    assert!(!shop.root.join("generated").exists());
}

#[test]
fn a_path_outside_the_shop_is_refused_before_php_starts() {
    let shop = shop("");
    let outside = shop.beside("Outside.php");
    std::fs::write(&outside, "<?php\n").unwrap();
    std::os::unix::fs::symlink(&outside, shop.root.join("app/code/Link.php")).unwrap();
    let mut agent = Agent::new(&shop, &["--rector-php", "false"]);
    for path in [outside.to_str().unwrap(), "../Outside.php", "app/code/Link.php"] {
        assert_holds(&agent.error(path), &["Outside.php is outside the shop"]);
    }
    assert_holds(&agent.error("app/code/*"), &["No such file"]);
    assert_holds(&agent.error(HEADER), &["`false` ended without an answer"]);
    shop.remove("rector.php");
    assert_holds(&agent.error(HEADER), &["there is no rector.php"]);
    shop.remove("vendor/rector/rector");
    assert_holds(&agent.error(HEADER), &["there is no Rector"]);
}

#[test]
fn no_settings_file_starts_rector_and_the_server_lacks_it() {
    let shop = shop("");
    for key in ["rector = true", "rector-php = 'php'", "rector-config = 'other.php'"] {
        shop.write("magesnap.toml", key).run(&["index"]).fails_naming("cannot be set here");
    }
    shop.remove("magesnap.toml");
    let tools = shop.serve().client.lock().unwrap().request("tools/list", json!({})).unwrap();
    assert!(tools.to_string().contains("magento_search") && !tools.to_string().contains("rector_"));
}

#[test]
#[ignore = "needs PHP"]
fn a_look_through_the_tool_holds_back_what_a_write_does() {
    let shop = shop(&format!(
        r#"{PLAIN}
--- Lab_Kit/Plugin/Mute.php
final class Mute
{{
    public function aroundName($subject, callable $proceed)
    {{
    }}
}}
--- Lab_Kit/etc/frontend/di.xml
<type name="Lab\Kit\Model\Plain"><plugin name="mute" type="Lab\Kit\Plugin\Mute"/></type>"#
    ));
    let mut agent = Agent::new(&shop, &[]);
    for (file, held_back) in [("Plugin/Mute.php", 1), ("Model/Plain.php", 0)] {
        let path = format!("{MODULE}/{file}");
        let looked = agent.look(&path)["output"].take();
        assert_eq!(looked["held_back"].as_array().unwrap().len(), held_back, "{looked:#}");
        assert_eq!(agent.process(json!({ "path": path, "dryRun": false }))["output"], looked);
    }
}
