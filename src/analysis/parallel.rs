//! Independent pieces of work, on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The result for each item, in their order. `work` is also told how many items are done.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T, &AtomicUsize) -> R + Sync) -> Vec<R> {
    map_on(usize::MAX, items, work)
}

/// As [`map`], on no more than so many threads.
pub fn map_on<T: Sync, R: Send>(
    most_threads: usize,
    items: &[T],
    work: impl Fn(&T, &AtomicUsize) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let done = AtomicUsize::new(0);
    let worker = || {
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return results };
            results.push((index, work(item, &done)));
            done.fetch_add(1, Ordering::Relaxed);
        }
    };
    let cores =
        thread::available_parallelism().map_or(1, usize::from).min(items.len()).min(most_threads);
    let mut results: Vec<_> = thread::scope(|scope| {
        let helpers: Vec<_> = (1..cores).map(|_| scope.spawn(worker)).collect();
        let own = worker();
        let others = helpers.into_iter().flat_map(|helper| {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        own.into_iter().chain(others).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
