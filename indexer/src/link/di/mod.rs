//! Dependency injection: preferences, virtual types, arguments and plugins, in each area.
//!
//! The files of each scope are merged and [`read`], the scopes are laid over one another
//! ([`config`]), and then every type inherits its [`arguments`] and [`plugins`].

mod arguments;
mod chain;
mod check;
mod config;
mod declarations;
mod hooks;
mod inheritance;
mod plugins;
mod read;
mod relations;
mod release;
mod scope;
mod targets;

use magesnap_format::Result;
use magesnap_format::records::di::{DI, SETUPS, Setup, UNINTERCEPTED};
use magesnap_format::records::file::Area;
use magesnap_format::records::hierarchy::DEVELOPMENT;

use self::arguments::Arguments;
use self::check::Checks;
use self::config::Config;
use self::plugins::Plugins;
use self::relations::Relations;
use self::release::Release;
use self::scope::Scope;
use super::dom::{self, AppEtc, ConfigType, Id, LoadOrder, References};
use super::{Linked, Shop, Stage, TYPES};

pub const STAGE: Stage = Stage {
    role: DI,
    reads: |file| DI_XML.reads(file),
    after: &[TYPES, DEVELOPMENT.role, dom::ALIASES.role],
    link,
};

/// Mirrors `ObjectManager\Config\Reader\Dom`.
const DI_XML: ConfigType = ConfigType::new(
    "di.xml",
    &[
        ("/config/preference", Id::One("for")),
        ("/config/(type|virtualType)", Id::One("name")),
        ("/config/(type|virtualType)/plugin", Id::One("name")),
        ("/config/(type|virtualType)/arguments/argument(/item)*", Id::One("name")),
    ],
)
.with_type_attribute("xsi:type")
.with_areas()
.with_app_etc(AppEtc::Apart);

/// A row of [`SETUPS`]: one name's setup in each area that has its own.
type Setups = Vec<(Area, Setup)>;

/// What every step needs to know of the shop.
struct Context<'a> {
    shop: &'a Shop<'a>,
    references: References<'a>,
    load_order: LoadOrder<'a>,
    release: Release,
}

fn link(shop: &Shop<'_>, out: &mut Linked) -> Result<()> {
    let context = Context {
        shop,
        references: References::new(shop),
        load_order: LoadOrder::new(shop.components),
        release: Release::of(shop)?,
    };
    let (scopes, disabled) = read_scopes(&context, out)?;
    let relations = Relations::new(shop, &scopes)?;
    let mut arguments = Arguments::new(&relations, &context.release);
    let mut plugins = Plugins::new(shop, &relations);

    let (configs, setups) = set_up(&scopes, &relations, &mut arguments, &mut plugins)?;
    for (name, setups) in setups.iter().enumerate().filter(|(_, setups)| !setups.is_empty()) {
        out.put(&SETUPS, relations.name(name), setups);
    }

    declarations::write(&context, &scopes, &disabled, &mut plugins, out)?;

    // An update waits for this stage alone, so its two slowest steps run side by side.
    let checks = Checks {
        context: &context,
        relations: &relations,
        scopes: &scopes,
        configs: &configs,
        setups: &setups,
        plugins: &plugins,
    };
    let (checked, targeted) = rayon::join(
        || checks.run(),
        || targets::write(&context, &relations, &setups, &plugins, out),
    );
    targeted?;
    out.merge(checked?);
    arguments.write(out);
    plugins.write(out);
    out.tables.put_only(&UNINTERCEPTED, &context.release.unintercepted);
    Ok(())
}

/// The configuration of each area, in the order of [`Area::ALL`], and the setups of each name.
fn set_up(
    scopes: &[Scope],
    relations: &Relations,
    arguments: &mut Arguments<'_>,
    plugins: &mut Plugins<'_>,
) -> Result<(Vec<Config>, Vec<Setups>)> {
    let mut configs: Vec<Config> = Vec::new();
    let mut setups = vec![Setups::new(); relations.len()];
    for &area in Area::ALL {
        // The global area comes first, and each of the others is laid over it.
        let below = configs.first().cloned().unwrap_or_else(|| Config::new(relations));
        let own = scopes.iter().filter(|scope| scope.area == area);
        let config = below.extended(own, relations, arguments);
        let inherited = arguments.inherit(&config).into_iter().zip(plugins.inherit(&config)?);
        for (name, (arguments, interception)) in inherited.enumerate() {
            let setup = Setup { arguments, interception, ..config.own_setup(name) };
            if setup != *Setup::in_area(&setups[name], Area::Global).unwrap_or(&Setup::default()) {
                setups[name].push((area, setup));
            }
        }
        configs.push(config);
    }
    Ok((configs, setups))
}

/// The scopes in the order in which Magento loads them, and one for each file of a disabled module.
fn read_scopes(context: &Context<'_>, out: &mut Linked) -> Result<(Vec<Scope>, Vec<Scope>)> {
    let primary = DI_XML.merge_primary(context.shop, out)?;
    let mut scopes = vec![read::scope(context, &primary, Area::Global, &mut out.findings)?];
    let mut disabled = Vec::new();
    for &area in Area::ALL {
        let merged = DI_XML.merge(context.shop, area, out)?;
        out.findings.extend(check::accidental_overrides(context, &merged.root));
        scopes.push(read::scope(context, &merged.root, area, &mut out.findings)?);
        for root in &merged.disabled {
            disabled.push(read::scope(context, root, area, &mut Vec::new())?);
        }
    }
    Ok((scopes, disabled))
}
