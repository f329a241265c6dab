//! The walk down: follows calls through preferences, plugins, events and queues.
//!
//! Any method of a shop reaches thousands of others. So the walk always takes the call that lies
//! nearest to the main path next, by the weights in [`cost`], and stops after a fixed number.

mod calls;
mod cost;
mod messages;
mod plugins;
mod targets;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_format::records::queue::{TOPICS, Topic};
use magesnap_lookup::context::Context;
use magesnap_lookup::di::Di;
use magesnap_lookup::receivers::{Object, Receivers};
use magesnap_lookup::types::Member;

use super::entries::{Entry, Start};
use super::tree::{Extent, Focus, Node, Tree};
use crate::{Result, Shop};

/// No walk goes deeper, whatever is asked.
pub const MAX_DEPTH: u32 = 24;
/// How many callers up the class of an argument is looked for.
const ARGUMENT_HOPS: u32 = 6;
/// A method is followed again where more depth is left, unless it had this much the first time.
const ENOUGH_DEPTH: u32 = 4;

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// How many calls may lie between a start and a node.
    pub depth: u32,
    /// The calls that are followed.
    pub calls: usize,
}

/// What `entries` run in `area`.
pub fn walk(
    shop: &Shop<'_>,
    entries: &[Entry],
    area: Area,
    budget: Budget,
    focus: Focus,
) -> Result<Tree> {
    let mut walk = Walk::new(shop, area, budget.depth);
    entries.iter().try_for_each(|entry| walk.start(entry))?;
    walk.finish(budget.calls, focus)
}

/// A method of what is built for `name`, followed by its plugins. No body is read.
pub fn with_plugins(
    shop: &Shop<'_>,
    area: Area,
    name: &str,
    method: &str,
    named_at: &Place,
) -> Result<Tree> {
    let entry = Entry::calling(name, method, area, named_at.clone());
    walk(shop, &[entry], area, Budget { depth: 0, calls: 0 }, Focus::Wiring)
}

struct Walk<'a> {
    shop: &'a Shop<'a>,
    di: Di<'a>,
    receivers: Receivers<'a>,
    area: Area,
    max_depth: u32,
    nodes: Vec<Node>,
    frames: Vec<Frame>,
    pending: BinaryHeap<Reverse<Task>>,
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

/// What is yet to be done. The cheapest sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    cost: u32,
    frame: usize,
    /// The position of a call to follow. Without one, the frame's body is to be read.
    call: Option<usize>,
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
    fn new(shop: &'a Shop<'a>, area: Area, max_depth: u32) -> Self {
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

    fn start(&mut self, entry: &Entry) -> Result<()> {
        let node = Node { place: entry.place.clone(), ..Node::default() };
        match &entry.start {
            Start::Nothing => Ok(()),
            Start::Method { class, method } => {
                let node = Node { called_at: Some(entry.place.clone()), ..node };
                self.call_configured(node, class, method, Origin::Unknown)
            }
            Start::Event => self.dispatch(node, &entry.name),
            Start::Topic(topic) => self.publish(node, topic),
            Start::Consumer(consumer) => {
                let topics = consumer.topics.iter().map(|it| self.shop.snapshot.get(&TOPICS, it));
                let topics: Vec<_> = topics.flatten_ok().try_collect()?;
                // A consumer that no topic is bound to still has its own handlers.
                let none = topics.is_empty().then(Topic::default);
                topics.iter().chain(&none).try_for_each(|it| self.consume(&node, consumer, it))
            }
        }
    }

    fn finish(mut self, max_calls: usize, focus: Focus) -> Result<Tree> {
        let mut calls_followed = 0;
        while calls_followed < max_calls
            && let Some(Reverse(Task { cost, frame, call })) = self.pending.pop()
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
        let entered = self.frames.into_iter().map(|it| (it.object.class, it.member)).collect();
        Ok(Tree::new(self.nodes, entered, self.area, extent, focus))
    }

    fn read_body(&mut self, frame: usize, start: u32) -> Result<()> {
        let Frame { node, member, .. } = &self.frames[frame];
        let Some((code, body)) = self.shop.types.body(member)? else { return Ok(()) };
        self.nodes[*node].complexity = body.complexity;
        for position in 0..body.calls.len() {
            if let Some(cost) = cost::of_call(code, body, position) {
                self.pending.push(Reverse(Task {
                    cost: start + cost,
                    frame,
                    call: Some(position),
                }));
            }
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

    fn queue_body(&mut self, frame: Frame, cost: u32) {
        let node = &self.nodes[frame.node];
        if node.hops >= self.max_depth {
            self.methods_at_max_depth += usize::from(!node.is_accessor);
        } else {
            let step = Task { cost: node.cost + cost, frame: self.frames.len(), call: None };
            self.pending.push(Reverse(step));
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
