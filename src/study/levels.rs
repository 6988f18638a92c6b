//! Packs of levels: distinct boards with a proved par, made from a seed.
//!
//! This file checks the request, and turns boards into named entries with their solutions. The
//! boards come from a [`LevelSource`].

use std::ops::RangeInclusive;

use super::level_source::{LevelSource, RetryLimits};
use super::par_bounds::check_range;
use super::ramp::ramp;
use super::symmetry::Symmetry;
use super::tabu_search::{check_size, out_of_time};
use crate::model::{Clock, Entry};
use crate::{Answer, Board, Control, Error, ErrorKind, Result, Solver};

/// For levels with no constraint but their par: keep trying until the time runs out.
const UNLIMITED: RetryLimits = RetryLimits { misses: u64::MAX, repeats: u64::MAX };
/// For unique or symmetric levels. Far fewer of those may exist than the upper bound says.
const CONSTRAINED: RetryLimits = RetryLimits { misses: 50, repeats: 10_000 };
/// For one par of a ramp, which can soon give up because other pars can take its place.
const PER_RAMP_PAR: RetryLimits = RetryLimits { misses: 3, repeats: 1000 };

/// What [`levels_with`] asks of a pack. The default asks nothing.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LevelOptions {
    ramp: bool,
    unique: bool,
    symmetry: Option<Symmetry>,
}

impl LevelOptions {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Spreads the levels evenly over the pars, as far as boards are found, easiest first. They are
    /// named `Level 1`, `Level 2` and so on.
    pub fn ramp(self, ramp: bool) -> Self {
        Self { ramp, ..self }
    }

    /// No level is a rotation or a mirror image of another.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Every board has this symmetry.
    pub fn symmetry(self, symmetry: impl Into<Option<Symmetry>>) -> Self {
        Self { symmetry: symmetry.into(), ..self }
    }
}

/// `count` distinct solvable boards whose proved minimum is in `par`, each with its par and a
/// least solution.
///
/// A seed gives the same levels on every platform, backend and thread count. The request fails as
/// [`Impossible`](crate::ErrorKind::Impossible) if those boards provably do not exist. The time
/// limit applies to each level, and running out of it is [`Stopped`](crate::ErrorKind::Stopped).
/// Progress is that of the board being tried.
///
/// ```
/// use douse::{Control, Puzzle, Solver, study};
///
/// let solver = Solver::new(&Puzzle::lights(4, 4)?)?;
/// for level in study::levels(&solver, 7..=7, 3, 42, &Control::new())? {
///     assert_eq!(solver.solve(&level?.board)?.minimum(), Some(7));
/// }
/// # Ok::<(), douse::Error>(())
/// ```
pub fn levels(
    solver: &Solver,
    par: RangeInclusive<u64>,
    count: u64,
    seed: u64,
    control: &Control,
) -> Result<Levels> {
    levels_with(solver, par, count, seed, &LevelOptions::new(), control)
}

/// [`levels`] with options: in order of difficulty, with no rotated or mirrored repeats, or
/// symmetric.
///
/// ```
/// use douse::study::{LevelOptions, Symmetry, levels_with};
/// use douse::{Control, Puzzle, Solver};
///
/// let solver = Solver::new(&Puzzle::lights(5, 5)?)?;
/// let options = LevelOptions::new().ramp(true).unique(true).symmetry(Symmetry::Mirror);
/// let pack = levels_with(&solver, 2..=10, 3, 42, &options, &Control::new())?;
/// let pars = pack.map(|level| Ok(level?.par)).collect::<douse::Result<Vec<_>>>()?;
/// assert_eq!(pars, [Some(2), Some(6), Some(10)]);
/// # Ok::<(), douse::Error>(())
/// ```
pub fn levels_with(
    solver: &Solver,
    par: RangeInclusive<u64>,
    count: u64,
    seed: u64,
    options: &LevelOptions,
    control: &Control,
) -> Result<Levels> {
    check_range(&par)?;
    solver.puzzle().refuse_costs("making levels of a par")?;
    check_size(solver)?;
    let clock = Clock::new(control);
    let source = LevelSource::new(solver, par, options.symmetry, options.unique, seed, &clock)?;
    let mut levels = Levels {
        solver: solver.clone(),
        control: control.clone(),
        options: options.clone(),
        source,
        drawn_ahead: Vec::new().into_iter(),
        count,
        made: 0,
    };
    let most = levels.source.max_boards();
    if count > most {
        let is_exact = levels.source.is_exact() && !options.unique;
        let how = if is_exact || most == 0 { "only" } else { "at most" };
        return Err(levels.too_few(ErrorKind::Impossible, how, most, "exist"));
    }
    levels.draw_ahead()?;
    Ok(levels)
}

