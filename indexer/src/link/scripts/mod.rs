//! RequireJS: each theme's configuration, and what scripts, templates and layouts load.

mod check;
mod config;
mod merge;
mod uses;
mod view_file;
mod xml;

use magesnap_format::records::di::DI;
use magesnap_format::records::file::{File, FileKind, Language};
use magesnap_format::records::requirejs::{ROLE, USES_ROLE};
use magesnap_format::records::script::CONFIG_FILE;
use magesnap_format::records::theme;

use super::Stage;

pub const CONFIG: Stage = Stage {
    role: ROLE,
    reads: |file| file.name() == CONFIG_FILE,
    takes: Stage::ALL,
    after: &[theme::ROLE],
    link: config::link,
};

pub const USES: Stage = Stage {
    role: USES_ROLE,
    reads: is_view_file,
    takes: uses::takes,
    after: &[theme::ROLE, ROLE, DI],
    link: uses::link,
};

fn is_view_file(file: &File) -> bool {
    match file.class.language {
        _ if file.class.component.is_none() && !file.path.starts_with("lib/web/") => false,
        Language::JavaScript | Language::Template | Language::Html => true,
        Language::Xml => {
            matches!(file.class.kind, FileKind::Layout | FileKind::UiComponent)
                || file.path.contains("view/")
        }
        _ => false,
    }
}
