//! PHP's own rules of inheritance, over a snapshot. The linker and the server both ask here.

mod constants;
mod linked;
mod memo;

use std::ops::Deref;
use std::sync::Arc;

use foldhash::HashSet;

pub use self::linked::{Duty, Linked};
pub use self::memo::Memo;
pub use crate::class::Class;
use magesnap_format::records::code::{Body, Code};
use magesnap_format::records::facts::{CODE, SYMBOLS};
use magesnap_format::records::hierarchy::{
    DEVELOPMENT, Hierarchy, PRODUCTION, TypeEntry, type_key,
};
use magesnap_format::records::php::{Method, Modifiers, Type, TypeKind};
use magesnap_format::records::place::Place;
use magesnap_format::trace::Question;
use magesnap_format::{Result, Scope, Snapshot};

/// The types above one are followed this far. No real type has a third as many.
pub const MAX_LINEAGE: usize = 200;

/// Looks types up by name, in any case, and remembers those that it has decoded.
pub struct Types<'a> {
    snapshot: &'a Snapshot,
    hierarchies: &'static [Hierarchy],
    remembered: Arc<Remembered>,
}

/// What has been decoded of one snapshot's types, in one scope.
#[derive(Default)]
pub struct Remembered {
    classes: Memo<Option<Arc<Class>>>,
    /// By the name as it was asked for, which spares most lookups a change of case.
    lineages: Memo<Lineage>,
    linked: Memo<Option<Arc<Linked>>>,
}

impl Remembered {
    pub fn names(&self) -> usize {
        self.classes.len()
    }
}

type Lineage = Arc<[Arc<Class>]>;

/// A method, with the type that declares it.
#[derive(Debug, Clone)]
pub struct Member {
    pub owner: Arc<Class>,
    index: usize,
}

impl Member {
    pub fn is_abstract(&self) -> bool {
        self.owner.kind == TypeKind::Interface || self.modifiers.has(Modifiers::ABSTRACT)
    }

    fn declared_in(owner: &Arc<Class>, method: &str) -> Option<Self> {
        let index = owner.methods.iter().position(|m| m.name.eq_ignore_ascii_case(method))?;
        Some(Self { owner: Arc::clone(owner), index })
    }

    pub fn place(&self) -> Place {
        Place::new(&self.owner.file, self.lines.start).with_span(self.name_span)
    }
}

impl Deref for Member {
    type Target = Method;

    fn deref(&self) -> &Method {
        &self.owner.methods[self.index]
    }
}

/// A type below another.
#[derive(Debug, Clone)]
pub struct Subtype {
    pub name: String,
    /// The position, in the same list, of the type that it directly extends, implements or uses.
    /// `None` stands for the type that was asked about.
    pub through: Option<usize>,
}

impl<'a> Types<'a> {
    pub fn new(snapshot: &'a Snapshot, scope: Scope) -> Self {
        let hierarchies: &[Hierarchy] = match scope {
            Scope::Production => &[PRODUCTION],
            Scope::Development => &[DEVELOPMENT],
            Scope::All => &[PRODUCTION, DEVELOPMENT],
        };
        Self { snapshot, hierarchies, remembered: Arc::default() }
    }

    /// Shares what is decoded with other readers of the same snapshot and scope.
    pub fn remembering(self, remembered: Arc<Remembered>) -> Self {
        Self { remembered, ..self }
    }

    /// A type's name, file and direct supertypes, which is much cheaper than [`Self::class`].
    /// An alias gives those of the type that it stands for.
    pub fn entry(&self, name: &str) -> Result<Option<TypeEntry>> {
        match self.declared_entry(name)? {
            None => self.aliased(name)?.map_or(Ok(None), |real| self.declared_entry(&real)),
            entry => Ok(entry),
        }
    }

