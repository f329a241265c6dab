//! The snapshot, and what only it can tell.

use std::path::Path;

use anyhow::Result;
use magesnap_analysis::themes::{self, ThemeNote};
use magesnap_analysis::{Analysis, Deadline, Shop};
use magesnap_format::manifest::MANIFEST_FILE;
use magesnap_format::records::file::Area;
use magesnap_format::rules::UNREAD_FILE;
use magesnap_format::{Scope, Snapshot};
use magesnap_server::answer::counted;
use magesnap_server::mount::is_stale;
use rayon::prelude::*;

use super::line::Line;
use crate::commands::megabytes;

pub fn lines(folder: &Path, root: &Path, program: &str) -> Vec<Line> {
    if !folder.join(MANIFEST_FILE).exists() {
        let found = format!("none in {}, so the theme and the model are unknown", folder.display());
        return vec![Line::gap("Snapshot", found, format!("Run `{program} index`."))];
    }
    read(folder, root, program).unwrap_or_else(|error| {
        vec![Line::gap("Snapshot", error, format!("Run `{program} index --force`."))]
    })
}

fn read(folder: &Path, root: &Path, program: &str) -> Result<Vec<Line>> {
    let analysis = Analysis::new(Snapshot::open(folder)?);
    let (snapshot, manifest) = (&analysis.snapshot, analysis.snapshot.manifest());
    snapshot.open_all()?;
    let changed = snapshot.files(Scope::All)?.par_iter().filter(|it| is_stale(root, it)).count();
    let (size, index) =
        (megabytes(manifest.sizes().values().sum()), format!("Run `{program} index`."));
    let found = format!("{} ({size}) in {}", manifest.id(), folder.display());
    let mut lines = vec![if !snapshot.has_spans() {
        Line::gap("Snapshot", format!("{found} is too old for `check` and editors"), index)
    } else if changed > 0 {
        let found = format!("{found}, {} since changed or gone", counted(changed, "file"));
        Line::note("Snapshot", found, index)
    } else {
        Line::ok("Snapshot", format!("{found} is sound, and no indexed file has changed"))
    }];
    lines.extend(snapshot.gaps()?.iter().filter(|it| it.rule == UNREAD_FILE).map(|it| {
        Line::gap("Snapshot", &it.message, "Mend the file, or name it in .magesnapignore.")
    }));
    lines.push(match &manifest.model {
        Some(model) => Line::ok("Model", format!("{}, run by {}", model.name, model.engine)),
        None => Line::note(
            "Model",
            "none, so search goes by words alone",
            format!("Run `{program} index --vectors`; without a network, with `--model DIR`."),
        ),
    });
    lines.push(theme(&analysis.shop(Deadline::never()))?);
    Ok(lines)
}

fn theme(shop: &Shop<'_>) -> Result<Line> {
    let chosen = themes::choices(shop, None, Some(Area::Frontend))?.pop().map(|it| it.note);
    let Some(ThemeNote { theme: Some(name), theme_reason, theme_warning, .. }) = chosen else {
        return Ok(Line::ok("Theme", "none, so storefront answers come from modules alone"));
    };
    if let Some(fault) = theme_warning {
        let found = format!("{name}: {}", fault.message);
        return Ok(Line::gap("Theme", found, "Install its parent, or mend its theme.xml."));
    }
    let found = format!("{name} ({})", theme_reason.unwrap_or_default());
    // Only the database knows which theme the admin has chosen.
    let remedy = "If the admin has chosen another, pass `theme` to the storefront's tools.";
    Ok(Line::note("Theme", found, remedy))
}
