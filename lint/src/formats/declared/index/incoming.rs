//! The links that reach each item.

use std::ops::Range;

use itertools::Itertools;

use super::{Graph, Target};
use crate::files::Place;
use crate::span::{self, Span};

/// Links are kept by the name that they reach, so that many links to many duplicates stay cheap.
pub struct Incoming {
    links: Vec<usize>,
    /// Sorted: an item, and a part of `links` that names it.
    named: Vec<(usize, Range<usize>)>,
    /// Sorted: the items inside a range, and the link that ends it.
    ranges: Vec<(Span, usize)>,
    is_in_range: Vec<bool>,
}

impl Incoming {
    /// Only the sorts of link that are `is_wanted` count.
    pub fn new(graph: &Graph<'_>, is_wanted: impl Fn(usize) -> bool) -> Self {
        let (mut by_name, mut ranges) = (Vec::new(), Vec::new());
        for link in graph.links.iter().positions(|it| is_wanted(it.found.sort)) {
            if let Target::Item { scope, first } = graph.targets[link] {
                by_name.push(((first, scope), link));
                ranges.extend(graph.between(link).map(|items| (Span::from(items), link)));
            }
        }
        by_name.sort_unstable();
        ranges.sort_unstable();
        let (mut named, mut start) = (Vec::new(), 0);
        for equals in by_name.chunk_by(|a, b| a.0 == b.0) {
            let links = start..start + equals.len();
            named.extend(graph.reached_by(equals[0].1).iter().map(|item| (*item, links.clone())));
            start = links.end;
        }
        named.sort_by_key(|(item, _)| *item);
        let (mut is_in_range, mut marked) = (vec![false; graph.items.len()], 0);
        for (items, _) in &ranges {
            (marked.max(items.start)..items.end).for_each(|item| is_in_range[item] = true);
            marked = marked.max(items.end);
        }
        Self {
            links: by_name.into_iter().map(|(_, link)| link).collect(),
            named,
            ranges,
            is_in_range,
        }
    }

    /// The links that write the item's name.
    pub fn naming(&self, item: usize) -> impl Iterator<Item = usize> {
        let parts = span::starting_in(&self.named, Span::new(item, item + 1), |it| it.0);
        parts.iter().flat_map(|(_, part)| &self.links[part.clone()]).copied()
    }

    pub fn is_in_range(&self, item: usize) -> bool {
        self.is_in_range[item]
    }

    /// The ranges that it is inside of, each from its first end to its last.
    pub fn ranges_around(&self, graph: &Graph<'_>, item: usize) -> impl Iterator<Item = Place> {
        let end = if self.is_in_range(item) { item + 1 } else { 0 };
        let starts = Span::new(graph.file_of(item).items.start.min(end), end);
        let ranges = span::starting_in(&self.ranges, starts, |it| it.0.start).iter();
        ranges.filter(move |(items, _)| items.contains(item)).map(|(_, link)| {
            let last = graph.link_place(*link);
            Place { span: last.span.join(graph.link_place(link - 1).span), ..last }
        })
    }

    /// Every place that links to the item, in order.
    pub fn places(&self, graph: &Graph<'_>, item: usize) -> Vec<Place> {
        let named = self.naming(item).map(|link| graph.link_place(link));
        named.chain(self.ranges_around(graph, item)).sorted().dedup().collect()
    }
}