/// The iterator that [`levels`] returns. It ends after its first error.
pub struct Levels {
    solver: Solver,
    control: Control,
    options: LevelOptions,
    source: LevelSource,
    /// Either every board of the pack or none: see [`Self::draw_ahead`].
    drawn_ahead: std::vec::IntoIter<Board>,
    count: u64,
    made: u64,
}

impl Levels {
    /// An error such as "9 boards were asked for, but only 4 with par 2 exist".
    fn too_few(&self, kind: ErrorKind, how: &str, boards: u64, outcome: &str) -> Error {
        let (low, high) = self.source.par.clone().into_inner();
        let range = if low == high { low.to_string() } else { format!("{low}..{high}") };
        let unique = if self.options.unique { " unique" } else { "" };
        let symmetric = if self.options.symmetry.is_some() { " symmetric" } else { "" };
        let asked = format!("{}{unique}{symmetric} boards were asked for", self.count);
        Error::new(kind, format!("{asked}, but {how} {boards} with par {range} {outcome}"))
    }

    /// The error for a source that gave no more than `found` boards.
    fn exhausted(&self, found: u64) -> Error {
        if self.source.is_exact() {
            return self.too_few(ErrorKind::Impossible, "only", found, "exist");
        }
        self.too_few(ErrorKind::Stopped, "only", found, "were found; more may exist")
    }

    /// Draws all the boards before the first is returned, in two cases: a ramp must be sorted, and
    /// the only way to count the unique boards of a list is to draw them.
    fn draw_ahead(&mut self) -> Result<()> {
        let Self { source, control, options, count, .. } = self;
        let boards = if options.ramp {
            let pars = source.pars().collect();
            ramp(pars, *count, |par| source.draw(par..=par, PER_RAMP_PAR, &Clock::new(control)))?
        } else if options.unique && source.is_exact() {
            let clock = Clock::new(control);
            let draw = |_| source.draw(source.par.clone(), UNLIMITED, &clock).transpose();
            (0..*count).map_while(draw).collect::<Result<_>>()?
        } else {
            return Ok(());
        };
        if (boards.len() as u64) < self.count {
            return Err(self.exhausted(boards.len() as u64));
        }
        self.drawn_ahead = boards.into_iter();
        Ok(())
    }

    fn next_level(&mut self) -> Result<Entry> {
        let clock = Clock::new(&self.control);
        let is_plain = !self.options.unique && self.options.symmetry.is_none();
        let retries = if is_plain { UNLIMITED } else { CONSTRAINED };
        let board = match self.drawn_ahead.next() {
            None => self.source.draw(self.source.par.clone(), retries, &clock)?,
            drawn_ahead => drawn_ahead,
        };
        let board = board.ok_or_else(|| self.exhausted(self.made))?;
        let Answer::Minimum(solution) = self.solver.answer(&board, &clock)? else {
            return Err(out_of_time());
        };
        self.made += 1;
        let mut entry = Entry::new(self.solver.puzzle().clone(), board);
        entry.name = self.options.ramp.then(|| format!("Level {}", self.made));
        entry.par = Some(solution.count());
        entry.moves = solution.moves().map(<[_]>::to_vec);
        entry.net_presses = solution.net_presses();
        entry.presses = entry.moves.is_none().then(|| solution.presses());
        Ok(entry)
    }
}

impl Iterator for Levels {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.made < self.count).then(|| self.next_level().inspect_err(|_| self.made = self.count))
    }
}

impl std::fmt::Debug for Levels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Levels")
            .field("par", &self.source.par)
            .field("left", &(self.count - self.made))
            .finish_non_exhaustive()
    }
}
