//! Regenerates `flamegraphs/`: `cargo bench --profile profiling --bench flamegraphs`.

#[cfg(unix)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    unix::run()
}

#[cfg(not(unix))]
fn main() {
    eprintln!("pprof runs only on Unix");
}

#[cfg(unix)]
mod unix {
    use std::error::Error;
    use std::fs::File;
    use std::io::Write;
    use std::time::Duration;

    use douse::internals::cases;
    use douse::text::{Reader, Settings};
    use douse::{Backend, Control, Pipeline, Printing, Puzzle, Solver};

    type Result<T> = std::result::Result<T, Box<dyn Error>>;

    /// The runs of the profiler for one graph, and the length of each.
    const RUNS: usize = 500;
    const BRIEFLY: Duration = Duration::from_millis(8);

    pub fn run() -> Result<()> {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
        let graphs = [
            ("sweep", "lights-10x10/sweep"),
            ("sliced", "lights-10x10/sliced"),
            ("batch", "lights-10x10/batch"),
            ("from-bytes", "lights-10x10/bytes"),
            ("safe-sweep", "safe/sweep"),
            ("safe-batch", "safe/bytes"),
        ];
        for (file, name) in graphs {
            let mut job = cases::find(&format!("{name}/{}", Backend::best()))?.prepare()?;
            profile(file, name, || {
                cases::time(Duration::from_millis(100), || job.run());
                Ok(())
            })?;
            assert!(job.is_correct());
        }

        // Large enough that the search, and not its set-up, takes the time.
        let puzzle = Puzzle::lights(79, 79)?;
        let solver = Solver::new(&puzzle)?;
        profile("search", "the all-on 79x79 board", || {
            assert_eq!(solver.solve(&puzzle.all_on())?.minimum(), Some(2629));
            Ok(())
        })?;

        let streams = [
            ("file-to-answers", "10x10 boards", Settings::new().set("size", "10")?),
            ("lanes", "6x6 boards mod 11", Settings::new().set("size", "6")?.set("mod", "11")?),
        ];
        for (name, what, settings) in streams {
            let puzzle = settings.puzzle()?;
            let boards: Vec<_> = cases::boards(&puzzle).step_by(2).take(1 << 19).collect();
            let mut file = tempfile::NamedTempFile::new()?;
            file.write_all(&cases::text(&puzzle, &boards)?)?;
            let title = format!("a file of {what} to a file of answers");
            let answers = tempfile::NamedTempFile::new()?;
            profile(name, &title, || {
                file_to_answers(File::open(&file)?, File::create(&answers)?, &settings)
            })?;
        }
        Ok(())
    }

    /// What `douse solve` does on one thread.
    #[inline(never)]
    fn file_to_answers(file: File, mut out: File, settings: &Settings) -> Result<()> {
        let mut reader = Reader::new(&file, settings)?;
        let mut pipeline = Pipeline::new(&Control::new()).from_file(&file);
        let solver = Solver::new(&settings.puzzle()?)?;
        let mut slowly_read = 0;
        while let Some(entry) = reader.next() {
            slowly_read += 1;
            writeln!(out, "{}", solver.solve(&entry?.board)?.count())?;
            pipeline.print(&mut reader, &solver, Printing::Counts, &mut out)?;
        }
        assert!(slowly_read <= 2, "the pipeline takes over after two boards");
        Ok(())
    }

    /// A symbol without its generic arguments and closures, if it is worth a frame.
    fn readable(symbol: &str) -> Option<String> {
        let mut depth = 0;
        let outside = |c: &char| {
            depth += i32::from(*c == '<') - i32::from(*c == '>');
            depth == 0 && *c != '>'
        };
        let name = symbol.chars().filter(outside).collect::<String>().replace("::::", "::");
        let own = name
            .strip_prefix("douse::")
            .filter(|name| !name.starts_with("internals") && !name.starts_with("simd::threads"));
        let own = own.or(name
            .strip_prefix("flamegraphs::unix::")
            .filter(|name| name.starts_with("file_to")));
        own.filter(|name| !name.contains("closure")).map(str::to_owned)
    }

    /// The stacks of one brief run of the profiler, each with its number of samples.
    ///
    /// pprof merges the samples that fall in one machine function, and gives them all the inlined
    /// frames of the first. A kernel is one such function, so its phases show only over many runs.
    fn sample_briefly() -> pprof::Result<Vec<String>> {
        // Unwinding from a signal inside these libraries can deadlock.
        let unsafe_to_unwind = ["libc", "libgcc", "pthread", "vdso"];
        let guard = pprof::ProfilerGuardBuilder::default()
            .frequency(1000)
            .blocklist(&unsafe_to_unwind)
            .build()?;
        std::thread::sleep(BRIEFLY);
        let stack = |(frames, samples): (&pprof::Frames, &isize)| {
            let symbols = frames.frames.iter().flatten();
            let mut names: Vec<String> =
                symbols.filter_map(|symbol| readable(&symbol.name())).collect();
            names.reverse();
            (!names.is_empty()).then(|| format!("{} {samples}", names.join(";")))
        };
        Ok(guard.report().build()?.data.iter().filter_map(stack).collect())
    }

    /// This thread's clock ticks outside the system's kernel and in it. Only Linux tells.
    fn ticks() -> Option<[f64; 2]> {
        let stat = std::fs::read_to_string("/proc/thread-self/stat").ok()?;
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(11);
        Some([fields.next()?.parse().ok()?, fields.next()?.parse().ok()?])
    }

    fn profile(file: &str, title: &str, mut work: impl FnMut() -> Result<()>) -> Result<()> {
        let before = ticks();
        let sampler = std::thread::spawn(|| (0..RUNS).map(|_| sample_briefly()).collect());
        while !sampler.is_finished() {
            work()?;
        }
        let runs: pprof::Result<Vec<_>> = sampler.join().map_err(|_| "the profiler panicked")?;
        let mut stacks = runs?.concat();
        // A sample of a system call lands in libc, and is dropped. So they get a frame as wide as their share of the ticks.
        if let Some((before, after)) = before.zip(ticks()) {
            let samples: f64 = stacks
                .iter()
                .filter_map(|stack| stack.rsplit(' ').next()?.parse::<f64>().ok())
                .sum();
            let in_kernel = samples * (after[1] - before[1]) / (after[0] - before[0]);
            stacks.push(format!("system calls {in_kernel:.0}"));
        }
        let mut options = pprof::flamegraph::Options::default();
        (options.title, options.hash) = (format!("{title}, {}", Backend::best()), true);
        let path = format!("{}/../../flamegraphs/{file}.svg", env!("CARGO_MANIFEST_DIR"));
        pprof::flamegraph::from_lines(
            &mut options,
            stacks.iter().map(String::as_str),
            File::create(&path)?,
        )?;
        println!("wrote {path}");
        Ok(())
    }
}
