//! What a page's instructions come to, before any tree is built. Mirrors the readers in
//! `View\Layout\Reader`, and the `ScheduledStructure` that they fill.

use foldhash::HashMap;
use indexmap::IndexMap;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::layout::{Folder, Instruction, LayoutFile, Tag};

use super::{MAX_DEPTH, PageFiles, PlacedInstruction};
use crate::Result;

#[derive(Default)]
pub struct Schedule<'a> {
    pub declarations: IndexMap<String, Declaration<'a>>,
    /// What shapes each element: its declaration, and the references before and after that.
    pub steps: IndexMap<String, Vec<PlacedInstruction<'a>>>,
    /// Only the last move of an element counts.
    pub moves: IndexMap<String, PlacedInstruction<'a>>,
    pub removals: IndexMap<String, PlacedInstruction<'a>>,
    /// The instructions that later ones have undone, by the name of their element.
    pub ineffective: HashMap<String, Vec<Ineffective>>,
    /// The names from the root down to each element, as they were when it was declared.
    paths: HashMap<String, String>,
    anonymous: usize,
}

pub struct Declaration<'a> {
    pub step: PlacedInstruction<'a>,
    pub parent: Option<String>,
}

impl<'a> Schedule<'a> {
    pub fn read(page: &'a PageFiles) -> Result<Self> {
        let mut schedule = Self::default();
        for file in &page.frame {
            schedule.read_file(page, file, &|instruction| instruction.is_lost_in_page_layout)?;
        }
        for file in &page.files {
            schedule.read_file(page, file, &|_| false)?;
        }
        Ok(schedule)
    }

    fn read_file(
        &mut self,
        page: &'a PageFiles,
        file: &'a LayoutFile,
        is_skipped: &dyn Fn(&Instruction) -> bool,
    ) -> Result<()> {
        let mut names: Vec<String> = Vec::with_capacity(file.instructions.len());
        for instruction in &file.instructions {
            let step = PlacedInstruction { file, instruction };
            let mut name = instruction.name.clone();
            match instruction.tag {
                _ if is_skipped(instruction) => {}
                Tag::Move => {
                    let earlier = self.moves.insert(name.clone(), step);
                    self.undo(&name, "a move", earlier, step);
                }
                Tag::ReferenceBlock | Tag::ReferenceContainer => self.refer(&name, step),
                Tag::Block | Tag::Container | Tag::UiComponent => {
                    let parent = instruction.parent.and_then(|at| names.get(at as usize));
                    let parent = parent.filter(|parent| !parent.is_empty()).cloned();
                    if name.is_empty() {
                        name = self.anonymous_name(parent.as_deref());
                    }
                    self.declare(&name, Declaration { step, parent })?;
                }
            }
            // The blocks of a UI component do not bring further components.
            if instruction.tag == Tag::UiComponent && file.folder != Folder::UiComponent {
                self.read_embedded(page, &name)?;
            }
            names.push(name);
        }
        Ok(())
    }

    fn read_embedded(&mut self, page: &'a PageFiles, component: &str) -> Result<()> {
        let files = page.embedded.get(component).map_or(&[][..], Vec::as_slice);
        for (position, file) in files.iter().enumerate() {
            let is_replaced = |instruction: &Instruction| {
                let mut later = files[position + 1..].iter().flat_map(|it| &it.instructions);
                later.any(|other| other.content == instruction.content)
            };
            self.read_file(page, file, &is_replaced)?;
        }
        Ok(())
    }

    fn anonymous_name(&mut self, parent: Option<&str>) -> String {
        let key = format!("{}_schedule_block", parent.unwrap_or_default());
        self.anonymous += 1;
        format!("{}{}", key.trim_matches('_').to_ascii_lowercase(), self.anonymous - 1)
    }

    fn declare(&mut self, name: &str, declaration: Declaration<'a>) -> Result<()> {
        let step = declaration.step;
        let above = declaration.parent.as_ref().and_then(|parent| self.paths.get(parent));
        let path = above.map_or_else(|| name.to_owned(), |above| format!("{above}/{name}"));
        if path.matches('/').nth(MAX_DEPTH).is_some() {
            return Err(step.too_deep());
        }
        // Declaring a name again wipes what was said of it, and its children if it stays in place.
        if let Some(earlier) = self.declarations.get(name).map(|earlier| earlier.step) {
            self.undo(name, "a declaration", Some(earlier), step);
            self.steps.swap_remove(name);
            let below = format!("{path}/");
            let children = self.paths.extract_if(|_, path| path.starts_with(&below));
            for (child, _) in children.collect::<Vec<_>>() {
                let earlier = self.declarations.shift_remove(&child).map(|it| it.step);
                self.undo(&child, "a declaration", earlier, step);
                self.steps.shift_remove(&child);
            }
        }
        self.paths.insert(name.to_owned(), path);
        self.declarations.insert(name.to_owned(), declaration);
        let steps = self.steps.entry(name.to_owned()).or_default();
        if step.instruction.tag == Tag::UiComponent {
            steps.clear();
        }
        steps.push(step);
        Ok(())
    }

    fn refer(&mut self, name: &str, step: PlacedInstruction<'a>) {
        match step.instruction.flag("remove") {
            Some(true) => {
                self.removals.insert(name.to_owned(), step);
                return;
            }
            // PHP takes "0" for no value at all.
            Some(false) if step.instruction.attribute("remove") != Some("0") => {
                let earlier = self.removals.shift_remove(name);
                self.undo(name, "a removal", earlier, step);
            }
            _ => {}
        }
        self.steps.entry(name.to_owned()).or_default().push(step);
    }

    fn undo(
        &mut self,
        name: &str,
        what: &str,
        earlier: Option<PlacedInstruction<'a>>,
        later: PlacedInstruction<'a>,
    ) {
        if let Some(earlier) = earlier {
            let reason = format!("{} by {}", Ineffective::OVERRIDDEN, later.place());
            let ignored = Ineffective::new(format!("{what} of {name}"), reason, earlier.place());
            self.ineffective.entry(name.to_owned()).or_default().push(ignored);
        }
    }
}
