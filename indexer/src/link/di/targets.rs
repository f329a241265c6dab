//! The methods that plugins aim at, as each class has them.

use std::collections::BTreeSet;

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::di::TARGETS;
use magesnap_lookup::di;
use magesnap_lookup::types::Member;
use rayon::prelude::*;

use super::plugins::Plugins;
use super::relations::Relations;
use super::{Context, Setups};
use crate::link::Linked;

/// Notes for each class whether its interceptor overrides the methods that its plugins aim at.
pub fn write(
    context: &Context<'_>,
    relations: &Relations,
    setups: &[Setups],
    plugins: &Plugins<'_>,
    out: &mut Linked,
) -> Result<()> {
    let aims = setups.iter().enumerate().filter_map(|(name, setups)| {
        let as_class = setups.iter().filter(|(_, setup)| setup.base.is_none());
        let interceptions = as_class.filter_map(|(_, setup)| setup.interception);
        let keys: BTreeSet<&str> = interceptions.flat_map(|id| plugins.methods_of(id)).collect();
        (!keys.is_empty()).then(|| (relations.name(name), keys))
    });
    let (types, excluded) = (context.shop.types(), &context.release.exclusions);
    let rows = aims.collect_vec().into_par_iter().map(|(class, keys)| {
        let place = |method: &Member| Some(context.shop.place_of_method(method));
        let targets = keys.into_iter().map(|key| di::target(types, excluded, (class, key), place));
        Ok((class, targets.collect::<Result<Vec<_>>>()?))
    });
    for (class, targets) in rows.collect::<Result<Vec<_>>>()? {
        out.put(&TARGETS, class, &targets);
    }
    Ok(())
}
