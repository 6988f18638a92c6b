//! Kills a child process together with its descendants, and no other process.
//!
//! On Unix the child leads a process group, which is killed as a whole. A descendant can leave the
//! group, so on Linux this process also becomes a subreaper (`PR_SET_CHILD_SUBREAPER`): orphans are
//! re-parented to it, and it finds them in `/proc`.

use std::process::Child;

use anyhow::Result;

pub struct Reaper {
    #[cfg(target_os = "linux")]
    orphans: linux::Orphans,
}

impl Reaper {
    /// Call this before starting the first child.
    pub fn new() -> Result<Self> {
        Ok(Self {
            #[cfg(target_os = "linux")]
            orphans: linux::Orphans::adopt()?,
        })
    }

    /// Kills a child that leads its own process group. Errors are ignored, because they only mean
    /// that a process has already exited.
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

    /// Stop waiting for killed processes after this long.
    const KILL_TIMEOUT: Duration = Duration::from_secs(2);

    /// While this exists, the process is a subreaper, and adopts its orphaned descendants.
    pub struct Orphans {
        /// The processes that already existed, which must not be killed. A shell may have made some
        /// of them our children, such as the `tee` of `> >(tee log)`.
        preexisting: HashSet<Pid>,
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
            Ok(Self { preexisting: processes().collect() })
        }

        /// Kills the adopted orphans, and repeats for the orphans that this creates.
        pub fn kill(&self) {
            let deadline = Instant::now() + KILL_TIMEOUT;
            let look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            // Waiting fails if there are no children at all, which is the usual case.
            while process::waitid(WaitId::All, look).is_ok() && Instant::now() < deadline {
                let is_orphan = |pid: &Pid| {
                    !self.preexisting.contains(pid) && parent(*pid) == Some(process::getpid())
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
