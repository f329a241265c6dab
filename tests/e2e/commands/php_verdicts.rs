//! The rules of PHP refuse exactly the generated declarations that PHP itself refuses.

use std::collections::BTreeMap;
use std::process::Command;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use regex::{Captures, Regex};
use serde_json::Value;

use crate::support::{Outcome, Shop};

/// `«a¦b»` is one of its choices, and `%NAME` is one of these.
const PARTS: [(&str, &str); 9] = [
    ("%WORDS", "«¦¦¦¦¦¦public¦protected¦private¦static¦final»"),
    (
        "%SIGNATURE",
        "«¦¦¦¦¦¦¦¦&»m(«¦%PARAMETER¦%PARAMETER¦%PARAMETER¦%PARAMETER, $b«¦ = 1»»)%RETURNS",
    ),
    ("%PARAMETER", "«¦%TYPE» «¦¦¦¦¦¦¦¦&»«$a¦$a¦$a¦$a = null¦$a = []¦...$a»"),
    ("%RETURNS", "«¦¦: %TYPE¦: %TYPE¦: «void¦never¦static¦?static»»"),
    ("%BODY", r"{ throw new \Error(); }"),
    (
        "%PROPERTY",
        "«public¦protected¦protected¦private» «¦¦¦¦static¦readonly» «¦%TYPE» $p«¦¦¦ = null¦ = 1»;",
    ),
    ("%CONSTANT", "«¦¦¦final» «¦public¦protected¦private» const C = 1;"),
    (
        "%BUILTIN",
        r"«extends \«ArrayObject¦Exception¦DateTime¦Closure¦FilterIterator¦Countable»¦implements \«Countable¦Stringable¦JsonSerializable¦IteratorAggregate¦Traversable¦Throwable»»",
    ),
    (
        "%TYPE",
        r"«int¦?int¦int|string¦float¦bool¦false¦array¦?array¦iterable¦mixed¦object¦callable¦self¦\Closure¦\Countable¦\Traversable¦\ArrayObject¦?\ArrayObject¦\Countable&\Traversable¦\Stringable¦\Exception»",
    ),
];

/// Each declares `C`, and perhaps types above it, one a line.
const SHAPES: [&str; 14] = [
    "class A { %WORDS function %SIGNATURE %BODY }\nclass C extends A { %WORDS function %SIGNATURE %BODY }",
    "class A { function m(%TYPE $a) %BODY }\nclass C extends A { function m(%TYPE $a) %BODY }",
    "class A { function m(): «%TYPE¦static¦void» %BODY }\nclass C extends A { function m()%RETURNS %BODY }",
    "interface A { function %SIGNATURE; }\nclass B { «¦%WORDS function %SIGNATURE %BODY» }\n\
     «¦abstract» class C extends B implements A { «¦function %SIGNATURE %BODY» }",
    "«interface A { function __construct(«¦int $a»); }¦interface A {}»\n\
     «¦abstract» class B implements A { «%WORDS function __construct(«¦$a = 1») {}¦abstract function __construct($a = 1);» }\n\
     class C extends B { %WORDS function __construct(«¦$a = 1¦$a¦array $a = []») {} }",
    "trait A { «%WORDS function m()%RETURNS %BODY¦abstract «¦protected» function m(«¦self $a»);» }\n\
     class B { «¦%WORDS function m(«¦$a = 1») %BODY» }\n\
     class C extends B { use A«;¦;¦ { «m¦m¦A::m¦x» as «protected¦n¦private n»; }» «¦%WORDS function m(«¦C $a») %BODY» }",
    "trait A { function m() {} «¦%PROPERTY» }\ntrait B { «use A;¦function m() {}¦abstract function m(«¦$a»);» }\n\
     class C { use A, B«;¦ { A::m insteadof B; }» «¦¦function m() {}» «¦protected «¦int» $p«¦ = 1»;» }",
    "class A { %PROPERTY }\nclass C extends A { «%PROPERTY¦function __construct(protected «¦int¦?int» $p) {}» }",
    "«class¦interface» A { %CONSTANT }\nclass C «extends¦implements» A { %CONSTANT }",
    "«class¦final class¦readonly class¦abstract class¦interface¦trait¦enum» A {}\n\
     «class¦readonly class¦interface» C «extends A {¦extends A {¦{ use A;¦extends Gone {» }",
    r"«¦abstract» class C %BUILTIN { «¦¦#[\ReturnTypeWillChange]¦#[ReturnTypeWillChange]» function «count¦getIterator¦jsonSerialize¦__toString¦getMessage¦accept¦format»(«¦¦¦$a»)«¦¦: int¦: mixed¦: string¦: \Iterator¦: bool» %BODY }",
    "«class¦abstract class¦interface¦trait¦enum» C { «¦¦abstract» %WORDS function «m¦m¦__get¦__construct¦__toString¦__clone»(«¦$a¦private $a»)«¦¦: void¦: string»«;¦ %BODY¦ %BODY» «¦¦function M() {}¦%PROPERTY¦%CONSTANT» }",
    "class C { function m(«¦$a¦$a, $a¦$a = 1, $b¦%TYPE $a = «null¦1¦'a'¦[]¦true¦time()¦new C»«¦, $b»»)«¦: void¦: ?int¦: never¦: iterable¦: ?mixed¦: int|int» { «return;¦return 1;¦yield 1;¦break;¦while (1) { «continue¦break 2¦switch (1) { default: continue«¦ 2»; }»; }¦$a = 1 ? 2 : «3¦3 ? 4 : 5¦(3 ? 4 : 5)»;¦«$this¦$b¦time()» = 1;¦isset(«$a¦time()»);¦parent::m();¦$f = function () { return 1; };¦max(«a: 1¦1¦...[1]», 2);» } }",
    r"«¦¦declare(strict_types=1); ¦use Countable; ¦use Lab\C; ¦use Lab\X; use Lab\Y«¦ as x»; »class C { «¦const D = «1¦$a¦time()¦new \stdClass¦[1 => PHP_EOL]»;¦public $p«¦, $p»;¦public «¦private» $p;» }",
];
const CASES_PER_SHAPE: usize = 150;

