//! Dependency injection: preferences, virtual types, arguments and plugins, in each area.
//!
//! The files of each scope are merged and [`read`], the scopes are laid over one another
//! ([`config`]), and then every type inherits its [`arguments`] and [`plugins`].

mod arguments;
mod chain;
mod check;
mod config;
mod declarations;
mod extend;
mod hooks;
mod ids;
mod inheritance;
mod plugins;
mod read;
mod relations;
mod scope;
mod targets;

use itertools::izip;
use magesnap_format::Result;
use magesnap_format::records::di::{DI, SETUPS, SKIPS_INTERNAL_METHODS, Setup, UNINTERCEPTED};
use magesnap_format::records::file::Area;
use magesnap_format::records::hierarchy::{DEVELOPMENT, PRODUCTION};
use magesnap_lookup::etc;
use rayon::prelude::*;

use self::arguments::Arguments;
use self::check::Checks;
use self::config::Config;
use self::declarations::Declared;
pub use self::hooks::proceeding;
use self::ids::StoredIds;
use self::plugins::Plugins;
use self::relations::{NameId, Relations};
use self::scope::Scope;
use super::dom::{self, LoadOrder, References};
use super::release::DiRules;
use super::{Linked, Sources, Stage, TYPES};

pub const STAGE: Stage = Stage {
    role: DI,
    reads: |file| etc::DI.reads(file),
    takes: Stage::ALL,
    after: &[TYPES, DEVELOPMENT.role, dom::ALIASES.role],
    link,
};

/// A row of [`SETUPS`]: one name's setup in each area that has its own.
type Setups = Vec<(Area, Setup)>;

/// What every step needs to know of the shop.
struct Context<'a> {
    shop: &'a Sources<'a>,
    references: References<'a>,
    load_order: LoadOrder<'a>,
    release: DiRules,
}

/// An update waits for this stage alone, so whatever can runs side by side.
fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let context = Context {
        shop,
        references: References::new(shop),
        load_order: LoadOrder::new(shop.components),
        release: DiRules::read(shop)?,
    };
    let (scopes, types) =
        rayon::join(|| read_scopes(&context, out), || shop.snapshot.scan(&PRODUCTION.types, ""));
    let (scopes, disabled) = scopes?;
    let relations = Relations::new(shop, types?, &scopes)?;
    let mut arguments = Arguments::new(&relations, &context.release);
    let mut plugins = Plugins::new(shop, &relations);

    let configs = configure(&scopes, &relations, &mut arguments);
    let setups = set_up(&configs, &relations, &mut arguments, &mut plugins)?;
    let declarations = Declared::new(&scopes, &disabled, &mut plugins)?;
    let checks = Checks {
        context: &context,
        relations: &relations,
        scopes: &scopes,
        configs: &configs,
        setups: &setups,
        plugins: &plugins,
    };
    let mut interceptions = StoredIds::default();
    let (checked, written) = rayon::join(
        || checks.run(),
        || {
            let arguments = arguments.write(out);
            for (name, setups) in setups.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
                let (name, mut setups) = (relations.name(name), setups.clone());
                for (_, setup) in &mut setups {
                    setup.arguments.iter_mut().for_each(|id| *id = arguments.of(*id));
                    setup.interception =
                        setup.interception.map(|id| interceptions.assign(id, name));
                }
                out.put(&SETUPS, name, &setups);
            }
            declarations.write(&context, out)?;
            targets::write(&context, &relations, &setups, &plugins, out)
        },
    );
    written?;
    out.merge(checked?);
    plugins.write(&interceptions, out);
    let exclusions = &context.release.exclusions;
    out.tables.put_only(&UNINTERCEPTED, &exclusions.names);
    out.tables.put_only(&SKIPS_INTERNAL_METHODS, &exclusions.internal_methods);
    Ok(())
}

/// The configuration of each area, in the order of [`Area::ALL`].
fn configure(
    scopes: &[Scope],
    relations: &Relations,
    arguments: &mut Arguments<'_>,
) -> Vec<Config> {
    let mut configs: Vec<Config> = Vec::new();
    for &area in Area::ALL {
        // The global area comes first, and each of the others is laid over it.
        let below = configs.first().cloned().unwrap_or_else(|| Config::new(relations));
        let own = scopes.iter().filter(|scope| scope.area == area);
        configs.push(below.extended(own, relations, arguments));
    }
    configs
}

/// The setups of each name.
fn set_up(
    configs: &[Config],
    relations: &Relations,
    arguments: &mut Arguments<'_>,
    plugins: &mut Plugins<'_>,
) -> Result<Vec<Setups>> {
    let (lists, interceptions) = rayon::join(
        || Vec::from_iter(configs.iter().map(|config| arguments.inherit(config))),
        || configs.iter().map(|config| plugins.inherit(config)).collect::<Result<Vec<_>>>(),
    );
    let interceptions = interceptions?;
    let setups_of = |name: NameId| {
        let mut setups = Setups::new();
        for (&area, config, lists, ids) in izip!(Area::ALL, configs, &lists, &interceptions) {
            let (arguments, interception) = (arguments.ids(lists[name]).to_vec(), ids[name]);
            let is_too_deep = relations.is_too_deep(name) || config.has_too_many_bases(name);
            let setup = Setup { arguments, interception, is_too_deep, ..config.own_setup(name) };
            if setup != *Setup::in_area(&setups, Area::Global).unwrap_or(&Setup::default()) {
                setups.push((area, setup));
            }
        }
        setups
    };
    Ok((0..configs[0].len()).into_par_iter().map(setups_of).collect())
}

/// The scopes in the order in which Magento loads them, and one for each file of a disabled module.
fn read_scopes(context: &Context<'_>, out: &mut Linked) -> Result<(Vec<Scope>, Vec<Scope>)> {
    let primary = dom::merge_primary(&etc::DI, context.shop, out)?;
    let mut scopes = vec![read::scope(context, &primary, Area::Global, &mut out.findings)?];
    let mut disabled = Vec::new();
    let areas = Area::ALL.par_iter().with_max_len(1).map(|&area| read_area(context, area));
    for (scope, switched_off, linked) in areas.collect::<Result<Vec<_>>>()? {
        scopes.push(scope);
        disabled.extend(switched_off);
        out.merge(linked);
    }
    Ok((scopes, disabled))
}

fn read_area(context: &Context<'_>, area: Area) -> Result<(Scope, Vec<Scope>, Linked)> {
    let mut out = Linked::default();
    let merged = dom::merge(&etc::DI, context.shop, area, &mut out)?;
    out.findings.extend(check::accidental_overrides(context, &merged.root));
    let scope = read::scope(context, &merged.root, area, &mut out.findings)?;
    let read_disabled = |root| read::scope(context, root, area, &mut Vec::new());
    Ok((scope, merged.disabled.iter().map(read_disabled).collect::<Result<_>>()?, out))
}
