//! Wiring that hangs on what PHP makes of a class: a plugin's body, and a constant's expression.

use serde_json::json;

use crate::support::assert_holds;
use crate::support::sketch::serve;

#[test]
fn only_code_counts_as_a_use_of_proceed() {
    let cases = [
        ("($pot, $proceed) { /* return $proceed(); */ }", true),
        ("($pot, $proceed) { return '$proceed' . $proceeds; }", true),
        ("($pot) { // no func_get_args()\n}", true),
        ("(...$all) {}", true),
        ("($pot, $proceed) { return $proceed(); }", false),
        ("($pot, $next) { return function () use ($next) { return $next(); }; }", false),
        ("($pot, $proceed) { return $this->run(compact('proceed')); }", false),
        ("($pot) { return func_get_args()[1](); }", false),
        ("(...$all) { return $all[1](); }", false),
    ];
    let each = |write: &dyn Fn(usize, &str) -> String| -> String {
        cases.iter().enumerate().map(|(number, (source, _))| write(number, source)).collect()
    };
    let server = serve(&format!(
        r#"--- Lab_One/Pot.php
class Pot {{ {} }}
--- Lab_One/Cosy.php
class Cosy {{ {} }}
--- Lab_One/etc/di.xml
<type name="Lab\One\Pot"><plugin name="cosy" type="Lab\One\Cosy"/></type>"#,
        each(&|number, _| format!("function brew{number}() {{}}\n")),
        each(&|number, source| format!("function aroundBrew{number}{source}\n")),
    ));
    for (number, (source, never_proceeds)) in cases.into_iter().enumerate() {
        let question =
            json!({ "targetClass": r"Lab\One\Pot", "targetMethod": format!("brew{number}") });
        let answer = server.column("find_plugin", question, "never_proceeds");
        assert_eq!(answer, [never_proceeds.to_string()], "{source}");
    }
}

#[test]
fn plugins_inside_an_around_that_never_proceeds_do_not_run() {
    let server = serve(
        r#"--- Lab_One/Pot.php
class Pot { function brew() {} }
--- Lab_One/Spy.php
class Spy { function beforeBrew() {} function afterBrew() {} }
--- Lab_One/Lid.php
class Lid { function aroundBrew($pot, $proceed) {} function afterBrew() {} }
--- Lab_One/etc/di.xml
<type name="Lab\One\Pot"><plugin name="outer" type="Lab\One\Spy" sortOrder="1"/>
<plugin name="lid" type="Lab\One\Lid" sortOrder="2"/>
<plugin name="inner" type="Lab\One\Spy" sortOrder="3"/></type>"#,
    );
    let running = super::di::chain(&server, r"Lab\One\Pot", "brew", "global");
    assert_eq!(running, ["before outer", "around lid", "after outer", "after lid"]);
    assert_holds(
        &server.text("find_plugin", json!({ "targetClass": r"Lab\One\Pot::brew" })),
        &["runs 4 plugin methods", "never reached", "Not in effect", "inner", "inside lid"],
    );
}

#[test]
fn a_constant_argument_has_the_value_that_php_computes() {
    let cases = [
        ("self::NONE ?: 'spare'", json!("spare")),
        ("self::SIZE ?: 'spare'", json!("6")),
        ("self::SIZE > 4 ? 'big' : 'small'", json!("big")),
        ("PHP_EOL === 'x' ? 'odd' : 'usual'", json!("usual")),
        ("null ?? self::SIZE", json!("6")),
        ("!self::NONE", json!(true)),
        ("self::SIZE && self::NONE", json!(false)),
        ("self::SIZE || DEFINED_ELSEWHERE", json!(true)),
        ("15 & ~self::SIZE", json!("9")),
        ("-self::SIZE", json!("-6")),
        ("self::SIZE / 4", json!("1.5")),
        ("['on' => !self::SIZE]", json!({ "on": false })),
        ("DEFINED_ELSEWHERE ?: 'spare'", json!(null)),
        ("self::SIZE / 0", json!(null)),
    ];
    let (mut constants, mut parameters, mut arguments) = <(String, String, String)>::default();
    for (number, (source, _)) in cases.iter().enumerate() {
        constants += &format!("const C{number} = {source};\n");
        parameters += &format!("$c{number}, ");
        arguments += &format!(
            r#"<argument name="c{number}" xsi:type="const">Lab\One\Pot::C{number}</argument>"#
        );
    }
    let server = serve(&format!(
        r#"--- Lab_One/Pot.php
class Pot {{ const NONE = ''; const SIZE = 6; {constants} function __construct({parameters}) {{}} }}
--- Lab_One/etc/di.xml
<type name="Lab\One\Pot"><arguments>{arguments}</arguments></type>"#
    ));
    let answer = server.json("find_di_wiring", json!({ "className": r"Lab\One\Pot" }));
    for (number, (source, value)) in cases.into_iter().enumerate() {
        let argument = &answer["results"][number];
        assert_eq!(argument["name"], format!("c{number}"));
        assert_eq!(argument["value"], value, "{source}");
    }
}

