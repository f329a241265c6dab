//! An observer in an area that does not see its event.

use itertools::Itertools;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;

use crate::file::JudgedFile;
use crate::places;
use crate::requests::areas_of_event;
use crate::rule::{Judge, Report, Rule};

pub const OBSERVER_IN_WRONG_AREA: Rule = Rule {
    id: "observer-in-wrong-area",
    severity: Severity::Warning,
    meaning: "An observer is declared in an area where its event is not dispatched",
    explanation: "An `events.xml` in an area's folder counts only there. An event of an admin \
        controller never reaches an observer in `etc/frontend`. Nor does the placing of an order, \
        which the checkout does through the REST API. Move the observer to that area, or to `etc/`.",
    examples: &[r#"
--- Lab_One/Block/Adminhtml/Shelf.php
class Shelf
{
    public function __construct(private \Magento\Framework\Event\ManagerInterface $events) {}
    public function show() { $this->events->dispatch('lab_shelf_shown'); }
}
--- Lab_One/etc/«frontend¦adminhtml»/events.xml
<event name="lab_shelf_shown">
    <observer name="again" instance="Teahouse\Loyalty\Observer\AwardPoints"/>
</event>
"#],
    judge: Judge::File(judge),
};

/// The methods by which the checkout's REST call turns a cart into an order.
const PLACING_AN_ORDER: [(&str, &str); 3] = [
    (r"Magento\Sales\Model\Order", "place"),
    (r"Magento\Quote\Model\QuoteManagement", "submitQuote"),
    (r"Magento\Quote\Model\QuoteManagement", "placeOrder"),
];

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    let area = file.class.area.filter(|it| file.name() == "events.xml" && *it != Area::Global);
    let Some(area) = area else { return Ok(()) };
    for element in file.xml()?.iter().flat_map(|root| root.children_named("event")) {
        let name = element.attribute("name").unwrap_or_default();
        let Some(event) = shop.snapshot.event(name)? else { continue };
        let own = event.observers(area).iter().filter(|it| it.place.file == file.path);
        let dispatches = shop.snapshot.dispatches_of(name)?;
        let areas = areas_of_event(shop, &dispatches)?;
        // The same class in the right area shows that the author knew.
        let is_missed_in = |other: Area| {
            own.clone().any(|own| event.observers(other).iter().all(|it| it.class != own.class))
        };
        let places_order = dispatches.iter().any(|it| {
            let is_it = |(class, method): &(&str, &str)| {
                it.class.as_deref() == Some(class) && it.method.starts_with(method)
            };
            PLACING_AN_ORDER.iter().any(is_it)
        });
        let message = match areas {
            Some(areas) if !areas.contains(&area) && areas.iter().all(|it| is_missed_in(*it)) => {
                format!(
                    "`{name}` is dispatched only in the {} area, so this observer never runs",
                    areas.iter().join(" and the ")
                )
            }
            None if area == Area::Frontend && places_order && is_missed_in(Area::WebapiRest) => {
                format!(
                    "the checkout dispatches `{name}` in the webapi_rest area, where this observer does not run"
                )
            }
            _ => continue,
        };
        report.warning(places::of_value(**file, element, "name"), message);
    }
    Ok(())
}
