//! Instruction counts of the hot loops, on the best backend that valgrind offers.
//! `.ci/instructions` compares them with the committed baseline.
#![expect(missing_docs, reason = "the macros make public modules")]

use douse::Backend;
use douse::internals::cases::{self, Job};
use iai_callgrind::{library_benchmark, library_benchmark_group, main};

fn prepare(case: &str) -> Job {
    // Callgrind counts only this thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().expect("nothing has used the pool yet");
    let backend = Backend::best().to_string();
    std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/backend"), &backend)
        .expect("the target folder is writable");
    cases::find(&format!("{case}/{backend}"))
        .and_then(|case| case.prepare())
        .expect("the case is listed")
}

fn check(job: Job) {
    assert!(job.is_correct());
}

#[library_benchmark(setup = prepare, teardown = check)]
#[bench::lights_sweep("lights-10x10/sweep")]
#[bench::lights_sliced("lights-10x10/sliced")]
#[bench::lights_bytes("lights-10x10/bytes")]
#[bench::lights_batch("lights-10x10/batch")]
#[bench::lights_parse("lights-10x10/parse")]
#[bench::safe_sweep("safe/sweep")]
#[bench::safe_batch("safe/batch")]
#[bench::safe_bytes("safe/bytes")]
#[bench::alien_tiles("alien-tiles/batch")]
#[bench::transform("all-on-30/direct")]
#[bench::sublattices("all-on-39/direct")]
#[bench::giant("all-on-10000/direct")]
fn run(mut job: Job) -> Job {
    job.run();
    job
}

library_benchmark_group!(name = hot; benchmarks = run);
main!(library_benchmark_groups = hot);
