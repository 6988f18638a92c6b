//! Boards a second for every case, engine and backend, on one thread.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use douse::internals::cases;

fn main() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().expect("nothing has used the pool yet");
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .sample_size(30)
        .configure_from_args();

    for cases in cases::standard().chunk_by(|a, b| a.group == b.group) {
        let mut group = criterion.benchmark_group(&cases[0].group);
        for case in cases {
            let mut job = case.prepare().expect("every listed case can run");
            job.run();
            assert!(job.is_correct(), "{} gave a wrong answer", case.name());
            group.throughput(Throughput::Elements(case.boards as u64));
            group.bench_function(&case.name()[case.group.len() + 1..], |bencher| {
                bencher.iter(|| job.run())
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
