//! Splits the files into segments.

use itertools::Itertools;
use magesnap_format::manifest::Tier;
use rayon::prelude::*;

use super::hashed::HashedFile;

/// The shop's own code changes all day, and a segment is rewritten whole, so its segments are small.
fn largest(tier: Tier) -> usize {
    match tier {
        Tier::Own | Tier::OwnDevelopment => 160,
        _ => 2000,
    }
}

/// The files of each segment, by tier and then by path. `files` must be sorted by path.
pub fn segments(mut files: Vec<HashedFile>) -> Vec<Vec<HashedFile>> {
    files.sort_by_key(|file| file.tier);
    let mut sizes = Vec::new();
    for tier in files.chunk_by(|a, b| a.tier == b.tier) {
        let ranks: Vec<_> = tier.par_iter().map(|file| rank(&file.path)).collect();
        split(&ranks, largest(tier[0].tier), &mut sizes);
    }
    let mut files = files.into_iter();
    sizes.into_iter().map(|size| files.by_ref().take(size).collect()).collect()
}

fn rank(path: &str) -> u64 {
    let digest = blake3::hash(path.as_bytes());
    u64::from_be_bytes(std::array::from_fn(|index| digest.as_bytes()[index]))
}

/// Cuts a run that is too long before its file of lowest rank. The cuts depend on the paths and
/// not on their positions, so a new file seldom moves any, and leaves the other segments alone.
fn split(ranks: &[u64], largest: usize, sizes: &mut Vec<usize>) {
    match ranks.iter().skip(1).position_min() {
        Some(cut) if ranks.len() > largest => {
            let (before, after) = ranks.split_at(cut + 1);
            split(before, largest, sizes);
            split(after, largest, sizes);
        }
        _ => sizes.push(ranks.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_paths(paths: &[String]) -> Vec<String> {
        let mut sizes = Vec::new();
        split(&paths.iter().map(|path| rank(path)).collect_vec(), 100, &mut sizes);
        assert_eq!(sizes.iter().sum::<usize>(), paths.len());
        assert!(sizes.iter().all(|size| (1..=100).contains(size)));
        let starts = sizes.iter().scan(0, |next, size| Some(std::mem::replace(next, *next + size)));
        starts.map(|start| paths[start].clone()).collect()
    }

    #[test]
    fn a_new_file_leaves_the_other_cuts_in_place() {
        let mut paths = (0..2000).map(|n| format!("app/code/File{n:04}.php")).collect_vec();
        let before = first_paths(&paths);
        paths.insert(8, "app/code/File0007b.php".to_owned());
        let after = first_paths(&paths);
        assert!(before.len() >= 20);
        assert!(before.iter().all(|cut| after.contains(cut)));
        assert!(after.len() <= before.len() + 1);
    }
}