/// Loads each case's `C` in a process of its own, with an error handler as strict as Magento's.
const LOADER: &str = r#"
    spl_autoload_register(function ($class) {
        $file = 'app/code/' . strtr($class, '\\', '/') . '.php';
        is_file($file) && require $file;
    });
    set_error_handler(fn ($level, $message) => throw new Exception($message));
    foreach (glob('app/code/Lab/Cases/Case*') as $folder) {
        if (pcntl_fork() === 0) {
            class_exists('Lab\Cases\\' . basename($folder) . '\C');
            exit(basename($folder) . "\n");
        }
        pcntl_wait($status);
    }
"#;

fn generate(shape: &str, choice: &Regex, runner: &mut TestRunner) -> String {
    let mut text = shape.to_owned();
    for (name, part) in PARTS {
        text = text.replace(name, part);
    }
    while choice.is_match(&text) {
        let pick = |found: &Captures<'_>| {
            let choices = Vec::from_iter(found[1].split('¦').map(str::to_owned));
            prop::sample::select(choices).new_tree(runner).unwrap().current()
        };
        text = choice.replace_all(&text, pick).into_owned();
    }
    text
}

#[test]
#[ignore = "needs PHP"]
fn a_class_has_an_error_exactly_if_php_cannot_load_it() {
    let (shop, mut runner) = (Shop::new(), TestRunner::deterministic());
    let choice = Regex::new("«([^«»]*)»").unwrap();
    let declared = Regex::new(r"(?:class|interface|trait|enum) ([ABC])\b").unwrap();
    shop.add_module("Lab_Cases", &[]);
    let mut cases = BTreeMap::new();
    for (number, shape) in SHAPES.repeat(CASES_PER_SHAPE).into_iter().enumerate() {
        let (case, source) = (format!("Case{number}"), generate(shape, &choice, &mut runner));
        for line in source.lines() {
            let path =
                format!("app/code/Lab/Cases/{case}/{}.php", &declared.captures(line).unwrap()[1]);
            shop.write(&path, format!("<?php\nnamespace Lab\\Cases\\{case};\n{line}\n"));
        }
        cases.insert(case, source);
    }
    let mut php = Command::new("php");
    php.args(["-n", "-d", "display_errors=0", "-d", "error_reporting=-1", "-r", LOADER]);
    let loaded = Outcome::run(php.current_dir(&shop.root)).succeeds().out;
    let loaded = Vec::from_iter(loaded.lines());
    assert!((cases.len() / 5..cases.len() * 4 / 5).contains(&loaded.len()), "{}", loaded.len());

    let report: Value = serde_json::from_str(&shop.index().run(&["check", "--json"]).out).unwrap();
    let errors =
        report["results"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
    let refused: BTreeMap<_, _> = errors
        .filter_map(|it| Some((it["file"].as_str()?.split('/').nth(4)?, it["message"].as_str()?)))
        .collect();
    let disagreements = cases.iter().filter_map(|(case, source)| {
        let message = refused.get(case.as_str());
        let verdict = message.unwrap_or(&"only PHP refuses it");
        (loaded.contains(&case.as_str()) == message.is_some())
            .then(|| format!("{verdict}\n{source}\n"))
    });
    let disagreements = Vec::from_iter(disagreements);
    assert!(
        disagreements.is_empty(),
        "{} of {}:\n{}",
        disagreements.len(),
        cases.len(),
        disagreements.join("\n")
    );
}
