//! A batch allocates nothing for each board. This has a process to itself, to count allocations.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use douse::internals::cases;
use douse::{Count, Engine, Options, Preset, Puzzle, Solver};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call is passed on unchanged to the system allocator.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn batches_allocate_nothing_per_board() {
    let (lights, safe) = (Puzzle::lights(10, 10).unwrap(), Puzzle::preset(Preset::Safe));
    let direct =
        [Preset::LightsOut, Preset::Safe, Preset::AlienTiles, Preset::Mini, Preset::LightsOut2000]
            .map(|preset| (Puzzle::preset(preset), Engine::Auto));
    for (puzzle, engine) in
        [(lights.clone(), Engine::Auto), (lights, Engine::Sweep), (safe, Engine::Sweep)]
            .into_iter()
            .chain(direct)
    {
        let solver = Solver::with_options(&puzzle, &Options::new().engine(engine)).unwrap();
        let batch = cases::batch(&puzzle, &cases::boards(&puzzle).take(20_000).collect::<Vec<_>>())
            .unwrap();
        let mut counts = vec![Count::default(); batch.len()];
        solver.solve_batch(&batch, &mut counts).unwrap();
        let before = ALLOCATIONS.load(Relaxed);
        solver.solve_batch(&batch, &mut counts).unwrap();
        let allocations = ALLOCATIONS.load(Relaxed) - before;
        assert!(
            allocations <= 24 * (1 + rayon::current_num_threads()),
            "{allocations} for {puzzle:?}"
        );
    }
}
