//! Kills a program that was started here, with its descendants, and no other process.

use std::process::Child;

use anyhow::Result;

pub struct Reaper {
    #[cfg(target_os = "linux")]
    orphans: linux::Orphans,
}

impl Reaper {
    /// Comes before the first child is started.
    pub fn new() -> Result<Self> {
        Ok(Self {
            #[cfg(target_os = "linux")]
            orphans: linux::Orphans::adopt()?,
        })
    }

    /// The child leads a process group of its own. Errors only mean that a process is gone already.
    pub fn kill(&self, mut child: Child) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&child),
            rustix::process::Signal::KILL,
        );
        let _ = (child.kill(), child.wait());
        #[cfg(target_os = "linux")]
        self.orphans.kill();
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::collections::HashSet;
    use std::time::{Duration, Instant};

    use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

    /// A process that will not die is given up after this long.
    const PATIENCE: Duration = Duration::from_secs(2);

    /// Orphans come back to this process, so even one that leaves its group can be found.
    pub struct Orphans {
        /// The processes that were there first. A shell leaves some as children of this one, such as
        /// the `tee` of `> >(tee log)`.
        elders: HashSet<Pid>,
    }

    fn processes() -> impl Iterator<Item = Pid> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
    }

    fn parent(pid: Pid) -> Option<Pid> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero())).ok()?;
        Pid::from_raw(stat.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()?)
    }

    impl Orphans {
        pub fn adopt() -> std::io::Result<Self> {
            process::set_child_subreaper(Some(process::getpid()))?;
            Ok(Self { elders: processes().collect() })
        }

        /// Kills the orphans, and then those that they leave.
        pub fn kill(&self) {
            let deadline = Instant::now() + PATIENCE;
            let look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            // Waiting fails if there are no children at all, which is the usual case.
            while process::waitid(WaitId::All, look).is_ok() && Instant::now() < deadline {
                let is_orphan = |pid: &Pid| {
                    !self.elders.contains(pid) && parent(*pid) == Some(process::getpid())
                };
                let orphans: Vec<Pid> = processes().filter(is_orphan).collect();
                if orphans.is_empty() {
                    return;
                }
                for orphan in orphans {
                    let _ = process::kill_process(orphan, Signal::KILL);
                    let _ = process::waitpid(Some(orphan), WaitOptions::NOHANG);
                }
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }

    impl Drop for Orphans {
        fn drop(&mut self) {
            let _ = process::set_child_subreaper(None);
        }
    }
}