    /// The type for which `class_alias` makes `name` stand.
    pub fn aliased(&self, name: &str) -> Result<Option<String>> {
        let key = type_key(name);
        let mut names = self.hierarchies.iter().map(|h| self.snapshot.get(&h.aliases, &key));
        names.find_map(Result::transpose).transpose()
    }

    fn declared_entry(&self, name: &str) -> Result<Option<TypeEntry>> {
        let key = type_key(name);
        let mut entries = self.hierarchies.iter().map(|h| self.snapshot.get(&h.types, &key));
        entries.find_map(Result::transpose).transpose()
    }

    pub fn class(&self, name: &str) -> Result<Option<Arc<Class>>> {
        self.remembered
            .classes
            .get_or_make(&type_key(name), || Ok(self.decode(name)?.map(Arc::new)))
    }

    fn decode(&self, name: &str) -> Result<Option<Class>> {
        let Some(entry) = self.entry(name)? else { return Ok(None) };
        let file = self.snapshot.file_for(&entry.file, Question::Declarations(&entry.file))?;
        let Some(file) = file else { return Ok(None) };
        // Each branch of an `if` may declare one of this name.
        let namesakes = file.facts(&SYMBOLS)?.types.into_iter().filter(|t| t.name == entry.name);
        let declared =
            namesakes.min_by_key(|t| (t.lines.start != entry.line, t.parent != entry.parent));
        let declared =
            declared.map(|t| Type { parent: entry.parent, interfaces: entry.interfaces, ..t });
        Ok(declared.map(|declaration| Class::new(entry.file, file.class.clone(), declaration)))
    }