#[test]
fn a_class_is_the_one_of_the_branch_that_runs() {
    let server = serve(
        r#"--- Lab_One/Pot.php
class Pot { function brew() {} }
--- Lab_One/Absent.php
if (class_exists(Gone::class)) { class Absent extends Gone {} } else { class Absent extends Pot {} }
--- Lab_One/Present.php
if (!class_exists(Pot::class)) {
    class Present extends Gone { function aroundBrew($pot, $proceed) {} }
} else {
    class Present extends Pot { function aroundBrew($pot, $proceed) { return $proceed(); } }
}
--- Lab_One/etc/di.xml
<type name="Lab\One\Absent"><plugin name="lid" type="Lab\One\Present"/></type>"#,
    );
    let below =
        server.column("find_implementors", json!({ "interfaceName": r"Lab\One\Pot" }), "class");
    assert_eq!(below, [r"Lab\One\Absent", r"Lab\One\Present"]);
    let question = json!({ "targetClass": r"Lab\One\Absent", "targetMethod": "brew" });
    assert_eq!(server.column("find_plugin", question, "never_proceeds"), ["false"]);
    assert!(!server.shop.run(&["check"]).out.contains("Gone"));
}

#[test]
fn an_alias_stands_for_its_class() {
    let server = serve(
        r#"--- Lab_One/Pot.php
class Pot { function brew() {} }
class_alias(Pot::class, 'Lab\One\Can');
--- Lab_One/Jug.php
class_alias(Can::class, Jug::class);
if (false) { class Jug {} }
--- Lab_One/Loop.php
class_alias(Loop::class, Loop::class);
--- Lab_One/Urn.php
class Urn extends Jug {}
--- Lab_One/Spy.php
class Spy { function afterBrew() {} }
--- Lab_One/etc/di.xml
<virtualType name="Kettle" type="Lab\One\Can"/>
<type name="Lab\One\Pot"><plugin name="spy" type="Lab\One\Spy"/></type>"#,
    );
    assert_eq!(super::di::chain(&server, r"Lab\One\Urn", "brew", "global"), ["after spy"]);
    assert_holds(&server.text("find_class", json!({ "className": r"Lab\One\Can" })), &["Pot.php"]);
    let report = server.shop.run(&["check"]).out;
    assert!(!report.contains(r"One\Can") && !report.contains("Jug"), "{report}");
}

#[test]
fn a_class_among_the_tests_of_a_module_can_be_wired() {
    let server = serve(
        r#"--- Lab_One/Pot.php
class Pot { function brew() {} }
--- Lab_One/TestFramework/Bypass.php
class Bypass { function aroundBrew($pot, $proceed) { $proceed(); } }
--- Lab_One/etc/di.xml
<type name="Lab\One\Pot"><plugin name="bypass" type="Lab\One\TestFramework\Bypass"/></type>"#,
    );
    assert_eq!(super::di::chain(&server, r"Lab\One\Pot", "brew", "global"), ["around bypass"]);
    let report = server.shop.run(&["check"]).out;
    assert!(!report.contains("Bypass"), "{report}");
}
