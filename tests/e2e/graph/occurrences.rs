//! Symbols at places and places of symbols, as an editor and a rename ask for them.

use std::sync::LazyLock;

use itertools::Itertools;
use magesnap_analysis::references::{definitions, expected_at, occurrences, references, symbol_at};
use magesnap_analysis::{Analysis, Deadline, Shop as Asked, Symbol};
use magesnap_format::{FileRef, Scope, Snapshot};

use crate::support::{Shop, config};

const FOLDER: &str = "app/code/Lab/Gift/";
const WRAPPER: &str = r"<?php
namespace Lab\Gift\Model;
class Wrapper {
    const PATH = 'gift/wrap/fee';
    public function __construct(private $config, array $papers = []) {}
    public function wrapAll($events) {
        $events->dispatch('gift_wrapped', []);
        return __('It\'s wrapped') . $this->config->getValue('gift/wrap/fee');
    }
}";
const CALLER: &str = r"<?php
namespace Lab\Gift\Block;
use Lab\Gift\Model\{Wrapper, WrapperFactory};
use Lab\Gift\Model\Wrapper as Paper;
class Gift {
    protected $_template = 'gift.phtml';
    public function __construct(private Wrapper $wrapper, WrapperFactory $factory) {}
    public function run($other) {
        $this->wrapper->wrapAll(Paper::PATH, 'Lab\\Gift\\Model\\Wrapper');
        $other->wrapAll();
        return array_map([$this->wrapper, 'wrapAll'], []);
    }
}";
const TEST: &str = r"<?php
class WrapperTest {
    public function testIt() { $this->createMock(\Lab\Gift\Model\Wrapper::class)->method('wrapAll'); }
}";
const DI: &str = r#"<type name="Lab\Gift\Model\Wrapper"><plugin name="log" type="Lab\Gift\Plugin\Log"/></type>
<virtualType name="fancyWrapper" type="Lab\Gift\Model\Wrapper\Proxy"/>
<virtualType name="plainWrapper" type="Lab\Gift\Model\Wrapper"><arguments>
<argument name="papers" xsi:type="object">fancyWrapper</argument>
</arguments></virtualType>"#;
const LAYOUT: &str = r#"<page><body>
<block name="gift.box" class="Lab\Gift\Block\Gift" template="Lab_Gift::gift.phtml" ifconfig="gift/wrap/fee"/>
<referenceBlock name="gift.box"><action method="run"/></referenceBlock>
</body></page>"#;

fn ask<T>(question: impl FnOnce(&Asked<'_>) -> T) -> T {
    static SHOP: LazyLock<(Analysis, Shop)> = LazyLock::new(|| {
        let shop = Shop::new();
        let job = r#"<group id="default"><job name="wrap" instance="plainWrapper" method="wrapAll"/></group>"#;
        let observer = r#"<event name="gift_wrapped"><observer name="o" instance="Lab\Gift\Plugin\Log"/></event>"#;
        shop.add_module(
            "Lab_Gift",
            &[
                ("Model/Wrapper.php", WRAPPER),
                ("Block/Gift.php", CALLER),
                ("Test/Unit/WrapperTest.php", TEST),
                (
                    "Plugin/Log.php",
                    r"<?php namespace Lab\Gift\Plugin; class Log { function afterWrapAll() {} }",
                ),
                ("etc/di.xml", &config(DI)),
                (
                    "etc/frontend/di.xml",
                    "<config><type name=\"plainWrapper\"><arguments>\r\n<argument name=\"pa",
                ),
                ("etc/crontab.xml", &config(job)),
                ("etc/events.xml", &config(observer)),
                (
                    "etc/config.xml",
                    &config("<default><gift><wrap><fee>2</fee></wrap></gift></default>"),
                ),
                (
                    "etc/schema.graphqls",
                    "type Gift {\n  paper: String\n}\ntype Query {\n  gift: Gift\n}",
                ),
                ("i18n/de_DE.csv", "\"It's wrapped\",\"Verpackt\"\n"),
                ("view/frontend/layout/gift_index_index.xml", LAYOUT),
                (
                    "view/frontend/templates/gift.phtml",
                    "<?php /** @var \\Lab\\Gift\\Model\\Wrapper $w */ $block->getUrl('",
                ),
                (
                    "view/frontend/web/js/box.js",
                    "define(['./lid'], function () { return { template: 'Lab_Gift/box' }; });",
                ),
                ("view/frontend/web/js/lid.js", "require(['Lab_Gift/js/box', 'Lab_"),
                ("view/frontend/web/template/box.html", "<p></p>"),
            ],
        );
        (Analysis::new(Snapshot::open(&shop.index().snapshot).unwrap()), shop)
    });
    question(&SHOP.0.shop(Deadline::never()))
}

/// The file, and the offset of the `|` in a piece of its text.
fn cursor<'a>(shop: &Asked<'a>, path: &str, piece: &str) -> (FileRef<'a>, u32) {
    let file = shop.snapshot.file(&format!("{FOLDER}{path}")).unwrap().unwrap();
    let start = file.text().unwrap().find(&piece.replace('|', "")).unwrap();
    (file, (start + piece.find('|').unwrap()) as u32)
}

