//! What the files of a theme say of a name, on whatever page.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use magesnap_format::records::layout::{ELEMENTS, FileId, Folder, Instruction, LayoutFile};
use magesnap_format::records::place::Place;
use magesnap_lookup::design::Design;

use super::{PageFiles, Tree, element};
use crate::Result;

/// How many handles are tried in search of a page that has an element's parent.
const MAX_TRIED_PAGES: usize = 4;

/// Remembers the files that it has decoded.
pub struct Statements<'a> {
    design: &'a Design<'a>,
    /// Nothing for a file that the theme does not read.
    files: HashMap<FileId, Option<Rc<LayoutFile>>>,
}

/// An instruction that keeps its file.
pub struct Statement {
    pub file: Rc<LayoutFile>,
    position: usize,
}

impl<'a> Statements<'a> {
    pub fn new(design: &'a Design<'a>) -> Self {
        Self { design, files: HashMap::default() }
    }

    /// The instructions that declare, change or move `name`.
    pub fn naming(&mut self, name: &str) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for id in self.design.snapshot.get(&ELEMENTS, name)?.unwrap_or_default().files {
            let Some(file) = self.file(id)? else { continue };
            let found = file.instructions.iter().enumerate().filter(|(_, it)| it.name == name);
            statements
                .extend(found.map(|(position, _)| Statement { file: file.clone(), position }));
        }
        Ok(statements)
    }

    pub fn declarations(&mut self, name: &str) -> Result<Vec<Statement>> {
        let mut statements = self.naming(name)?;
        statements.retain(|statement| statement.instruction().tag.declares());
        Ok(statements)
    }

    /// A page that has the declaration: that of its own handle, or, if the parent is missing
    /// there, of a handle that pulls that one in.
    pub fn page_of(&mut self, declaration: &Statement) -> Result<PageFiles> {
        let (file, name) = (&declaration.file, &declaration.instruction().name);
        let mut handle = file.handle.clone();
        if file.folder == Folder::UiComponent
            && let Some(holder) = self.declarations(&handle)?.first()
        {
            handle.clone_from(&holder.file.handle);
        }
        let (mut pending, mut seen) = (VecDeque::from([handle.clone()]), HashSet::default());
        while let Some(next) = pending.pop_front().filter(|_| seen.len() < MAX_TRIED_PAGES) {
            let includers = self.design.includers(&next)?;
            if seen.is_empty() && includers.is_empty() {
                break;
            }
            if !seen.insert(next.clone()) {
                continue;
            }
            let page = PageFiles::load(self.design, &[next])?;
            let tree = Tree::build(&page)?;
            let top = tree.nodes.get_index_of(name).and_then(|id| tree.ancestry(id).last());
            if top.is_some_and(|top| tree.nodes[top].detached.is_none()) {
                return Ok(page);
            }
            pending.extend(includers);
        }
        PageFiles::load(self.design, &[handle])
    }

    fn file(&mut self, id: FileId) -> Result<Option<Rc<LayoutFile>>> {
        if let Some(known) = self.files.get(&id) {
            return Ok(known.clone());
        }
        let file = self.design.layout_file(id)?;
        let file = self.design.reads(id, &file.handle)?.then(|| Rc::new(file));
        self.files.insert(id, file.clone());
        Ok(file)
    }
}

impl Statement {
    pub fn instruction(&self) -> &Instruction {
        &self.file.instructions[self.position]
    }

    pub fn place(&self) -> Place {
        self.file.place(self.instruction().line)
    }

    /// What it does to an element that it does not declare.
    pub fn change(&self) -> Option<String> {
        element::describe(self.instruction()).filter(|_| !self.instruction().tag.declares())
    }
}