    /// The bodies of the file that declares `class`.
    pub fn code<'c>(&self, class: &'c Class) -> Result<&'c Code> {
        self.code_for(class, Question::File(&class.file))
    }

    /// The same, if any of them assigns to a property called `name`.
    pub fn code_assigning<'c>(&self, class: &'c Class, name: &str) -> Result<Option<&'c Code>> {
        let code = self.code_for(class, Question::Assigning(&class.file, name))?;
        let mut assignments = code.bodies.iter().flat_map(|body| &body.assignments);
        assignments.any(|it| it.property == name).then(|| self.code(class)).transpose()
    }

    fn code_for<'c>(&self, class: &'c Class, question: Question<'_>) -> Result<&'c Code> {
        self.snapshot.note(question);
        if let Some(code) = class.code.get() {
            return Ok(code);
        }
        let file = self.snapshot.file_for(&class.file, question)?;
        let code = file.map(|file| file.facts(&CODE)).transpose()?;
        Ok(class.code.get_or_init(|| code.unwrap_or_default()))
    }

    /// What a method does, with the values of its file. An abstract method has no body.
    pub fn body<'m>(&self, method: &'m Member) -> Result<Option<(&'m Code, &'m Body)>> {
        let code = self.code(&method.owner)?;
        let position = code.position_of(&method.owner.name, method);
        Ok(position.map(|position| (code, &code.bodies[position])))
    }

    /// The full names that end in `short_name`.
    pub fn with_short_name(&self, short_name: &str) -> Result<Vec<String>> {
        self.joined(|hierarchy| self.snapshot.get(&hierarchy.short_names, type_key(short_name)))
    }

    fn joined(
        &self,
        read: impl Fn(&Hierarchy) -> Result<Option<Vec<String>>>,
    ) -> Result<Vec<String>> {
        let lists = self.hierarchies.iter().map(read).collect::<Result<Vec<_>>>()?;
        Ok(lists.into_iter().flatten().flatten().collect())
    }

    /// The type and all above it that the shop declares, in the order in which PHP looks for a
    /// member: each class followed by its traits, up through the parents, and then the interfaces.
    pub fn lineage(&self, name: &str) -> Result<Vec<Arc<Class>>> {
        Ok(self.shared_lineage(name)?.to_vec())
    }

    /// Whether more than [`MAX_LINEAGE`] types lie above it, so that only the nearest are known.
    pub fn is_too_deep(&self, name: &str) -> Result<bool> {
        Ok(self.shared_lineage(name)?.len() > MAX_LINEAGE)
    }

    pub(crate) fn shared_lineage(&self, name: &str) -> Result<Lineage> {
        self.remembered.lineages.get_or_make(name, || Ok(self.trace_lineage(name)?.into()))
    }

    fn trace_lineage(&self, name: &str) -> Result<Vec<Arc<Class>>> {
        let (mut lineage, mut seen) = (Vec::new(), HashSet::default());
        let (mut pending, mut interfaces) = (vec![name.to_owned()], Vec::new());
        while !pending.is_empty() {
            while let Some(name) = pending.pop() {
                if lineage.len() > MAX_LINEAGE {
                    return Ok(lineage);
                }
                let Some(class) = self.class(&name)? else { continue };
                if seen.insert(class.name.clone()) {
                    pending.extend(class.parent.iter().chain(class.traits.iter().rev()).cloned());
                    interfaces.extend(class.interfaces.iter().cloned());
                    lineage.push(class);
                }
            }
            pending.extend(interfaces.drain(..).rev());
        }
        Ok(lineage)
    }

    /// Whether an object of `name` is an `instanceof` `ancestor`, which need not be declared.
    pub fn is_a(&self, name: &str, ancestor: &str) -> Result<bool> {
        let real = self.aliased(ancestor)?;
        let ancestor = real.as_deref().unwrap_or(ancestor);
        let is_it = |name: &str| name.eq_ignore_ascii_case(ancestor.trim_start_matches('\\'));
        let names_it =
            |class: &Arc<Class>| class.parent.iter().chain(&class.interfaces).any(|n| is_it(n));
        let lineage = self.shared_lineage(name)?;
        let name = lineage.first().map_or(name.trim_start_matches('\\'), |class| &class.name);
        Ok(is_it(name) || lineage.iter().any(names_it))
    }

    /// Whether it is an `instanceof` one of `ancestors`.
    pub fn is_any(&self, name: &str, ancestors: &[&str]) -> Result<bool> {
        for ancestor in ancestors {
            if self.is_a(name, ancestor)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The declaration that a call of `method` on `class` reaches.
    pub fn method(&self, class: &str, method: &str) -> Result<Option<Member>> {
        Ok(self.shared_lineage(class)?.iter().find_map(|owner| Member::declared_in(owner, method)))
    }

    /// That declaration, followed by those that it overrides or implements.
    pub fn declarations_of(&self, class: &str, method: &str) -> Result<Vec<Member>> {
        Ok(self
            .shared_lineage(class)?
            .iter()
            .filter_map(|o| Member::declared_in(o, method))
            .collect())
    }

    /// Every method that `class` has, its own first.
    pub fn methods(&self, class: &str) -> Result<Vec<Member>> {
        let mut seen = HashSet::default();
        let all = self.lineage(class)?.into_iter().flat_map(|owner| {
            (0..owner.methods.len()).map(move |index| Member { owner: Arc::clone(&owner), index })
        });
        Ok(all.filter(|member| seen.insert(member.name.to_ascii_lowercase())).collect())
    }

    /// Everything below `name`, nearest first. The users of a trait count as its subtypes.
    pub fn subtypes(&self, name: &str) -> Result<Vec<Subtype>> {
        let mut found: Vec<Subtype> = Vec::new();
        let mut seen = HashSet::from_iter([type_key(name)]);
        let mut through = None;
        loop {
            let key = type_key(through.map_or(name, |index: usize| &found[index].name));
            let below = self.joined(|hierarchy| self.snapshot.get(&hierarchy.subtypes, &key))?;
            let new = below.into_iter().filter(|name| seen.insert(type_key(name)));
            found.extend(new.map(|name| Subtype { name, through }));
            let next = through.map_or(0, |index| index + 1);
            if next == found.len() {
                return Ok(found);
            }
            through = Some(next);
        }
    }
}
