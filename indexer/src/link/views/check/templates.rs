//! Templates that layout names but no file has, and overrides whose original is gone.

use magesnap_format::records::facts::Index;
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::layout::{Instruction, Tag};
use magesnap_format::{FileRef, Result, Scope};
use magesnap_lookup::design::{Design, ViewId, ViewKind};
use magesnap_lookup::layouts;

use super::Active;
use crate::link::views::collect::ORPHANED_OVERRIDE;
use crate::link::{Linked, Shop};

const MISSING_TEMPLATE: &str = "missing-template";

pub struct Templates<'a> {
    shop: &'a Shop<'a>,
    is_whole_shop: bool,
}

impl<'a> Templates<'a> {
    pub fn new(shop: &'a Shop<'a>, is_whole_shop: bool) -> Self {
        Self { shop, is_whole_shop }
    }

    /// A template is missing only if it is so in every theme that reads the file.
    pub fn check_layout(&self, active: &[Active<'_>], out: &mut Linked) -> Result<()> {
        for Active { file, designs } in active {
            for instruction in &file.instructions {
                for (id, line) in self.named_by(instruction)? {
                    let missing = designs.iter().map(|design| self.is_missing(design, &id, 0));
                    if !itertools::process_results(missing, |mut all| all.all(|it| it))? {
                        continue;
                    }
                    let message = format!(
                        "the block `{}` has the template {id}, which neither a theme nor the module \
                         has; Magento fails with \"Invalid template file\" when it draws the block",
                        instruction.name
                    );
                    out.findings.push(Finding::error(MISSING_TEMPLATE, file.place(line), message));
                }
            }
        }
        Ok(())
    }

    /// Those whose module is certain: it is written out, or a real class tells it.
    fn named_by(&self, instruction: &Instruction) -> Result<Vec<(ViewId, u32)>> {
        let mut ids = Vec::new();
        let is_block = matches!(instruction.tag, Tag::Block | Tag::ReferenceBlock);
        for (template, line) in instruction.templates().filter(|_| is_block) {
            let class = instruction.class().filter(|_| !template.contains("::"));
            let class = class.map(|class| self.shop.types().entry(class)).transpose()?.flatten();
            let id = ViewId::of_block_template(template, class.as_ref().map_or("", |it| &it.name));
            if id.module.is_some() && id.path.ends_with(".phtml") {
                ids.push((id, line));
            }
        }
        Ok(ids)
    }

    /// Whether the shop proves that there is no such file, but in the first `themes` themes.
    fn is_missing(&self, design: &Design<'_>, id: &ViewId, themes: usize) -> Result<bool> {
        let paths = design.candidates(id, None)?;
        Ok(!paths.iter().skip(themes).any(|path| self.shop.file(path).is_some())
            && design.left_out(id)?.is_none()
            && design.fault().is_none()
            && (self.is_whole_shop || self.has_module(id)))
    }

    fn has_module(&self, id: &ViewId) -> bool {
        id.module.as_ref().is_some_and(|name| self.shop.components.named(name).is_some())
    }

    /// A theme may bring templates of its own, so one counts as an override only if nothing names
    /// it. One for a module that is not installed is how a theme supports that module.
    pub fn check_overrides(&self, designs: &[Design<'_>], out: &mut Linked) -> Result<()> {
        for design in designs.iter().filter(|design| design.fault().is_none()) {
            let Some(theme) = design.theme() else { continue };
            let component = Some(theme.full_name());
            let files = self.shop.files_under(&theme.folder).iter();
            for file in files.filter(|file| file.class.component == component) {
                let Some(id) = ViewId::of_file(self.shop.components, file) else { continue };
                if id.kind == ViewKind::Static
                    || !self.has_module(&id)
                    || !self.is_missing(design, &id, 1)?
                    || self.is_named(&id)?
                {
                    continue;
                }
                let message = format!(
                    "this overrides {id}, which neither the module nor a parent theme has, and no \
                     layout or PHP names it; the original may have been moved or removed"
                );
                out.findings.push(Finding::warning(ORPHANED_OVERRIDE, file.place(1), message));
            }
        }
        Ok(())
    }

    fn is_named(&self, id: &ViewId) -> Result<bool> {
        // These are the files that this stage or those before it have declared.
        let is_declared = |file: &FileRef<'_>| match file.class.language {
            Language::Php => file.class.kind != FileKind::Settings,
            _ => file.name() == "di.xml" || self.shop.file(&file.path).is_some(),
        };
        let snapshot = self.shop.snapshot;
        let naming = snapshot.files_with(Index::Text, &id.to_string(), Scope::Production)?;
        Ok(naming.iter().any(is_declared) || !layouts::template_uses(snapshot, id)?.is_empty())
    }
}
