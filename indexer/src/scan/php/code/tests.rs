//! Bodies, read from small sources and written back as text.

use itertools::Itertools;
use magesnap_format::records::facts::Facts;

use super::*;
use crate::scan::php::{scan, skim};

fn method(statements: &str) -> Code {
    let source =
        format!("<?php class Cart extends Base {{ function run($a, $b) {{ {statements} }} }}");
    let mut facts = Facts::default();
    assert_eq!(scan(&source, &mut facts), []);
    facts.code
}

fn show(code: &Code, body: &Body, id: ValueId) -> String {
    let show = |id: &ValueId| show(code, body, *id);
    match &code[id] {
        Value::Unknown => "?".to_owned(),
        Value::Text(text) => format!("'{text}'"),
        Value::Class(name) | Value::Given(name) => name.clone(),
        Value::Constant(owner, name) | Value::Property(owner, name) => {
            format!("{}.{name}", show(owner))
        }
        Value::Concat(parts) => parts.iter().map(show).join("+"),
        Value::Either(values) => format!("({})", values.iter().map(show).join("|")),
        Value::Array(_) | Value::With { .. } => {
            let items = code.items(id).into_iter();
            format!("[{}]", items.map(|(k, v)| format!("{}:{}", show(&k), show(&v))).join(" "))
        }
        Value::Result(position) => show_call(code, body, *position as usize),
        Value::Element(array, key) => format!("{}[{}]", show(array), show(key)),
        Value::Typed(value, hint) => format!("<{hint}>{}", show(value)),
        other => format!("{other:?}"),
    }
}

fn show_call(code: &Code, body: &Body, position: usize) -> String {
    let call = &body.calls[position];
    let arguments = call.arguments.iter().map(|id| show(code, body, *id)).join(", ");
    format!("{}.{}({arguments})", show(code, body, call.receiver), call.name)
}

fn last_call(code: &Code) -> String {
    let body = &code.bodies[0];
    show_call(code, body, body.calls.len() - 1)
}

#[test]
fn variables_give_way_to_their_values() {
    let cases = [
        ("$x = $this->f->create(); $x->go($a);", "This.f.create().go(Parameter(0))"),
        ("parent::go(self::A . '_' . 'b', Tax::class);", "Base.go(Cart.A+'_b', Tax)"),
        (r#"go("x_{$this->p}_$b");"#, "?.go('x_'+This.p+'_'+Parameter(1))"),
        ("$x = 'a'; if ($a) { $x = 'b'; } go($x);", "?.go(('b'|'a'))"),
        ("$x = 'a'; if ($a) { $x = 'b'; return; } go($x);", "?.go('a')"),
        ("$x = 'a'; if ($a) $x = 'b'; else $x = 'c'; go($x);", "?.go(('b'|'c'))"),
        ("$x = 'a'; while ($a) { go($x); $x = 'b'; }", "?.go(('a'|?))"),
        ("$x = ['k' => null]; $x['m'] = 1; go($x);", "?.go(['k':Null 'm':Int(1)])"),
        ("foreach ($a as $k => $x) { $x->go($k); }", "Parameter(0)[?].go(?)"),
        ("/** @var Tax $x */ $x = $a; $x->go();", "<Tax>Parameter(0).go()"),
        ("$x = $a; /* @var $x Tax */ $x->to(); $x = $b; $x->go();", "Parameter(1).go()"),
        ("if (!$a instanceof Tax) { throw $b; } $a->go();", "<Tax>Parameter(0).go()"),
        ("if ($a instanceof Tax) { $a->to(); } $a->go();", "Parameter(0).go()"),
        ("try {} catch (A|B $e) { $e->go(); }", "<A|B>?.go()"),
        ("$f = fn (Tax $a) => $a->go();", "<Tax>?.go()"),
        ("$b(match ($a) { 1, 2 => 'a', default => 'b' });", "Parameter(1).__invoke(('a'|'b'))"),
        ("new class extends Tax { function f() { $this->go(); } };", "<Tax>?.go()"),
    ];
    for (source, expected) in cases {
        assert_eq!(last_call(&method(source)), expected, "{source}");
    }
}

#[test]
fn calls_know_where_they_stand() {
    let cases = [
        ("$a->x()->go();", Flags::CHAINED),
        ("$a?->go();", Flags::GUARDED),
        ("if (!$a->x()) { return; } $a->x()->go();", Flags::CHAINED | Flags::GUARDED),
        ("$a && $a->go();", Flags::GUARDED | Flags::CONDITIONAL),
        ("foreach ($a->go() as $x) {}", Flags::default()),
        ("foreach ($a as $x): $x->go(); endforeach;", Flags::IN_LOOP | Flags::CONDITIONAL),
        ("throw new Failure(__('No'));", Flags::THROWN),
    ];
    for (source, flags) in cases {
        assert_eq!(method(source).bodies[0].calls.last().unwrap().flags, flags, "{source}");
    }
}

#[test]
fn a_body_sums_itself_up() {
    let code = method(
        "if ($a['sku'] == 'none' || $a) { return null; } elseif ($a) { $this->rows['id'] = 'one'; }
        switch ($a) { case Size::BIG: break; default: return $this; }",
    );
    let body = &code.bodies[0];
    assert_eq!((body.complexity, &body.unused_parameters[..]), (5, &[1][..]));
    assert_eq!(show(&code, body, body.returns), "(Null|This)");
    assert_eq!(show(&code, body, body.assignments[0].value), "['id':'one']");
    let mentions = body.mentions.iter();
    assert_eq!(
        mentions.map(|m| format!("{} {:?}", show(&code, body, m.value), m.usage)).join(", "),
        "'sku' KeyRead, 'none' Compared, 'one' Other, 'id' KeyWritten, Size.BIG Compared"
    );
}

#[test]
fn templates_are_given_their_variables() {
    let source = "<?php /** @var $block Acme\\Box */ ?>\n<b><?= $escaper->a(), $block->b() ?></b>";
    let mut facts = Facts::default();
    assert_eq!(scan(source, &mut facts), []);
    assert_eq!(last_call(&facts.code), "<Acme\\Box>block.b()");
    assert_eq!(facts.code.bodies[0].calls[0].line, 2);
}

#[test]
fn tests_are_skimmed_for_classes_and_calls() {
    let source = r#"<?php namespace Acme; use Lib\Tax;
        class CartTest {
            function testTotal() { // a } in a comment
                $tax = $this->createMock(Tax::class); $text = "}" . <<<TEXT
                }
                TEXT;
                $tax->method('rate')->willReturn(1);
                $this->assertSame(1, (new Cart($tax))->total(function () { return Size::BIG; }));
            }
            function testLast() {}
        }"#;
    let mut facts = Facts::default();
    assert_eq!(skim(source, &mut facts), []);
    let (code, body) = (&facts.code, &facts.code.bodies[0]);
    let calls = (0..body.calls.len()).map(|position| show_call(code, body, position)).join(" ");
    assert_eq!(calls, r"?.createMock(Lib\Tax) ?.method('rate') Acme\Cart.__construct() ?.total()");
    let classes = body.mentions.iter().map(|mention| show(code, body, mention.value)).join(" ");
    assert_eq!(classes, r"Lib\Tax Acme\Cart Acme\Size");
    assert_eq!((body.calls[3].line, facts.symbols.types[0].methods[1].lines.start), (8, 10));
}
