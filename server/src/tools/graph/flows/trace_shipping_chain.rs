//! `trace_shipping_chain`: from the carriers' rates to the totals, and on to the order.

use itertools::Itertools;
use magesnap_format::records::declaration::{FIELDSETS, Fieldset, TOTALS, Total};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::SETTINGS;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Diagram, Page, Paging, Text, counted};
use crate::graph::carriers::{Carrier, carriers};
use crate::graph::tree::{Focus, Node};
use crate::graph::walk::Walk;
use crate::tool::{InArea, Tool};
use crate::{Result, Shop, ToolError};

/// The methods that ask the carriers and the totals collectors in turn.
const DRIVERS: [(&str, &str); 3] = [
    (r"Magento\Quote\Model\Quote\Address\RateCollectorInterface", "collectRates"),
    (r"Magento\Quote\Model\Quote\TotalsCollector", "collect"),
    (r"Magento\Quote\Model\Quote\TotalsCollector", "collectAddressTotals"),
];

pub fn tool() -> Tool {
    let description = "Shipping carriers, their collectRates plugins, the cart's totals collectors in order, and the address fieldsets.";
    Tool::new("trace_shipping_chain", description, run).with_diagram()
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Args {
    /// Only the carriers whose code or class holds this.
    pub carrier: Option<String>,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct ShippingChain {
    #[serde(flatten)]
    carriers: Page<Rates>,
    area: Area,
    drivers: Vec<Wrapped>,
    totals: Vec<Collector>,
    fieldsets: Vec<Copied>,
}

/// A method, followed by its plugins in order.
type Wrapped = Vec<Node>;

#[derive(Serialize)]
struct Rates {
    code: String,
    /// By `config.xml`. A saved value comes first.
    active_by_default: bool,
    #[serde(flatten)]
    place: Place,
    runs: Wrapped,
}

#[derive(Serialize)]
struct Collector {
    #[serde(flatten)]
    total: Total,
    runs: Wrapped,
}

#[derive(Serialize)]
struct Copied {
    id: String,
    aspects: Vec<String>,
    #[serde(flatten)]
    place: Place,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<ShippingChain> {
    let area = args.area.area.unwrap_or(Area::Global);
    let wrapped = |class: &str, method: &str, place: Option<&Place>| -> Result<Wrapped> {
        let mut walk = Walk::new(shop, area, 0);
        walk.start_at(class, method, place)?;
        Ok(walk.finish(0, Focus::Wiring, Paging::default())?.nodes)
    };
    let all = carriers(shop)?;
    let asked = args.carrier.unwrap_or_default().trim().to_lowercase();
    let is_asked =
        |it: &&Carrier| it.code.contains(&asked) || it.class.to_lowercase().contains(&asked);
    let carriers = args.paging.page(all.iter().filter(is_asked), 50).try_map(
        |Carrier { code, class, place }| {
            let active = shop.snapshot.get(&SETTINGS, format!("carriers/{code}/active"))?;
            let active = active.and_then(|it| it.defaults.into_iter().next()?.value);
            let (code, runs) = (code.clone(), wrapped(class, "collectRates", Some(place))?);
            let active_by_default = active.is_some_and(|it| it.trim() == "1");
            Ok::<_, ToolError>(Rates { code, active_by_default, place: place.clone(), runs })
        },
    )?;
    if carriers.total == 0 && !asked.is_empty() {
        return Err(ToolError::unknown("carrier", &asked, all.iter().map(|it| &it.code)));
    }
    let mut drivers = Vec::new();
    for (class, method) in DRIVERS {
        drivers.extend(
            shop.types
                .entry(class)?
                .map(|it| wrapped(class, method, Some(&Place::new(it.file, it.line))))
                .transpose()?,
        );
    }
    let totals =
        shop.snapshot.get(&TOTALS, "quote")?.unwrap_or_default().into_iter().map(|total| {
            let runs =
                total.class.as_ref().map(|class| wrapped(class, "collect", Some(&total.place)));
            Ok::<_, ToolError>(Collector { runs: runs.transpose()?.unwrap_or_default(), total })
        });
    let fieldsets = shop.snapshot.scan(&FIELDSETS, "")?.into_iter().flatten();
    let fieldsets =
        fieldsets.filter(|it| it.rules.iter().any(|rule| rule.field.contains("shipping")));
    Ok(ShippingChain {
        carriers,
        area,
        drivers,
        totals: totals.try_collect()?,
        fieldsets: fieldsets.map(Copied::new).collect(),
    })
}

impl Copied {
    fn new(Fieldset { id, rules, place, .. }: Fieldset) -> Self {
        Self { id, aspects: rules.into_iter().map(|rule| rule.aspect).unique().collect(), place }
    }
}

fn write(prefix: impl std::fmt::Display, nodes: &Wrapped, out: &mut Text) {
    let Some((method, plugins)) = nodes.split_first() else {
        return out.line(format_args!("{prefix}no class"));
    };
    let areas = (!method.differs_in.is_empty())
        .then(|| format!("differs in {}", method.differs_in.iter().join(", ")));
    let remarks = method.note.iter().chain(&areas).map(|it| format!(" [{it}]")).join("");
    let (class, name) =
        (method.class.as_deref().unwrap_or_default(), method.method.as_deref().unwrap_or_default());
    out.fact(format_args!("{prefix}{class}::{name}{remarks}"), &method.place);
    out.nested(|out| plugins.iter().for_each(|plugin| out.fact(plugin.label(), &plugin.place)));
}

impl Answer for ShippingChain {
    fn render(&self, out: &mut Text) {
        let (carriers, totals) = (
            counted(self.carriers.total, "carrier"),
            counted(self.totals.len(), "totals collector"),
        );
        out.line(format_args!(
            "{carriers} and {totals}, with the plugins of the {} scope.",
            self.area
        ));
        out.section(
            "These ask the carriers, and run the collectors once for each address:",
            &self.drivers,
            |out, it| write("", it, out),
        );
        out.within(out.room() / 2, |out| {
            out.heading("Carriers (a saved carriers/<code>/active overrides the default):");
            out.nested(|out| {
                out.page(&self.carriers, |out, Rates { code, active_by_default, runs, .. }| {
                    write(
                        format_args!(
                            "{code} ({}): ",
                            if *active_by_default { "on" } else { "off" }
                        ),
                        runs,
                        out,
                    );
                });
            });
        });
        out.section(
            "Totals collectors of sales.xml, in order:",
            &self.totals,
            |out, Collector { total, runs }| {
                let order = total.sort_order.as_deref().unwrap_or("no sort_order");
                write(format_args!("{}. {} ({order}): ", total.position, total.name), runs, out);
            },
        );
        out.section(
            "Fieldsets that copy shipping fields (find_fieldset):",
            &self.fieldsets,
            |out, it| {
                out.fact(format_args!("{}: {}", it.id, it.aspects.join(", ")), &it.place);
            },
        );
    }

    fn diagram(&self) -> Option<Diagram> {
        let mut diagram = Diagram::default();
        let carriers = self
            .carriers
            .results
            .iter()
            .map(|it| (format!("carrier {}", it.code), &it.runs))
            .collect_vec();
        let totals = self
            .totals
            .iter()
            .map(|it| (format!("total {}", it.total.name), &it.runs))
            .collect_vec();
        carriers.iter().for_each(|(carrier, _)| diagram.edge(carrier, "shipping rates", ""));
        let order =
            std::iter::once("shipping rates").chain(totals.iter().map(|(name, _)| name.as_str()));
        order.tuple_windows().for_each(|(earlier, later)| diagram.edge(earlier, later, ""));
        for (name, runs) in carriers.iter().chain(&totals) {
            runs.iter().skip(1).for_each(|plugin| diagram.edge(&plugin.label(), name, ""));
        }
        Some(diagram)
    }
}
