//! The threads on which a call does its parallel work.
//!
//! A pool of rayon's finishes the loop that it has begun before it takes up another. So calls share
//! no pool, and the system divides the cores among them.

use std::num::NonZero;
use std::sync::Mutex;

use magesnap_analysis::{Error, Result};
use magesnap_format::STACK_SIZE;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// For a call that comes while another has the threads of all cores.
const MAX_EXTRA_THREADS: usize = 4;

static IDLE: Mutex<Option<ThreadPool>> = Mutex::new(None);

pub(crate) fn run<T: Send>(call: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let Ok(mut idle) = IDLE.try_lock() else {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        return start_pool(cores.min(MAX_EXTRA_THREADS))?.install(call);
    };
    let pool = idle.take().map_or_else(|| start_pool(0), Ok)?;
    let pool = idle.insert(pool);
    // A panic must not poison the lock, or no later call would get this pool.
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| pool.install(call)));
    drop(idle);
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Tells whether the threads were free for it.
pub(crate) fn on_each_idle_thread(chore: fn()) -> bool {
    let pool = IDLE.try_lock();
    pool.iter()
        .flat_map(|pool| pool.as_ref())
        .for_each(|pool| pool.spawn_broadcast(move |_| chore()));
    pool.is_ok()
}

/// With 0, one thread for each core.
fn start_pool(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build();
    pool.map_err(|cause| Error::invalid(format!("The call's threads cannot start: {cause}.")))
}
