use itertools::Itertools;
use magesnap_analysis::uses::Uses;
use magesnap_analysis::{Result, Shop, files, near};
use magesnap_format::records::code::{CallKind, Value, ValueId};
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::{IDLE_SETTINGS, SAVED_VALUES, SETTINGS};
use magesnap_format::records::xml::Element;
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;
use magesnap_lookup::strings::Strings;

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "unknown-setting",
    severity: Severity::Warning,
    meaning: "An `ifconfig` or `getValue` reads a setting that nothing declares or saves",
    explanation: "The path has no field in `system.xml`, no default in `config.xml` and no saved \
        value in the files, and no code is found to save it. So it reads as null, and a block or \
        menu item that depends on it never shows. A path in a section that the shop does not have \
        at all is taken for that of an optional module, and passes.",
    examples: &[
        r#"
--- Lab_One/etc/config.xml
<default><lab><banner><enabled>1</enabled></banner></lab></default>
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><block name="banner" ifconfig="lab/banner/«enable¦enabled»"/></body></page>
"#,
        r#"
--- Lab_One/Rate.php
class Rate {
    const PRICE = 'carriers/flatrate/«prize¦price»';
    public function __construct(private \Magento\Framework\App\Config\ScopeConfigInterface $config) {}
    public function get() { return $this->config->getValue(self::PRICE); }
}
"#,
        r#"
--- Lab_One/Sync.php
class Sync {
    const LAST = 'carriers/flatrate/last_sync';
    public function __construct(private \Magento\Framework\App\Config\ScopeConfigInterface $config) {}
    public function last() { return $this->config->getValue(self::LAST); }
    «¦public function note($writer) { $writer->save(self::LAST, time()); }»
}
"#,
        r#"
--- Lab_One/Sync.php
class Sync {
    public function __construct(private \Magento\Framework\App\Config\ScopeConfigInterface $config) {}
    public function run($writer) {
        $path = 'carriers/flatrate/last_sync';
        $last = $this->config->getValue($path);
        «¦$writer->save($path, time());»
    }
}
"#,
    ],
    judge: Judge::File(judge),
};

const SCOPE_CONFIG: &str = r"Magento\Framework\App\Config\ScopeConfigInterface";
const READERS: [&str; 2] = ["getValue", "isSetFlag"];
const QUOTES: [char; 2] = ['\'', '"'];

/// A path that is read as a setting.
struct Read {
    path: String,
    place: Place,
    /// Whether only the name of the method tells that it is one.
    is_guess: bool,
}

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if !shop.snapshot.components()?.is_whole_shop() {
        return Ok(());
    }
    let reads = match file.class.language {
        Language::Xml if file.class.kind == FileKind::Layout || file.name() == "menu.xml" => {
            in_xml(file)?
        }
        // A patch reads the old path of a setting that it moves.
        Language::Php | Language::Template if file.class.kind != FileKind::Patch => {
            in_php(shop, file)?
        }
        _ => return Ok(()),
    };
    for Read { path, place, is_guess } in reads {
        let known = shop.cached(|| KnownPaths::new(shop))?;
        if known.holds(path.trim_matches('/')) {
            continue;
        }
        let meant = near::closest(&path, &known.0);
        let is_in_section = !is_guess && known.holds(path.split('/').next().unwrap_or_default());
        if (meant.is_some() || is_in_section) && !may_be_saved(shop, &path)? {
            let message = format!("no field, default or code sets {path}, so it is always null");
            let place =
                if place.span.is_some() { place } else { spelled(file, &path)?.unwrap_or(place) };
            report.warning(place, message).with_correction(&path, meant);
        }
    }
    Ok(())
}

