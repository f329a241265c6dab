//! Follows calls forward through preferences, plugins, events and queues.
//!
//! Any method of a shop reaches thousands of others. So the walk always takes the call that lies
//! nearest to the main path next, by the weights in [`cost`], and stops after a fixed number.

mod cost;
mod messages;
mod plugins;
mod targets;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};
use magesnap_format::di::Di;
use magesnap_format::receivers::{Object, Receivers};
use magesnap_format::records::code::{CallKind, Flags, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::Modifiers;
use magesnap_format::records::place::Place;
use magesnap_format::strings::Context;
use magesnap_format::types::Member;

use self::targets::Targets;
use super::methods;
use super::tree::{Extent, Focus, Kind, Node, Tree};
use crate::answer::Paging;
use crate::{Result, Shop};

/// No walk goes deeper, whatever is asked.
pub const MAX_DEPTH: u32 = 24;
/// How many callers up the class of an argument is looked for.
const ARGUMENT_HOPS: u32 = 6;
/// A method that was followed this many calls down is not followed again from higher up.
const ENOUGH_DEPTH: u32 = 4;
const ENTITY_MANAGER: &str = r"Magento\Framework\EntityManager\";
const OBJECT_MANAGER: &str = r"Magento\Framework\ObjectManagerInterface";

pub struct Walk<'a> {
    shop: &'a Shop<'a>,
    di: Di<'a>,
    receivers: Receivers<'a>,
    area: Area,
    max_depth: u32,
    nodes: Vec<Node>,
    frames: Vec<Frame>,
    /// By cost: a frame whose body is to be read, or one call of it.
    pending: BinaryHeap<Reverse<(u32, usize, Option<usize>)>>,
    /// The methods and events that some node follows, with the depth that was left to it.
    followed: HashMap<String, u32>,
    /// What each node has called, so that it lists a method once.
    listed: HashSet<(Option<usize>, String)>,
    methods_at_max_depth: usize,
}

/// A method that runs on an object.
struct Frame {
    node: usize,
    member: Member,
    object: Object,
    origin: Origin,
}

/// What gives a method its arguments.
#[derive(Clone)]
enum Origin {
    Unknown,
    /// A frame, and the position of a call in its body.
    Call(usize, usize),
    Event(String),
}

impl<'a> Walk<'a> {
    pub fn new(shop: &'a Shop<'a>, area: Area, max_depth: u32) -> Self {
        Self {
            shop,
            di: Di::new(shop.snapshot, &shop.types),
            receivers: Receivers::wired(shop.snapshot, &shop.types, area),
            area,
            max_depth: max_depth.min(MAX_DEPTH),
            nodes: Vec::new(),
            frames: Vec::new(),
            pending: BinaryHeap::new(),
            followed: HashMap::default(),
            listed: HashSet::default(),
            methods_at_max_depth: 0,
        }
    }

    /// Starts from a method of what the object manager builds for `name`.
    pub fn start_at(&mut self, name: &str, method: &str, named_at: Option<&Place>) -> Result<()> {
        let place = named_at.cloned().unwrap_or_default();
        let node = Node { called_at: named_at.cloned(), place, ..Node::default() };
        self.call_configured(node, name, method, Origin::Unknown)
    }

    pub fn finish(mut self, max_calls: usize, focus: Focus, paging: Paging) -> Result<Tree> {
        let mut calls_followed = 0;
        while calls_followed < max_calls
            && let Some(Reverse((cost, frame, call))) = self.pending.pop()
        {
            self.shop.check_time()?;
            match call {
                Some(position) => self.follow(frame, position, cost)?,
                None => self.read_body(frame, cost)?,
            }
            calls_followed += usize::from(call.is_some());
        }
        let Self { max_depth, methods_at_max_depth, .. } = self;
        let extent = Extent {
            max_depth,
            calls_followed,
            calls_left: self.pending.len(),
            methods_at_max_depth,
        };
        Ok(Tree::new(self.nodes, self.area, extent, focus, paging))
    }

