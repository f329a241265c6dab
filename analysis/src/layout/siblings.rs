//! The children of each element while a tree is built. Any of them moves in constant time.

use foldhash::HashMap;

use super::NodeId;

/// For each parent, a ring of links through its children and one mark that stands for both ends.
pub struct Siblings {
    /// The one before and the one after: first those of the nodes, then those of their marks.
    links: Vec<[usize; 2]>,
    by_alias: HashMap<(NodeId, String), NodeId>,
}

impl Siblings {
    pub fn new(nodes: usize) -> Self {
        Self { links: (0..2 * nodes).map(|at| [at; 2]).collect(), by_alias: HashMap::default() }
    }

    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        let mark = self.mark(parent);
        let all = std::iter::successors(Some(mark), |&at| Some(self.links[at][1]));
        all.skip(1).take_while(move |&at| at != mark)
    }

    pub fn child(&self, parent: NodeId, alias: &str) -> Option<NodeId> {
        self.by_alias.get(&(parent, alias.to_owned())).copied()
    }

    pub fn first(&self, parent: NodeId) -> Option<NodeId> {
        self.children(parent).next()
    }

    pub fn last(&self, parent: NodeId) -> Option<NodeId> {
        self.first(parent).map(|_| self.links[self.mark(parent)][0])
    }

    pub fn append(&mut self, id: NodeId, parent: NodeId, alias: &str) {
        self.by_alias.insert((parent, alias.to_owned()), id);
        self.put_before(id, self.mark(parent));
    }

    pub fn remove(&mut self, id: NodeId, parent: NodeId, alias: &str) {
        self.by_alias.remove(&(parent, alias.to_owned()));
        self.unlink(id);
    }

    /// `sibling` is another than `id`.
    pub fn put_before(&mut self, id: NodeId, sibling: NodeId) {
        self.unlink(id);
        self.link(id, self.links[sibling][0], sibling);
    }

    pub fn put_after(&mut self, id: NodeId, sibling: NodeId) {
        self.unlink(id);
        self.link(id, sibling, self.links[sibling][1]);
    }

    fn link(&mut self, id: NodeId, before: usize, after: usize) {
        (self.links[before][1], self.links[after][0]) = (id, id);
        self.links[id] = [before, after];
    }

    fn unlink(&mut self, id: NodeId) {
        let [before, after] = std::mem::replace(&mut self.links[id], [id; 2]);
        (self.links[before][1], self.links[after][0]) = (after, before);
    }

    fn mark(&self, parent: NodeId) -> usize {
        self.links.len() / 2 + parent
    }
}
