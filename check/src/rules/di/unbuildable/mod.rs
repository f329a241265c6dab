//! Objects that the object manager cannot build where they are asked for.

mod blame;
mod preference;

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_analysis::objects::{Flaw, Graph};
use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::short_name;

use self::blame::{Builds, Cause, Failure};
use crate::requests::{self, Reach, Suspects, is_built_by_hand};
use crate::rule::{Judge, Report, Rule};

pub const UNBUILDABLE_OBJECT: Rule = Rule {
    id: "unbuildable-object",
    severity: Severity::Error,
    meaning: "The object manager cannot build an object in an area that asks for it",
    explanation: "To build a controller, a job, a block or a plugin, Magento builds all that its \
        constructor asks for, by the `di.xml` of the area. It throws at an interface or an abstract \
        class without a preference, a required scalar without an argument, a constructor that is \
        not public, and a circle of constructors, which a `\\Proxy` argument breaks. \
        `setup:di:compile` finds none of these. It is a warning where the object may never be \
        asked for in such an area.",
    examples: &[
        r#"
--- Lab_One/LedgerInterface.php
interface LedgerInterface {}
--- Lab_One/Ledger.php
class Ledger implements LedgerInterface {}
--- Lab_One/etc/«frontend/¦»di.xml
<preference for="Lab\One\LedgerInterface" type="Lab\One\Ledger"/>
--- Lab_One/Sweep.php
class Sweep
{
    public function __construct(LedgerInterface $ledger) {}
    public function execute() {}
}
--- Lab_One/etc/crontab.xml
<group id="default"><job name="sweep" instance="Lab\One\Sweep" method="execute">
    <schedule>0 3 * * *</schedule>
</job></group>
"#,
        r#"
--- Lab_One/Basket.php
class Basket extends \Kettle\Checkout\Model\Cart { public function __construct(Rules $rules) {} }
--- Lab_One/Rules.php
class Rules { public function __construct(\Kettle\Checkout\Model\Cart $cart) {} }
--- Lab_One/etc/di.xml
<preference for="Kettle\Checkout\Model\Cart" type="Lab\One\Basket"/>
«¦<type name="Lab\One\Rules"><arguments>
    <argument name="cart" xsi:type="object">Kettle\Checkout\Model\Cart\Proxy</argument>
</arguments></type>»
"#,
        r"
--- Lab_One/Pot.php
class Pot { public function __construct(int $cups) {} }
--- Lab_One/Host.php
class Host
{
    public function __construct(private PotFactory $pots) {}
    public function serve() { return $this->pots->create(«¦['cups' => 2]»); }
}
",
        r"
--- Lab_One/Pot.php
«abstract ¦»class Pot {}
--- Lab_One/Host.php
class Host { public function __construct(Pot $pot) {} }
",
        r#"
--- Lab_One/Tare.php
class Tare
{
    «private¦public» function __construct() {}
    public function afterGetSubtotal($subject, $result) { return $result; }
}
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
    ],
    judge: Judge::Shop(judge),
};

fn judge(shop: &Shop<'_>, selected: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let suspects = Suspects::new(shop, selected)?;
    let mut requests = requests::all(shop, &suspects)?;
    requests.sort_by_key(|request| request.reach);
    let graph = Graph::explore(shop, requests.iter().map(|it| (it.name.clone(), it.given)))?;
    let builds = Builds { shop, graph: &graph, requests: &requests, suspects: &suspects };
    let mut by_place: BTreeMap<_, Vec<Failure<'_>>> = BTreeMap::new();
    for &area in Area::ALL {
        for failure in builds.failures(area)? {
            by_place.entry((failure.place, failure.name())).or_default().push(failure);
        }
    }
    let mut judged = Vec::new();
    for failures in by_place.values() {
        judged.extend(verdict(shop, failures)?);
    }
    let is_selected = |it: &Failure<'_>| selected.iter().any(|file| file.path == it.place.file);
    judged.sort_by_cached_key(|(severity, failure, _)| (!is_selected(failure), *severity));
    let sure = judged.iter().filter(|(_, failure, _)| failure.request.reach != Reach::Doubtful);
    let sure = Vec::from_iter(sure.map(|(_, failure, _)| failure.name()));
    judged.retain(|(_, it, _)| it.request.reach != Reach::Doubtful || !sure.contains(&it.name()));
    // One preference mends every use of the shop's own interface.
    let mut mended = Vec::new();
    for (severity, failure, areas) in judged {
        let lacks_preference = matches!(failure.cause, Cause::Flaw(Flaw::NotInstantiable(_)));
        let class = shop.types.class(failure.name())?.filter(|_| lacks_preference);
        if mended.contains(&failure.name()) {
            continue;
        }
        let finding = report.add(severity, failure.place.clone(), message(failure, &areas));
        if let Some(class) = class.filter(|it| suspects.holds(&it.file)) {
            mended.push(failure.name());
            preference::offer(shop, &class, finding)?;
        }
    }
    Ok(())
}

/// How bad one fault is, its surest failure, and the areas to name.
fn verdict<'f, 'a>(
    shop: &Shop<'_>,
    failures: &'f [Failure<'a>],
) -> Result<Option<(Severity, &'f Failure<'a>, Vec<Area>)>> {
    let Some(surest) = failures.iter().min_by_key(|it| it.request.reach) else { return Ok(None) };
    let areas = failures.iter().map(|it| it.area).dedup().collect_vec();
    let is_everywhere = areas.len() == Area::ALL.len();
    let is_circle = matches!(surest.cause, Cause::Circle);
    let (severity, areas) = match surest.request.reach {
        Reach::In(_) | Reach::Anywhere | Reach::Somewhere if is_everywhere => {
            (Severity::Error, Vec::new())
        }
        Reach::In(area) => (Severity::Error, vec![area]),
        Reach::Anywhere => (Severity::Warning, areas),
        _ if is_circle => (Severity::Warning, if is_everywhere { Vec::new() } else { areas }),
        Reach::Doubtful if is_everywhere && !is_built_by_hand(shop, &surest.request.name)? => {
            (Severity::Warning, Vec::new())
        }
        _ => return Ok(None),
    };
    Ok(Some((severity, surest, areas)))
}

fn message(failure: &Failure<'_>, areas: &[Area]) -> String {
    let name = failure.name();
    let chain = failure.chain.iter().map(|it| short_name(it)).join(" > ");
    let mut fault = match failure.cause {
        Cause::Circle => {
            format!(
                "constructors need each other in a circle, {chain} > {}",
                short_name(failure.chain[0])
            )
        }
        Cause::Flaw(Flaw::NotInstantiable(kind)) => format!("the {kind} {name} has no preference"),
        Cause::Flaw(Flaw::HiddenConstructor) => format!("the constructor of {name} is not public"),
        Cause::Flaw(Flaw::MissingArgument { parameter, .. }) => {
            format!("${parameter} of {name} has no class, no default and no argument")
        }
    };
    if failure.chain.len() > 1 && !matches!(failure.cause, Cause::Circle) {
        fault += &format!(" ({chain})");
    }
    let areas = match areas {
        [] => String::new(),
        [area] => format!(" in the {area} area"),
        _ => format!(" in the areas {}", areas.iter().join(", ")),
    };
    format!("{fault}, so Magento cannot build {}{areas}", failure.request.subject)
}