fn in_xml(file: &JudgedFile<'_>) -> Result<Vec<Read>> {
    // A reference's `ifconfig` is not read at all.
    let elements = file.xml()?.into_iter().flat_map(Element::descendants);
    let elements = elements.filter(|element| !element.name.starts_with("reference"));
    let reads = elements.flat_map(|element| {
        ["ifconfig", "dependsOnConfig"].into_iter().filter_map(|name| {
            let path = element.attribute(name).filter(|it| !it.is_empty())?.to_owned();
            let place = file.place(element.lines.start).with_span(element.value_span(name));
            Some(Read { path, place, is_guess: false })
        })
    });
    Ok(reads.collect())
}

fn in_php(shop: &Shop<'_>, file: &JudgedFile<'_>) -> Result<Vec<Read>> {
    let (code, mut reads) = (file.code()?, Vec::new());
    let (strings, receivers) = (Strings::new(&shop.types), Receivers::new(&shop.types));
    let is_fixed = |id: &ValueId| matches!(code[*id], Value::Text(_) | Value::Constant(..));
    for body in &code.bodies {
        let context = Context::new(code, body);
        for call in body.calls.iter().filter(|it| it.kind == CallKind::Method) {
            let is_guess = !READERS.contains(&call.name.as_str());
            let may_read = !is_guess || is_getter(&call.name) && call.name.contains("Config");
            let Some(argument) = call.arguments.first().filter(|_| may_read) else { continue };
            let is_plain = match &code[*argument] {
                Value::Concat(parts) => parts.iter().all(is_fixed),
                _ => is_fixed(argument),
            };
            let is_read = if is_guess {
                is_plain
            } else {
                receivers.is_on(context, call, SCOPE_CONFIG)? == Some(true)
            };
            if !is_read {
                continue;
            }
            for path in strings.known(context, *argument)? {
                // What is joined from variables is known only roughly, unless it is also spelled whole.
                if path.contains('/')
                    && (is_plain || !files::holding(shop, Index::Text, &path)?.is_empty())
                {
                    reads.push(Read { path, place: file.place(call.line), is_guess });
                }
            }
        }
    }
    Ok(reads)
}

/// Where the file has the path as a string, which is most often in a constant.
fn spelled(file: &JudgedFile<'_>, path: &str) -> Result<Option<Place>> {
    let text = file.text()?;
    let mut starts = text.match_indices(path).map(|(start, _)| start);
    let start = starts
        .find(|&it| text[..it].ends_with(QUOTES) && text[it + path.len()..].starts_with(QUOTES));
    Ok(start.map(|start| {
        let line = text[..start].matches('\n').count() as u32 + 1;
        file.place(line).with_span(Some((start..start + path.len()).into()))
    }))
}

fn is_getter(name: &str) -> bool {
    ["get", "is", "has"].iter().any(|it| name.trim_start_matches('_').starts_with(it))
}

/// Sorted.
struct KnownPaths(Vec<String>);

impl KnownPaths {
    fn new(shop: &Shop<'_>) -> Result<Self> {
        let snapshot = shop.snapshot;
        let all = [
            snapshot.keys(&SETTINGS)?,
            snapshot.keys(&IDLE_SETTINGS)?,
            snapshot.keys(&SAVED_VALUES)?,
        ];
        Ok(Self(all.into_iter().kmerge().dedup().map(str::to_owned).collect()))
    }

    /// As a setting, or as a group of them.
    fn holds(&self, path: &str) -> bool {
        let group = format!("{path}/");
        let below = self.0.get(self.0.partition_point(|it| *it < group));
        self.0.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
            || below.is_some_and(|it| it.starts_with(&group))
    }
}

/// Whether any code does more with the path than read it. `di.xml` gives the design form its paths.
fn may_be_saved(shop: &Shop<'_>, path: &str) -> Result<bool> {
    // A variable may take the path to several calls.
    let uses = Uses::read(shop, path, |site| {
        Ok(site.call().is_some() && site.takers(site.value).iter().all(|it| is_getter(&it.name)))
    })?;
    Ok(uses.php.contains(&false) || uses.xml.iter().any(|it| it.file.name() == "di.xml"))
}