#[test]
fn a_cursor_leads_to_the_definitions_and_references_of_its_symbol() {
    let cursors = [
        ("Block/Gift.php", "Pa|per::"),
        ("Block/Gift.php", "WrapperFac|tory $"),
        ("Block/Gift.php", "::PA|TH"),
        ("Plugin/Log.php", "after|WrapAll"),
        ("etc/di.xml", "pa|pers"),
        ("etc/di.xml", ">fancy|Wrapper"),
        ("etc/events.xml", "gift_wrapped|"),
        ("etc/module.xml", "|Lab_Gift"),
        ("etc/schema.graphqls", ": Gi|ft"),
        ("etc/schema.graphqls", "pa|per"),
        ("Model/Wrapper.php", "getValue('gift/|wrap"),
        ("Model/Wrapper.php", "s wra|pped"),
        ("view/frontend/layout/gift_index_index.xml", "Lab|_Gift::gift.phtml"),
        ("view/frontend/layout/gift_index_index.xml", "Block name=\"gift|.box"),
        ("view/frontend/layout/gift_index_index.xml", "r|un"),
        ("view/frontend/web/js/box.js", "./l|id"),
        ("view/frontend/web/js/box.js", "Lab_Gift/b|ox"),
    ];
    let answers = ask(|shop| {
        let answer = |(path, piece): (&str, &str)| {
            let (file, offset) = cursor(shop, path, piece);
            let symbol = symbol_at(shop, file, offset).unwrap().expect(piece).symbol;
            let defined = definitions(shop, &symbol).unwrap().into_iter().map(|place| {
                let text = shop.snapshot.file(&place.file).unwrap().unwrap().text().unwrap();
                format!("  defined at {place} {}", place.span.unwrap_or_default().text(&text))
            });
            let named = references(shop, &symbol).unwrap().into_iter().map(|it| {
                let (place, text) = (it.place(), it.file.text().unwrap());
                format!(
                    "  {place} {} ({}, {:?}, {:?})",
                    it.span.text(&text),
                    it.role,
                    it.form,
                    it.certainty
                )
            });
            format!("{piece} is {symbol}\n{}", defined.chain(named).join("\n"))
        };
        cursors.map(answer).join("\n").replace(FOLDER, "")
    });
    insta::with_settings!(
        { snapshot_path => "../golden/answers", prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!("references", answers) }
    );
}

#[test]
fn any_offset_in_any_file_gets_an_answer_inside_it() {
    ask(|shop| {
        for file in shop.snapshot.files_under(FOLDER, Scope::All).unwrap() {
            for offset in (0..file.size + 2).step_by(3) {
                let found = symbol_at(shop, file, offset).unwrap().map(|it| it.span);
                let expected = expected_at(shop, file, &file.text().unwrap(), offset)
                    .unwrap()
                    .map(|it| it.span);
                for span in found.into_iter().chain(expected) {
                    assert!(span.start <= span.end && span.end <= file.size, "{}", file.path);
                }
            }
        }
    });
}

#[test]
fn half_typed_text_expects_a_kind_of_symbol() {
    for (path, piece, wanted) in [
        ("etc/frontend/di.xml", "name=\"pa|", r"Parameter Lab\Gift\Model\Wrapper pa"),
        ("etc/di.xml", ">fancy|", "Class  fancyWrapper"),
        ("etc/di.xml", "name=\"l|og", ""),
        ("etc/di.xml", "name=\"fancy|", ""),
        ("Plugin/Log.php", "after|", r"PluginMethod Lab\Gift\Model\Wrapper afterWrapAll"),
        ("Model/Wrapper.php", "function wrap|", ""),
        ("view/frontend/templates/gift.phtml", "getUrl('|", "Id(Route)  "),
        ("view/frontend/web/js/lid.js", ", 'Lab_|", "Id(Script)  Lab_"),
    ] {
        let found = ask(|shop| {
            let (file, offset) = cursor(shop, path, piece);
            let (expected, text) = (
                expected_at(shop, file, &file.text().unwrap(), offset).unwrap()?,
                file.text().unwrap(),
            );
            Some(format!(
                "{:?} {} {}",
                expected.kind,
                expected.owners.join(","),
                expected.span.text(&text)
            ))
        });
        assert_eq!(found.unwrap_or_default(), wanted, "{piece}");
    }
}

#[test]
fn every_occurrence_is_among_the_references_of_its_symbol() {
    ask(|shop| {
        let mut all = Vec::new();
        for file in shop.snapshot.files(Scope::All).unwrap() {
            let (found, text) = (occurrences(shop, file).unwrap(), file.text().unwrap());
            assert!(found.iter().all(|it| !it.span.text(&text).is_empty()), "{}", file.path);
            // The index lacks a name whose quote is still open.
            let is_closed = |end: u32| (end as usize) < text.len();
            all.extend(found.into_iter().filter(|it| it.is_certain() && is_closed(it.span.end)));
        }
        let by_symbol = all.into_iter().into_group_map_by(|it| it.symbol.clone());
        assert!(by_symbol.keys().any(|it| matches!(it, Symbol::Parameter(_))));
        let mut lost = Vec::new();
        for (symbol, places) in by_symbol {
            let found = references(shop, &symbol).unwrap();
            for place in places {
                if !found.iter().any(|it| it.file.path == place.file.path && it.span == place.span)
                {
                    lost.push(format!("{symbol:?} at {}", place.place()));
                }
            }
        }
        assert!(lost.is_empty(), "{lost:#?}");
    });
}
