//! A type as PHP links it: joined with its parent, its traits and its interfaces, PHP's own too.

use std::sync::Arc;

use foldhash::HashMap;
use magesnap_format::Result;
use magesnap_format::records::hierarchy::type_key;
use magesnap_format::records::php::{Adaptation, Method, Modifiers, Type};

use super::{Class, Member, Types};
use crate::builtin::Builtin;

const CONSTRUCTOR: &str = "__construct";

/// Mirrors `zend_do_link_class`.
#[derive(Debug)]
pub struct Linked {
    pub class: Arc<Class>,
    pub parent: Option<Arc<Linked>>,
    pub traits: Vec<Arc<Linked>>,
    /// The type and all above it, in the order in which PHP looks for a property or a constant.
    pub lineage: Vec<Arc<Class>>,
    /// Whether every type above it is known.
    pub knows_lineage: bool,
    /// Whether all its members are known too.
    pub knows_members: bool,
    /// The pairs of methods that PHP compares as it links this type.
    pub duties: Vec<Duty>,
    /// Namesakes from two traits, of which nothing picks one.
    pub collisions: Vec<(Member, Member)>,
    /// What it has on top of its parent, by the name in lower case.
    added: HashMap<String, Member>,
    /// The abstract constructor that binds every constructor below it.
    abstract_constructor: Option<Member>,
}

/// A method that must be able to stand for another.
#[derive(Debug)]
pub struct Duty {
    pub method: Member,
    pub target: Member,
    /// The abstract method of a trait does not bind the visibility.
    pub is_of_trait: bool,
}

impl Types<'_> {
    /// Nothing for a type that is not declared.
    pub fn linked(&self, name: &str) -> Result<Option<Arc<Linked>>> {
        self.link(name, &mut Vec::new())
    }

    fn link(&self, name: &str, below: &mut Vec<String>) -> Result<Option<Arc<Linked>>> {
        if below.iter().any(|it| it.eq_ignore_ascii_case(name)) {
            return Ok(None);
        }
        self.remembered.linked.get_or_make(name, || {
            let builtin = Builtin::named(name);
            let class = match builtin {
                Some(builtin) => Some(Arc::clone(builtin.class())),
                None if self.is_too_deep(name)? => None,
                None => self.class(name)?,
            };
            let Some(class) = class else { return Ok(None) };
            below.push(name.to_owned());
            let mut knows_lineage = true;
            let mut link_all = |names: &[String]| {
                let all = names.iter().map(|name| self.link(name, below));
                let all = Vec::from_iter(all.collect::<Result<Vec<_>>>()?.into_iter().flatten());
                knows_lineage &= all.len() == names.len();
                Ok::<_, magesnap_format::Error>(all)
            };
            let parent = link_all(class.parent.as_slice())?.pop();
            let (traits, interfaces) = (link_all(&class.traits)?, link_all(&class.interfaces)?);
            below.pop();
            let mut linked = Linked::new(class, parent, traits, &interfaces);
            linked.knows_lineage &= knows_lineage;
            linked.knows_members &= knows_lineage && builtin.is_none_or(|it| it.is_listed);
            Ok(Some(Arc::new(linked)))
        })
    }
}

impl Linked {
    /// The declaration that a call reaches. One from a trait has the trait's file, and the name of
    /// the type that uses it.
    pub fn method(&self, name: &str) -> Option<&Member> {
        let key = name.to_ascii_lowercase();
        self.with_parents().find_map(|it| it.added.get(&key))
    }

    /// In no order.
    pub fn methods(&self) -> impl Iterator<Item = &Member> {
        self.methods_that(|_| true)
    }

    pub fn abstract_methods(&self) -> impl Iterator<Item = &Member> {
        self.methods_that(Member::is_abstract)
    }

    pub fn is_a(&self, ancestor: &str) -> bool {
        self.lineage.iter().any(|it| it.name.eq_ignore_ascii_case(ancestor))
    }

    fn methods_that(&self, is_wanted: fn(&Member) -> bool) -> impl Iterator<Item = &Member> {
        let all = self.with_parents().flat_map(|it| it.added.values());
        all.filter(move |it| {
            is_wanted(it) && self.method(&it.name).is_some_and(|found| std::ptr::eq(found, *it))
        })
    }

