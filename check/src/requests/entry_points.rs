//! What Magento builds to run an entry point or a setup patch.

use magesnap_analysis::objects::{Given, parameter_place};
use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::declaration::DECLARED;
use magesnap_format::records::entry_point::{ENTRY_POINTS, EntryPoint, ROLE, Subject};
use magesnap_format::records::file::Area;

use super::{Contract, Reach, Request, Suspects, areas_of_event};

const RESOLVERS: &[&str] = &[
    r"Magento\Framework\GraphQl\Query\ResolverInterface",
    r"Magento\Framework\GraphQl\Query\Resolver\BatchResolverInterface",
    r"Magento\Framework\GraphQl\Query\Resolver\BatchServiceContractResolverInterface",
];

pub fn requests(shop: &Shop<'_>, suspects: &Suspects<'_>) -> Result<Vec<Request>> {
    let mut found = Vec::new();
    for role in [ROLE, DECLARED] {
        let entries = shop.snapshot.linked(role)?.scan(&ENTRY_POINTS, "")?.into_iter().flatten();
        // The setup application has a container of its own.
        let entries = entries.filter(|entry| !entry.class.starts_with(r"Magento\Setup\"));
        for entry in entries.filter(|entry| suspects.holds(&entry.place.file)) {
            let subject = match entry.kind {
                Subject::Event => format!("the observer of `{}`", entry.name),
                Subject::Api => format!("the service of `{}`", entry.name),
                Subject::GraphQl => format!("the resolver of `{}`", entry.name),
                Subject::Cron => format!("the cron job `{}`", entry.name),
                kind => format!("the {kind} `{}`", entry.name),
            };
            let contract = contract(shop, &entry)?;
            let given = match (entry.kind, entry.method.as_str()) {
                (Subject::Indexer, method) if method != "execute" => {
                    Given::Named(&["data", "indexStructure"])
                }
                _ => Given::NOTHING,
            };
            for reach in reaches(shop, &entry)? {
                let request = Request::new(&subject, &entry.class, entry.place.clone(), reach);
                found.push(Request { given, contract: contract.clone(), ..request });
            }
            if entry.kind == Subject::Api {
                found.extend(parameters(shop, &entry, suspects)?);
            }
        }
    }
    Ok(found)
}

fn reaches(shop: &Shop<'_>, entry: &EntryPoint) -> Result<Vec<Reach>> {
    Ok(match (entry.kind, entry.area) {
        (Subject::Event, Area::Global) => {
            match areas_of_event(shop, &shop.snapshot.dispatches_of(&entry.name)?)? {
                Some(areas) => areas.into_iter().map(Reach::In).collect(),
                None => vec![Reach::Anywhere],
            }
        }
        (Subject::Total, _) => vec![Reach::Anywhere],
        // The handler of a topic runs wherever a message is published.
        (Subject::Topic, _) => vec![Reach::Somewhere],
        (_, area) => vec![Reach::In(area)],
    })
}

fn contract(shop: &Shop<'_>, entry: &EntryPoint) -> Result<Contract> {
    // Of the other kinds, the indexer has reported a class without the method.
    if !matches!(entry.kind, Subject::GraphQl | Subject::Command)
        && shop
            .types
            .method(&shop.di().built(&entry.class, entry.area)?.class, &entry.method)?
            .is_none()
    {
        return Ok(Contract::Free);
    }
    Ok(Contract::Type(match (entry.kind, entry.method.as_str()) {
        (Subject::Event, _) => &[r"Magento\Framework\Event\ObserverInterface"],
        (Subject::Indexer, "execute") => &[r"Magento\Framework\Mview\ActionInterface"],
        (Subject::Indexer, _) => &[r"Magento\Framework\Indexer\ActionInterface"],
        (Subject::Section, _) => &[r"Magento\Customer\CustomerData\SectionSourceInterface"],
        (Subject::Command, _) => &[r"Symfony\Component\Console\Command\Command"],
        (Subject::Total, _) if entry.name.starts_with("quote/") => {
            &[r"Magento\Quote\Model\Quote\Address\Total\AbstractTotal"]
        }
        (Subject::Total, _) => &[r"Magento\Sales\Model\Order\Total\AbstractTotal"],
        (Subject::GraphQl, "resolve") => RESOLVERS,
        (Subject::GraphQl, "getIdentities") => {
            &[r"Magento\Framework\GraphQl\Query\Resolver\IdentityInterface"]
        }
        (Subject::GraphQl, method) => return Ok(Contract::Method(method.to_owned())),
        _ => return Ok(Contract::Free),
    }))
}

/// `ServiceInputProcessor` has the object manager create each object that a caller sends.
fn parameters(
    shop: &Shop<'_>,
    entry: &EntryPoint,
    suspects: &Suspects<'_>,
) -> Result<Vec<Request>> {
    let method = shop.types.method(&entry.class, &entry.method)?;
    let Some(method) = method.filter(|it| suspects.holds(&it.owner.file)) else {
        return Ok(Vec::new());
    };
    let requests = method.parameters.iter().filter_map(|parameter| {
        let listed = || parameter.documented_hint.as_deref()?.strip_suffix("[]");
        let subject = format!("the input ${} of `{}`", parameter.name, entry.name);
        let place = parameter_place(&method.owner, parameter);
        let class = parameter.class().or_else(listed)?;
        let request = Request::new(subject, class, place, Reach::In(entry.area));
        Some(Request { given: Given::Anything, ..request })
    });
    Ok(requests.collect())
}

/// `Setup\Patch\PatchReader` takes every file in a module's two folders for a patch.
pub fn patch(shop: &Shop<'_>, file: FileRef<'_>) -> Result<Option<Request>> {
    let Some((_, inner)) = file.path.split_once("/Setup/Patch/") else { return Ok(None) };
    let (given, contract): (&[&str], &[&str]) = match inner.split_once('/') {
        Some((_, name)) if name.contains('/') || !name.ends_with(".php") => return Ok(None),
        Some(("Data", _)) => {
            (&["moduleDataSetup"], &[r"Magento\Framework\Setup\Patch\DataPatchInterface"])
        }
        Some(("Schema", _)) => {
            (&["schemaSetup"], &[r"Magento\Framework\Setup\Patch\PatchInterface"])
        }
        _ => return Ok(None),
    };
    let module = file.class.component.as_deref().unwrap_or_default();
    let name = format!("{module}/Setup/Patch/{}", inner.trim_end_matches(".php"));
    let name = name.replacen('_', "/", 1).replace('/', "\\");
    Ok(shop.types.class(&name)?.map(|class| Request {
        given: Given::Named(given),
        contract: Contract::Type(contract),
        ..Request::new("the setup patch", &name, class.place(), Reach::In(Area::Global))
    }))
}
