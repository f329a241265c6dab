//! Finds what fails in one area, and the last line of the suspects on the way to it.

use std::collections::VecDeque;

use foldhash::HashMap;
use magesnap_analysis::objects::{AreaGraph, Edge, Flaw, Graph};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use crate::requests::{Reach, Request, Suspects, is_built_by_hand};

pub struct Builds<'a> {
    pub shop: &'a Shop<'a>,
    pub graph: &'a Graph,
    /// The surest first, in the order of [`Graph::starts`].
    pub requests: &'a [Request],
    pub suspects: &'a Suspects<'a>,
}

pub struct Failure<'a> {
    pub area: Area,
    pub place: &'a Place,
    pub cause: Cause<'a>,
    /// The names from the one that `place` asks for to the one that fails.
    pub chain: Vec<&'a str>,
    /// The surest that leads to `place`.
    pub request: &'a Request,
}

#[derive(Clone, Copy)]
pub enum Cause<'a> {
    Flaw(&'a Flaw),
    Circle,
}

impl<'a> Failure<'a> {
    pub fn name(&self) -> &'a str {
        self.chain.last().copied().unwrap_or_default()
    }
}

impl<'a> Builds<'a> {
    pub fn failures(&self, area: Area) -> Result<Vec<Failure<'a>>> {
        let graph = self.graph.in_area(area);
        let reached = self.reached(&graph, area);
        let mut found = Vec::new();
        for (node, request) in reached.iter().enumerate() {
            let Some(request) = *request else { continue };
            for flaw in &graph.recipe(node).flaws {
                let (cause, name) = (Cause::Flaw(flaw), self.graph.name(node));
                // The parameter is at fault, unless the class is meant to be given arguments.
                if let Flaw::MissingArgument { place, .. } = flaw
                    && self.suspects.holds(&place.file)
                    && !is_built_by_hand(self.shop, name)?
                {
                    found.push(Failure { area, place, cause, chain: vec![name], request });
                    continue;
                }
                let askers = self.askers(&graph, area, &reached, node).into_iter();
                found.extend(askers.map(|(place, chain, request)| Failure {
                    area,
                    place,
                    cause,
                    chain,
                    request,
                }));
            }
        }
        for circle in graph.circles(|edge| self.is_suspect(edge) && reached[edge.from].is_some()) {
            // Preferences alone are a `preference-cycle`.
            let mut parameters = circle.iter().filter(|edge| edge.need.parameter.is_some());
            let Some(edge) = parameters
                .clone()
                .find(|it| self.is_suspect(it))
                .or(parameters.next().and(circle.first()))
            else {
                continue;
            };
            let chain = circle.iter().map(|edge| self.graph.name(edge.from)).collect();
            let (place, cause) = (&edge.need.place, Cause::Circle);
            found.extend(reached[edge.from].map(|request| Failure {
                area,
                place,
                cause,
                chain,
                request,
            }));
        }
        Ok(found)
    }

    fn is_suspect(&self, edge: &Edge<'_>) -> bool {
        self.suspects.holds(&edge.need.place.file)
    }

    fn starts(&self, area: Area) -> impl Iterator<Item = (&'a Request, usize)> + use<'a> {
        let all = self.requests.iter().zip(self.graph.starts.iter().copied());
        all.filter(move |(request, _)| !matches!(request.reach, Reach::In(other) if other != area))
    }

    /// For each node the surest request that builds it.
    fn reached(&self, graph: &AreaGraph<'a>, area: Area) -> Vec<Option<&'a Request>> {
        let mut reached = vec![None; graph.nodes().len()];
        for (request, start) in self.starts(area) {
            let mut pending = vec![start];
            while let Some(node) = pending.pop() {
                if reached[node].is_none() {
                    reached[node] = Some(request);
                    pending.extend(graph.needs(node).map(|edge| edge.to));
                }
            }
        }
        reached
    }

    /// The suspects' lines that lead to `failing` through other people's code alone.
    fn askers(
        &self,
        graph: &AreaGraph<'a>,
        area: Area,
        reached: &[Option<&'a Request>],
        failing: usize,
    ) -> Vec<(&'a Place, Vec<&'a str>, &'a Request)> {
        let mut next = HashMap::from_iter([(failing, None)]);
        let (mut pending, mut found) = (VecDeque::from([failing]), Vec::new());
        while let Some(node) = pending.pop_front() {
            for edge in graph.users(node) {
                let Some(request) = reached[edge.from] else { continue };
                if self.is_suspect(edge) {
                    found.push((&edge.need.place, node, request));
                } else {
                    next.entry(edge.from).or_insert_with(|| {
                        pending.push_back(edge.from);
                        Some(node)
                    });
                }
            }
        }
        let starts =
            self.starts(area).filter(|(it, start)| !it.is_amendment && next.contains_key(start));
        found.extend(starts.map(|(request, start)| (&request.place, start, request)));
        let chain = |from| {
            let nodes = std::iter::successors(Some(from), |node| next[node]);
            nodes.map(|node| self.graph.name(node)).collect()
        };
        found.into_iter().map(|(place, from, request)| (place, chain(from), request)).collect()
    }
}