    fn read_body(&mut self, frame: usize, start: u32) -> Result<()> {
        let Frame { node, member, .. } = &self.frames[frame];
        let Some((code, body)) = self.shop.types.body(member)? else { return Ok(()) };
        self.nodes[*node].complexity = body.complexity;
        for position in 0..body.calls.len() {
            let cost = cost::of_call(code, body, position);
            self.pending.extend(cost.map(|cost| Reverse((start + cost, frame, Some(position)))));
        }
        Ok(())
    }

    fn follow(&mut self, frame: usize, position: usize, cost: u32) -> Result<()> {
        let (parent, caller) = (self.frames[frame].node, self.frames[frame].member.clone());
        let Some((code, body)) = self.shop.types.body(&caller)? else { return Ok(()) };
        let call = &body.calls[position];
        let place = Place::new(&caller.owner.file, call.line);
        let node = Node {
            method: Some(call.name.clone()),
            called_at: Some(place.clone()),
            place,
            conditional: call.flags.has(Flags::CONDITIONAL),
            in_loop: call.flags.has(Flags::IN_LOOP),
            in_catch: call.flags.has(Flags::IN_CATCH),
            is_accessor: cost::is_accessor(code, call),
            parent: Some(parent),
            turn: plugins::FIRST_CALL + position,
            hops: self.nodes[parent].hops + 1,
            cost,
            ..Node::default()
        };
        if self.send_messages(frame, call, &node)? {
            return Ok(());
        }
        let Targets { objects, list, differs_in } =
            self.in_context(frame, &|context| self.targets(context, call))?;
        if objects.is_empty() {
            let is_accessor = cost::is_named_like_accessor(call);
            self.add(Node { kind: Kind::Unresolved, is_accessor, ..node });
            return Ok(());
        }
        for (number, object) in (1..).zip(&objects) {
            if self.shop.types.is_a(&object.class, OBJECT_MANAGER)? {
                continue;
            }
            let mut node = Node { differs_in: differs_in.clone(), ..node.clone() };
            if let Some(what) = list {
                node.kind = if what == targets::IMPLEMENTATION { Kind::Call } else { Kind::Member };
                node.note = Some(format!("{what} {number}/{}", objects.len()));
                node.cost += cost::of_member(objects.len());
            }
            // `parent::save()` takes the method from the parent class, and runs it on this object.
            let is_own = call.kind == CallKind::Parent || code[call.receiver] == Value::This;
            let own = is_own.then(|| self.frames[frame].object.clone());
            let member = self.shop.types.method(&object.class, &call.name)?;
            let is_intercepted = call.kind == CallKind::Method;
            let object = own.unwrap_or_else(|| object.clone());
            self.call(node, object, member, is_intercepted, Origin::Call(frame, position))?;
        }
        Ok(())
    }

    /// Calls a method on what is built for a name that the configuration gives.
    fn call_configured(
        &mut self,
        node: Node,
        name: &str,
        method: &str,
        origin: Origin,
    ) -> Result<()> {
        let object = self.receivers.built(Object::of(name))?;
        let member = self.shop.types.method(&object.class, method)?;
        let missing = match &member {
            Some(member) => methods::is_off(self.shop, &member.owner.file)?.then_some("module off"),
            None => Some("no such method"),
        };
        let missing = missing.map(str::to_owned);
        let differs_in = self.areas_differing(name, |area| Ok(self.di.built(name, area)?.class))?;
        let node = Node {
            method: Some(method.to_owned()),
            note: missing.or(node.note),
            differs_in,
            ..node
        };
        self.call(node, object, member, true, origin)
    }

