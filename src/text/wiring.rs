//! Wirings with names: `B: A C`, `1: [1, 2]` or `B->(A,C)`.

use std::collections::{HashMap, HashSet};
use std::str::FromStr;

use super::row::is_space;
use crate::model::{excerpt, fail};
use crate::{Error, Result, Wiring};

fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c| is_space(c) || ",[](){}\"'".contains(c)).filter(|name| !name.is_empty())
}

/// Sorts `2` before `10`, and `a2` before `A10`.
fn natural_key(name: &str) -> Vec<(bool, usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| {
        let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
        if run[0].is_ascii_digit() {
            (false, digits.len(), digits.to_vec())
        } else {
            (true, 0, run.to_ascii_lowercase())
        }
    };
    runs.map(key).collect()
}

/// A button's name and the cells that it turns.
fn button(entry: &str) -> Result<(&str, Vec<&str>)> {
    let arrow = entry.split_once("->").or_else(|| entry.split_once('→'));
    let Some((head, list)) = arrow.or_else(|| entry.split_once(':')) else {
        fail!(Invalid, "`{}` is no button; write `B: A C` or `B->(A,C)`", excerpt(entry));
    };
    if list.contains([':', '→']) || list.contains("->") {
        fail!(Invalid, "`{}` holds several buttons; part them with `;`", excerpt(entry));
    }
    let &[name] = &names(head).collect::<Vec<_>>()[..] else {
        fail!(Invalid, "`{}` needs one name before its cells", excerpt(entry));
    };
    Ok((name, arrow.map(|_| name).into_iter().chain(names(list)).collect()))
}

impl FromStr for Wiring {
    type Err = Error;

    /// Buttons are parted by `;` or lines. Cells are in the natural order of their names, unless a
    /// `cells:` entry lists them.
    fn from_str(text: &str) -> Result<Self> {
        let (mut listed, mut buttons, mut known) = (None, Vec::new(), HashSet::new());
        for (number, line) in (1..).zip(text.lines()) {
            for entry in line.split([';', '\r']).filter(|entry| names(entry).next().is_some()) {
                let (name, cells) = button(entry).map_err(|error| error.at(number, ""))?;
                if !known.insert(name) {
                    return Err(Error::invalid(format!("`{}` is defined twice", excerpt(name)))
                        .at(number, line));
                }
                if name.eq_ignore_ascii_case("cells") {
                    listed = Some(cells);
                } else {
                    buttons.push((name, cells, number));
                }
            }
        }
        if buttons.is_empty() {
            fail!(Invalid, "there are no buttons; write them as `A: A B; B: B C`");
        }
        let cells = listed.unwrap_or_else(|| {
            let used: HashSet<&str> =
                buttons.iter().flat_map(|button| button.1.iter().copied()).collect();
            let mut cells: Vec<&str> = used.into_iter().collect();
            cells.sort_by_cached_key(|&name| (natural_key(name), name));
            cells
        });
        let mut indices = HashMap::new();
        if let Some(twice) =
            (0..cells.len()).find(|&index| indices.insert(cells[index], index).is_some())
        {
            fail!(Invalid, "`cells:` lists `{}` twice", excerpt(cells[twice]));
        }

        let mut wiring = Self::new(cells.len(), Vec::new());
        for (name, turned, number) in buttons {
            let index = |cell: &&str| {
                let unknown = || {
                    Error::invalid(format!("cell `{}` is not in the `cells:` list", excerpt(cell)))
                };
                indices.get(cell).copied().ok_or_else(|| unknown().at(number, ""))
            };
            wiring.buttons.push(turned.iter().map(index).collect::<Result<_>>()?);
            wiring.button_names.push(excerpt(name));
        }
        wiring.cell_names = cells.into_iter().map(excerpt).collect();
        Ok(wiring)
    }
}
