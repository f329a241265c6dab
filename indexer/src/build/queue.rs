//! Makes the segments that cannot be reused, a few at a time.

use std::sync::Mutex;

use anyhow::Result;
use magesnap_format::manifest::SegmentEntry;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::hashed::HashedFile;
use super::plan;
use super::segment::SegmentMaker;

/// The segments of `files` in order, and the number of files in those that had to be made.
pub(super) fn segments(
    maker: &SegmentMaker<'_>,
    files: Vec<HashedFile>,
    pool: &ThreadPool,
) -> Result<(Vec<SegmentEntry>, usize)> {
    let plan = pool.install(|| plan::segments(files));
    let reused = pool
        .install(|| plan.par_iter().map(|files| maker.reuse(files)).collect::<Result<Vec<_>>>())?;
    let mut missing: Vec<_> = plan
        .iter()
        .zip(&reused)
        .filter(|(_, entry)| entry.is_none())
        .map(|(files, _)| files)
        .collect();
    missing.sort_by_key(|files| files.iter().map(|file| file.size).sum::<u64>());
    let files_written = missing.iter().map(|files| files.len()).sum();
    maker.progress.expect(files_written);

    // A few segments are under way at once, the largest first. That keeps every worker busy while
    // one segment is being written, and memory bounded, which nested parallel loops would not.
    let queue = Mutex::new(missing);
    let next = || queue.lock().ok()?.pop();
    let drive = || {
        let made = std::iter::from_fn(next).map(|files| {
            maker.progress.check_stop()?;
            pool.install(|| maker.make(files))
        });
        // The first failure empties the queue, which stops the other drivers.
        made.collect::<Result<Vec<_>>>().inspect_err(|_| while next().is_some() {})
    };
    let mut entries: Vec<SegmentEntry> = reused.into_iter().flatten().collect();
    std::thread::scope(|scope| {
        let drivers: Vec<_> =
            (0..(pool.current_num_threads() / 2 + 1).min(8)).map(|_| scope.spawn(drive)).collect();
        for driver in drivers {
            entries.extend(driver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        anyhow::Ok(())
    })?;
    entries.sort_by(|a, b| a.key().cmp(&b.key()));
    Ok((entries, files_written))
}