    /// Adds the node of a method and those of its plugins, and queues their bodies.
    fn call(
        &mut self,
        mut node: Node,
        object: Object,
        member: Option<Member>,
        is_intercepted: bool,
        origin: Origin,
    ) -> Result<()> {
        node.class = Some(object.class.clone());
        let method = node.method.clone().unwrap_or_default();
        let owner = member.as_ref().map_or("", |member| &member.owner.name);
        let name = object.built_as.as_ref().unwrap_or(&object.class);
        let key = format!("{name} {owner}::{method} {}", object.is_new);
        if node.kind != Kind::Observer && !self.listed.insert((node.parent, key.clone())) {
            return Ok(());
        }
        let Some(member) = member else {
            // A magic method, one of PHP's own classes, or the `create` of a generated factory.
            self.add(Node { is_accessor: matches!(origin, Origin::Call(..)), ..node });
            return Ok(());
        };
        node.place = member.place();
        node.method = Some(member.name.clone());
        node.declared_in = Some(member.owner.name.clone()).filter(|owner| *owner != object.class);
        node.virtual_type = object.built_as.clone().filter(|name| *name != object.class);
        node.is_library = cost::is_library(self.shop, &member)?;
        let is_from_library = node.parent.is_none_or(|parent| self.nodes[parent].is_library);
        if node.is_library && !is_from_library && node.declared_in.is_none() {
            node.cost += cost::of_entering_library(&member.name);
        }
        // The entity manager dispatches other events for each model that it is handed.
        let takes_models = member.owner.name.starts_with(ENTITY_MANAGER);
        let key =
            if takes_models { format!("{key} {}", self.first_argument(&origin)?) } else { key };
        node.repeated = !self.is_first_visit(key, node.hops);
        node.cost += if node.repeated && node.hops > 1 { cost::REPEATED } else { 0 };
        let index = self.add(node);
        if self.nodes[index].repeated {
            return Ok(());
        }
        let is_wrapped = is_intercepted && !object.is_new && member.modifiers.is_public();
        if !is_wrapped
            || member.modifiers.has(Modifiers::STATIC)
            || self.wrap(index, &object, &member)?
        {
            let cost = cost::of_body(self.shop, &member, &object.class)?;
            self.queue_body(Frame { node: index, member, object, origin }, cost);
        }
        Ok(())
    }

    fn is_first_visit(&mut self, key: String, hops: u32) -> bool {
        let left = self.max_depth.saturating_sub(hops).min(ENOUGH_DEPTH);
        let is_first = self.followed.get(&key).is_none_or(|earlier| *earlier < left);
        if is_first {
            self.followed.insert(key, left);
        }
        is_first
    }

    fn first_argument(&self, origin: &Origin) -> Result<String> {
        let Origin::Call(frame, position) = *origin else { return Ok(String::new()) };
        self.in_context(frame, &|context| {
            let argument = context.body.calls[position].argument(0);
            Ok(self.receivers.of(context, argument)?.pop().map(|it| it.class).unwrap_or_default())
        })
    }

    fn queue_body(&mut self, frame: Frame, cost: u32) {
        let node = &self.nodes[frame.node];
        if node.hops >= self.max_depth {
            self.methods_at_max_depth += usize::from(!node.is_accessor);
        } else {
            self.pending.push(Reverse((node.cost + cost, self.frames.len(), None)));
            self.frames.push(frame);
        }
    }

    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Runs `read` in the body of a frame, with the calls that led there.
    fn in_context<T: Default>(
        &self,
        frame: usize,
        read: &dyn Fn(Context<'_>) -> Result<T>,
    ) -> Result<T> {
        self.below_callers(frame, ARGUMENT_HOPS, read)
    }

    fn below_callers<T: Default>(
        &self,
        frame: usize,
        hops: u32,
        read: &dyn Fn(Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let Frame { member, object, origin, .. } = &self.frames[frame];
        let Some((code, body)) = self.shop.types.body(member)? else { return Ok(T::default()) };
        let context =
            Context::new(code, body).on(&object.class).built_as(object.built_as.as_deref());
        match origin {
            &Origin::Call(caller, position) if hops > 0 => {
                self.below_callers(caller, hops - 1, &|outer| {
                    read(context.called_by(&outer, &outer.body.calls[position]))
                })
            }
            Origin::Event(event) => read(context.observing(Some(event))),
            _ => read(context),
        }
    }
}
