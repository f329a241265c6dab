//! All that is built for some names. Most names are built alike in every area, and are read once.

use std::collections::VecDeque;

use foldhash::HashMap;
use indexmap::IndexSet;
use magesnap_format::records::di::SETUPS;
use magesnap_format::records::file::Area;
use rayon::prelude::*;

use super::{Given, Need, Recipe};
use crate::{Result, Shop};

/// Its nodes are numbered from 0.
pub struct Graph {
    names: IndexSet<(String, Given)>,
    /// For each name the global step, and then those of the areas that differ.
    steps: Vec<Vec<Step>>,
    /// The node of each name that it was explored from.
    pub starts: Vec<usize>,
}

struct Step {
    area: Area,
    recipe: Recipe,
    /// The node of each need.
    targets: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub from: usize,
    pub to: usize,
    pub need: &'a Need,
}

impl Graph {
    pub fn explore(shop: &Shop<'_>, starts: impl Iterator<Item = (String, Given)>) -> Result<Self> {
        let (mut names, mut steps) = (IndexSet::new(), Vec::new());
        let starts = starts.map(|start| names.insert_full(start).0).collect();
        while steps.len() < names.len() {
            shop.check_time()?;
            let level = (steps.len()..names.len()).into_par_iter();
            let level = level.map(|node| recipes(shop, &names[node].0, names[node].1));
            for recipes in level.collect::<Result<Vec<_>>>()? {
                let given = names[steps.len()].1;
                steps.push(Vec::from_iter(recipes.into_iter().map(|(area, recipe)| {
                    let targets = recipe.needs.iter().map(|need| {
                        let given = if need.parameter.is_none() { given } else { Given::NOTHING };
                        names.insert_full((need.name.clone(), given)).0
                    });
                    Step { area, targets: targets.collect(), recipe }
                })));
            }
        }
        Ok(Self { names, steps, starts })
    }

    pub fn name(&self, node: usize) -> &str {
        &self.names[node].0
    }

    pub fn in_area(&self, area: Area) -> AreaGraph<'_> {
        let applies = |step: &&Step| [area, Area::Global].contains(&step.area);
        let steps = Vec::from_iter(self.steps.iter().filter_map(|it| it.iter().rfind(applies)));
        let mut graph = AreaGraph { users: vec![Vec::new(); steps.len()], steps };
        for node in graph.nodes() {
            for edge in graph.needs(node) {
                graph.users[edge.to].push(edge);
            }
        }
        graph
    }
}

fn recipes(shop: &Shop<'_>, name: &str, given: Given) -> Result<Vec<(Area, Recipe)>> {
    let setups = shop.snapshot.get(&SETUPS, name)?.unwrap_or_default();
    let others = setups.into_iter().map(|(area, _)| area).filter(|area| *area != Area::Global);
    let areas = [Area::Global].into_iter().chain(others);
    areas.map(|area| Ok((area, Recipe::new(shop, name, area, given)?))).collect()
}

pub struct AreaGraph<'a> {
    steps: Vec<&'a Step>,
    users: Vec<Vec<Edge<'a>>>,
}

impl<'a> AreaGraph<'a> {
    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.steps.len()
    }

    pub fn recipe(&self, node: usize) -> &'a Recipe {
        &self.steps[node].recipe
    }

    pub fn needs(&self, from: usize) -> impl Iterator<Item = Edge<'a>> + use<'a> {
        let Step { recipe, targets, .. } = self.steps[from];
        recipe.needs.iter().zip(targets).map(move |(need, &to)| Edge { from, to, need })
    }

    pub fn users(&self, node: usize) -> &[Edge<'a>] {
        &self.users[node]
    }

    /// Short circles that have no node in common, each opened by an edge that `may_open` one.
    pub fn circles(&self, may_open: impl Fn(&Edge<'a>) -> bool) -> Vec<Vec<Edge<'a>>> {
        let (mut is_open, mut found) = (self.between_circles(), Vec::new());
        for edge in self.nodes().flat_map(|node| self.needs(node)) {
            if is_open[edge.from]
                && is_open[edge.to]
                && may_open(&edge)
                && let Some(circle) = self.circle_from(edge, &is_open)
            {
                circle.iter().for_each(|edge| is_open[edge.from] = false);
                found.push(circle);
            }
        }
        found
    }

    /// What is left once every node that needs nothing or that nothing needs has been taken away.
    fn between_circles(&self) -> Vec<bool> {
        let mut needs = Vec::from_iter(self.steps.iter().map(|step| step.targets.len()));
        let mut users = Vec::from_iter(self.users.iter().map(Vec::len));
        let (mut is_left, mut pending) = (vec![true; needs.len()], Vec::from_iter(self.nodes()));
        while let Some(node) = pending.pop() {
            if is_left[node] && (needs[node] == 0 || users[node] == 0) {
                is_left[node] = false;
                for edge in self.needs(node).chain(self.users[node].iter().copied()) {
                    if edge.from == node {
                        users[edge.to] -= 1;
                    } else {
                        needs[edge.from] -= 1;
                    }
                    pending.extend([edge.from, edge.to]);
                }
            }
        }
        is_left
    }

    fn circle_from(&self, first: Edge<'a>, is_open: &[bool]) -> Option<Vec<Edge<'a>>> {
        let mut entered_by = HashMap::from_iter([(first.to, first)]);
        let mut pending = VecDeque::from([first.to]);
        while !entered_by.contains_key(&first.from) {
            for edge in self.needs(pending.pop_front()?).filter(|edge| is_open[edge.to]) {
                entered_by.entry(edge.to).or_insert_with(|| {
                    pending.push_back(edge.to);
                    edge
                });
            }
        }
        let before = |edge: &Edge<'a>| (edge.to != first.to).then(|| entered_by[&edge.from]);
        let mut circle =
            Vec::from_iter(std::iter::successors(Some(entered_by[&first.from]), before));
        circle.reverse();
        Some(circle)
    }
}
