//! Runs every `console` block of the README and the docs, and compares what it prints. A line of
//! `...` ends the comparison.

use std::path::Path;

use crate::run::{output, run_in};

#[test]
fn the_manual_is_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages
        .chain([root.join("README.md")])
        .filter(|path| path.extension().is_some_and(|e| e == "md"))
    {
        let (text, folder) =
            (std::fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(root.join("boards"), folder.path().join("boards")).unwrap();
        for block in
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap())
        {
            for example in block.split("\n$ ").skip(1) {
                let (script, expected) = example.split_once('\n').unwrap_or((example, ""));
                let printed = run_in(folder.path(), &format!("exec 2>&1; {script}")).out;
                let expected: Vec<&str> = expected.trim_end().lines().collect();
                let compared =
                    expected.iter().position(|line| *line == "...").unwrap_or(usize::MAX);
                let printed: Vec<&str> = printed.trim_end().lines().take(compared).collect();
                assert_eq!(
                    printed,
                    expected[..compared.min(expected.len())],
                    "{}: {script}",
                    page.display()
                );
                commands += 1;
            }
        }
    }
    assert!(commands >= 20, "only {commands} commands were found");
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_examples_of_gnu_parallel_work() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(root.join("docs/levels.md")).unwrap();
    let script: Vec<&str> = page.lines().filter(|line| line.starts_with("parallel ")).collect();
    let ran = run_in(root, &script.join("\n"));
    assert_eq!(ran.out, "5\t15\n9\t25\n19\t141\nboards/lights.txt\t7\n", "{}", ran.err);
}

/// The `sh` block of the page on long searches that starts like this.
fn script_for_parts(start: &str) -> String {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/long-searches.md");
    let page = std::fs::read_to_string(page).unwrap();
    let block = page.split("```sh\n").find(|block| block.starts_with(start)).unwrap();
    block.split("```").next().unwrap().into()
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_runs_the_parts_of_a_search() {
    assert!(output(&script_for_parts("parallel ")).ends_with("\n6409\n"));
}

#[test]
fn the_slurm_script_runs_with_the_variables_that_slurm_sets() {
    let job = script_for_parts("#!/bin/sh\n#SBATCH");
    let script = format!(
        "cat > job <<'END'\n{job}END\n\
         for i in $(seq 8); do SLURM_CPUS_PER_TASK=2 SLURM_ARRAY_TASK_ID=$i sh job || exit; done; douse merge part.*"
    );
    assert!(output(&script).ends_with("\n6409\n"));
}