    fn with_parents(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| it.parent.as_deref())
    }

    fn new(
        class: Arc<Class>,
        parent: Option<Arc<Self>>,
        traits: Vec<Arc<Self>>,
        interfaces: &[Arc<Self>],
    ) -> Self {
        let above = || traits.iter().chain(&parent).chain(interfaces);
        let mut lineage = vec![Arc::clone(&class)];
        for ancestor in above().flat_map(|it| &it.lineage) {
            if lineage.iter().all(|known| known.name != ancestor.name) {
                lineage.push(Arc::clone(ancestor));
            }
        }
        let mut linked = Self {
            lineage,
            knows_lineage: above().all(|it| it.knows_lineage),
            knows_members: above().all(|it| it.knows_members),
            duties: Vec::new(),
            collisions: Vec::new(),
            added: HashMap::default(),
            abstract_constructor: parent.as_ref().and_then(|it| it.abstract_constructor.clone()),
            class: Arc::clone(&class),
            parent,
            traits: traits.clone(),
        };
        members(&class).for_each(|method| linked.add(method));
        for used in &traits {
            imported(&class, used).for_each(|method| linked.add_from_trait(method));
        }
        for interface in interfaces {
            if !linked.parent.as_ref().is_some_and(|parent| parent.is_a(&interface.class.name)) {
                sorted(interface).into_iter().for_each(|method| linked.demand(method, false));
            }
        }
        linked
    }

    fn add(&mut self, method: Member) {
        let key = method.name.to_ascii_lowercase();
        let mut targets = Vec::from_iter(self.parent.as_ref().and_then(|it| it.method(&key)));
        if let Some(first) = self.abstract_constructor.as_ref().filter(|_| key == CONSTRUCTOR) {
            targets.retain(|it| !it.is_abstract());
            targets.push(first);
        }
        let duty =
            |it: &Member| Duty { method: method.clone(), target: it.clone(), is_of_trait: false };
        self.duties.extend(targets.into_iter().map(duty));
        if key == CONSTRUCTOR && method.is_abstract() {
            self.abstract_constructor.get_or_insert_with(|| method.clone());
        }
        self.added.insert(key, method);
    }

    /// Mirrors `zend_add_trait_method`.
    fn add_from_trait(&mut self, method: Member) {
        if method.is_abstract() {
            return self.demand(&method, true);
        }
        match self.added.get(&method.name.to_ascii_lowercase()).cloned() {
            None => self.add(method),
            Some(known) if Arc::ptr_eq(&known.owner, &self.class) => {}
            Some(known) if known.is_abstract() => {
                self.duties.push(Duty { method: method.clone(), target: known, is_of_trait: true });
                self.add(method);
            }
            Some(known) => {
                let source = |it: &Member| (it.place(), it.name_span, it.modifiers.visibility());
                if source(&known) != source(&method) {
                    self.collisions.push((known, method));
                }
            }
        }
    }

    /// Takes in an abstract method, which one that the type has already must fit.
    fn demand(&mut self, target: &Member, is_of_trait: bool) {
        match self.method(&target.name).cloned() {
            Some(method) => self.duties.push(Duty { method, target: target.clone(), is_of_trait }),
            None => _ = self.added.insert(target.name.to_ascii_lowercase(), target.clone()),
        }
        if target.name.eq_ignore_ascii_case(CONSTRUCTOR) && !is_of_trait {
            self.abstract_constructor = Some(target.clone());
        }
    }
}

fn members(class: &Arc<Class>) -> impl Iterator<Item = Member> + use<> {
    let class = Arc::clone(class);
    (0..class.methods.len()).map(move |index| Member { owner: Arc::clone(&class), index })
}

fn sorted(linked: &Linked) -> Vec<&Member> {
    let mut methods = Vec::from_iter(linked.methods());
    methods.sort_by(|a, b| a.name.cmp(&b.name));
    methods
}

/// The methods that `class` gets from a trait, after its `insteadof` and `as`.
fn imported<'a>(class: &'a Class, used: &'a Linked) -> impl Iterator<Item = Member> + 'a {
    let is_used = |name: &String| type_key(name) == type_key(&used.class.name);
    sorted(used).into_iter().flat_map(move |method| {
        let rules = class.adaptations.iter();
        let rules = rules.filter(|rule| rule.method.eq_ignore_ascii_case(&method.name));
        let is_excluded = rules.clone().any(|rule| rule.instead_of.iter().any(is_used));
        let rules = rules.filter(|it| it.instead_of.is_empty() && it.from.iter().all(is_used));
        let (aliases, changes): (Vec<_>, Vec<_>) = rules.partition(|rule| rule.alias.is_some());
        let copy = |rule: Option<&Adaptation>| Method {
            name: rule.and_then(|it| it.alias.clone()).unwrap_or_else(|| method.name.clone()),
            modifiers: match rule.and_then(|it| it.visibility) {
                Some(visibility) => Modifiers::with_visibility(method.modifiers, visibility),
                None => method.modifiers,
            },
            ..Method::clone(method)
        };
        let kept = (!is_excluded).then(|| changes.last().copied());
        let methods = aliases.into_iter().map(Some).chain(kept).map(copy).collect();
        let declaration = Type { methods, ..Type::empty(&class.name, method.owner.kind) };
        let (file, file_class) = (method.owner.file.clone(), method.owner.file_class.clone());
        members(&Arc::new(Class::new(file, file_class, declaration)))
    })
}
