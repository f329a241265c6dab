//! `trace_shipping_chain`: from the carriers' rates to the totals, and on to the order.

use itertools::Itertools;
use magesnap_format::records::declaration::{Fieldset, Total};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Diagram, NodeRow, Page, Paging, Text, counted, json, labels};
use crate::tool::{InArea, Tool};
use magesnap_analysis::graph::carriers::{self, Carrier, DRIVERS};
use magesnap_analysis::graph::down;
use magesnap_analysis::{Error, Result, Shop};

pub fn tool() -> Tool {
    let description = "Shipping carriers, their collectRates plugins, the cart's totals collectors in order, and the address fieldsets.";
    Tool::new("trace_shipping_chain", description, run).with_diagram()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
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
type Wrapped = Vec<NodeRow>;

fn wrapped(
    shop: &Shop<'_>,
    area: Area,
    class: &str,
    method: &str,
    place: &Place,
) -> Result<Wrapped> {
    Ok(down::with_plugins(shop, area, class, method, place)?.nodes.into_iter().map_into().collect())
}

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
    #[serde(flatten, with = "json")]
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
    let all = carriers::carriers(shop)?;
    let asked = args.carrier.unwrap_or_default().trim().to_lowercase();
    let is_asked =
        |it: &&Carrier| it.code.contains(&asked) || it.class.to_lowercase().contains(&asked);
    let page = args.paging.page(all.iter().filter(is_asked), 50);
    if page.total == 0 && !asked.is_empty() {
        return Err(Error::unknown("carrier", &asked, all.iter().map(|it| &it.code)));
    }
    let mut drivers = Vec::new();
    for (name, method) in DRIVERS {
        if let Some(class) = shop.types.class(name)? {
            drivers.push(wrapped(shop, area, name, method, &class.place())?);
        }
    }
    let (totals, fieldsets) =
        (carriers::totals(shop)?.into_iter(), carriers::fieldsets(shop)?.into_iter());
    Ok(ShippingChain {
        carriers: page.try_map(|carrier| Rates::new(shop, carrier, area))?,
        area,
        drivers,
        totals: totals.map(|total| Collector::new(shop, total, area)).try_collect()?,
        fieldsets: fieldsets.map(Copied::new).collect(),
    })
}

impl Rates {
    fn new(shop: &Shop<'_>, carrier: &Carrier, area: Area) -> Result<Self> {
        let Carrier { code, class, place } = carrier;
        Ok(Self {
            code: code.clone(),
            active_by_default: carrier.is_active_by_default(shop)?,
            place: place.clone(),
            runs: wrapped(shop, area, class, "collectRates", place)?,
        })
    }

    fn write(&self, out: &mut Text) {
        let state = if self.active_by_default { "on" } else { "off" };
        write(format_args!("{} ({state}): ", self.code), &self.runs, out);
    }
}

impl Collector {
    fn new(shop: &Shop<'_>, total: Total, area: Area) -> Result<Self> {
        let runs = match &total.class {
            Some(class) => wrapped(shop, area, class, "collect", &total.place)?,
            None => Vec::new(),
        };
        Ok(Self { total, runs })
    }

    fn write(&self, out: &mut Text) {
        let Total { position, name, sort_order, .. } = &self.total;
        let order = sort_order.as_deref().unwrap_or("no sort_order");
        write(format_args!("{position}. {name} ({order}): "), &self.runs, out);
    }
}

impl Copied {
    fn new(Fieldset { id, rules, place, .. }: Fieldset) -> Self {
        Self { id, aspects: rules.into_iter().map(|rule| rule.aspect).unique().collect(), place }
    }
}

fn write(prefix: impl std::fmt::Display, nodes: &Wrapped, out: &mut Text) {
    let Some((NodeRow { node: method, note }, plugins)) = nodes.split_first() else {
        return out.line(format_args!("{prefix}no class"));
    };
    let areas = (!method.differs_in.is_empty())
        .then(|| format!("differs in {}", method.differs_in.iter().join(", ")));
    let remarks = note.iter().chain(&areas).map(|it| format!(" [{it}]")).join("");
    let (class, name) =
        (method.class.as_deref().unwrap_or_default(), method.method.as_deref().unwrap_or_default());
    out.fact(format_args!("{prefix}{class}::{name}{remarks}"), &method.place);
    out.nested(|out| {
        plugins.iter().for_each(|plugin| out.fact(labels::node(&plugin.node), &plugin.node.place))
    });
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
            out.nested(|out| out.page(&self.carriers, |out, rates| rates.write(out)));
        });
        let heading = "Totals collectors of sales.xml, in order:";
        out.section(heading, &self.totals, |out, collector| collector.write(out));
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
            runs.iter()
                .skip(1)
                .for_each(|plugin| diagram.edge(&labels::node(&plugin.node), name, ""));
        }
        Some(diagram)
    }
}
