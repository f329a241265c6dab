//! Declarations, read from small sources.

use magesnap_format::records::php::{ArrayItem, Expression, Modifiers, Type};
use proptest::prelude::*;

use super::*;

fn types(source: &str) -> Vec<Type> {
    let mut facts = Facts::default();
    assert_eq!(scan(source, &mut facts), []);
    facts.symbols.types
}

fn string(text: &str) -> Expression {
    Expression::String(text.to_owned())
}

#[test]
fn names_follow_imports_and_namespaces() {
    let found = types(
        r"<?php
        namespace Acme\Shop {
            use Lib\{Api\Priced, Model\Base as Root,};
            use function Lib\Helper;
            use Countable, Lib\Model as Models;
            class Cart extends Root implements Priced, Countable, Helper { use Models\Cached; }
        }
        namespace Acme\Old { if (true) { interface Box extends namespace\Crate, Priced {} } }
        namespace { enum Size: int { case Small = 1; } }",
    );
    assert_eq!(found[0].parent.as_deref(), Some(r"Lib\Model\Base"));
    assert_eq!(found[0].interfaces, [r"Lib\Api\Priced", "Countable", r"Acme\Shop\Helper"]);
    assert_eq!(found[0].traits, [r"Lib\Model\Cached"]);
    assert_eq!(found[1].interfaces, [r"Acme\Old\Crate", r"Acme\Old\Priced"]);
    assert_eq!((&*found[2].name, &found[2].constants[0].value), ("Size", &Expression::Int(1)));
}

#[test]
fn hints_come_from_code_and_comments() {
    let found = types(
        r"<?php namespace Acme;
        /**
         * Holds items.
         *
         * @api
         * @method Item|null getGift(int $id)
         */
        final class Cart {
            /** @var Wrong */
            private $tax;
            /** @var array<string, Rule> */
            public private(set) array $rules;
            /** @param Line[] $lines */
            function __construct(protected ?Clock $clock, array $lines, $tax = null) {
                $this->tax = $tax ?: ObjectManager::getInstance()->get(Tax::class);
                $this->lines = $lines;
            }
            /** @return Item[] | false the items */
            protected static function items((A&B)|null ...$filters): array|FALSE {}
        }",
    );
    let cart = &found[0];
    let hint = |name| cart.property(name).and_then(|property| property.hint.as_deref());
    assert_eq!((&*cart.summary, cart.lines.start, cart.lines.end), ("Holds items.", 8, 20));
    assert!(cart.modifiers.has(Modifiers::API) && cart.modifiers.has(Modifiers::FINAL));
    assert_eq!(hint("tax"), Some(r"Acme\Tax"));
    assert_eq!(hint("rules"), Some(r"Acme\Rule[]"));
    assert_eq!(hint("clock"), Some(r"?Acme\Clock"));
    assert!(cart.properties[1].modifiers.is_public());
    assert_eq!(cart.assigned_properties[0].hint.as_deref(), Some(r"Acme\Line[]"));
    let (items, gift) = (&cart.methods[1], &cart.magic_methods[0]);
    assert_eq!(items.parameters[0].hint.as_deref(), Some(r"(Acme\A&Acme\B)|null"));
    assert_eq!(items.returns.as_deref(), Some("array|false"));
    assert_eq!(items.documented_returns.as_deref(), Some(r"Acme\Item[]|false"));
    assert_eq!((&*gift.name, gift.lines.start), ("getGift", 6));
    assert_eq!(gift.documented_returns.as_deref(), Some(r"Acme\Item|null"));
}

#[test]
fn literals_have_the_values_that_php_gives_them() {
    let cases = [
        (r"'it\'s \n\\'", string(r"it's \n\")),
        (r#""a\tb \x41\101\u{e9} \q \$""#, string("a\tb AAé \\q $")),
        ("<<<END\n  one\n    two\\n\n  END", string("one\n  two\n")),
        ("<<<'END'\none\\n\nEND", string(r"one\n")),
        ("'a' . (1 + 0x10) . Cart::class", string("a17Cart")),
        ("-1_000", Expression::Int(-1000)),
        ("017", Expression::Int(15)),
        ("0.5", Expression::Float(0.5)),
        ("\"$x\"", Expression::Unknown),
        (
            "array(\n'a' => TRUE)",
            Expression::Array(vec![ArrayItem {
                key: Some(string("a")),
                value: Expression::Bool(true),
                line: 2,
            }]),
        ),
    ];
    for (source, value) in cases {
        assert_eq!(returned_value(&format!("<?php return {source};")), Some(value), "{source}");
    }
}

#[test]
fn leaves_have_their_keys_and_bytes() {
    let source = "<?php return ['db' => ['key' => 'se' . 'cret', 'on' => true], [7]];";
    let leaves = returned_leaves(source).unwrap();
    let found: Vec<_> =
        leaves.iter().map(|l| (l.path.join("/"), &source[l.bytes.clone()])).collect();
    assert_eq!(found, [("db/key".to_owned(), "'se' . 'cret'"), ("1/0".to_owned(), "7")]);
}

#[test]
fn broken_source_keeps_what_parsed() {
    let head = "<?php\nclass Cart extends Base {\nfunction add() {}\n";
    for rest in ["function total() { $sum = ; }\n}", "function total() {}"] {
        let mut facts = Facts::default();
        let diagnostics = scan(&format!("{head}{rest}"), &mut facts);
        assert_eq!(diagnostics.iter().map(|d| d.line).collect::<Vec<_>>(), [4], "{rest}");
        let outline: Vec<_> = facts.outline.iter().map(|section| &section.name).collect();
        assert_eq!(outline, ["Cart", "Cart::add", "Cart::total"], "{rest}");
    }
}

#[test]
fn deep_nesting_is_cut_off_and_reported() {
    let nest = "[".repeat(30_000) + &"]".repeat(30_000);
    let chain = "->next()".repeat(10_000);
    let source = format!("<?php class A {{ const B = {nest}; function c() {{ $this{chain}; }} }}");
    let mut facts = Facts::default();
    assert!(scan(&source, &mut facts)[0].message.contains("deep"));
    assert_eq!(facts.outline.len(), 2);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_mix_of_tokens_gives_lines_inside_the_file(
        words in prop::collection::vec(prop::sample::select(&[
            "class A ", "function f(", ")", "{", "}", "[", "]", "$x", "$this", "->", "::", "=", ";",
            "\"", "'", "é", "\\", "\n", "/** @var ", "*/", "<", "|", "<<<E\n", "\nE", "new ", "?>",
            "<?php ", "foreach (", " as ", "if (", "const B = ", "use ", ".", "go(", ",", "=>",
        ][..]), 0..60)
    ) {
        let source = format!("<?php {}", words.concat());
        let mut facts = Facts::default();
        let diagnostics = [skim(&source, &mut facts), scan(&source, &mut facts)].concat();
        let lines = 1..=source.split('\n').count() as u32;
        prop_assert!(diagnostics.iter().all(|diagnostic| lines.contains(&diagnostic.line)));
        prop_assert!(facts.outline.iter().all(|section| lines.contains(&section.lines.end)));
    }
}
