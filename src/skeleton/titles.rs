//! *Plain* titles: words and numbers, with nothing that the reader could take for a row, a size, a list
//! or a level. Above a board like one that had a title before, any plain title is a title.

/// The most bytes of one.
const MAX_LEN: usize = 120;
/// What may stand in one, besides letters, digits and spaces.
const MARKS: &[u8] = b".,:'-_!?()&+#";

const ALLOWED: u8 = 1;
/// A letter that is no cell, and no cross in a size.
const FOREIGN: u8 = 2;
/// A byte that needs a second look.
const DOUBTFUL: u8 = 4;

/// Tells plain titles, for boards in one alphabet.
#[derive(Clone)]
pub(crate) struct Titles {
    classes: Box<[u8; 256]>,
    /// The words that are cells, in small letters.
    words: Vec<String>,
}

impl Titles {
    pub(crate) fn new(is_cell: impl Fn(char) -> bool, words: Vec<String>) -> Self {
        let class = |byte: u8| match byte {
            b'x' | b'X' => ALLOWED,
            _ if byte.is_ascii_alphabetic() && !is_cell(byte.into()) => ALLOWED | FOREIGN,
            b':' | b'#' | 0x80.. => ALLOWED | DOUBTFUL,
            _ => u8::from(byte.is_ascii_alphanumeric() || byte == b' ' || MARKS.contains(&byte)),
        };
        Self { classes: Box::new(std::array::from_fn(|byte| class(byte as u8))), words }
    }

    /// The length of the plain title that `bytes` start with, up to the first byte that none can have.
    #[inline(never)]
    pub(crate) fn title(&self, bytes: &[u8]) -> Option<usize> {
        let class = |byte: &u8| self.classes[usize::from(*byte)];
        let classes = bytes.iter().take(MAX_LEN).map(class).take_while(|&class| class != 0);
        let (len, seen) = classes.fold((0, 0), |(len, seen), class| (len + 1, seen | class));
        let title = &bytes[..len];

        // It has two foreign letters, and the word with the first is no cell as a whole.
        let is_foreign = |byte: &u8| class(byte) & FOREIGN != 0;
        let foreign = title.iter().position(is_foreign)?;
        title[foreign..]
            .iter()
            .find(|byte| is_foreign(byte) && !byte.eq_ignore_ascii_case(&title[foreign]))?;
        let parts = |byte: &u8| matches!(byte, b' ' | b',' | b'\'');
        let start = title[..foreign].iter().rposition(parts).map_or(0, |at| at + 1);
        let word = &title
            [start..foreign + title[foreign..].iter().position(parts).unwrap_or(len - foreign)];
        let is_cell = self.words.iter().any(|cell| cell.as_bytes().eq_ignore_ascii_case(word));
        let is_trimmed = !parts(&title[0]) && !parts(&title[len - 1]) && title[0] != b'(';
        (!is_cell && is_trimmed && (seen & DOUBTFUL == 0 || is_harmless(title))).then_some(len)
    }

    /// The length of a level's plain name, at the start of `NAME PAR ROWS`.
    #[inline(never)]
    pub(super) fn level_name(&self, bytes: &[u8]) -> Option<usize> {
        let line =
            &bytes[..memchr::memchr3(b'/', b'\n', b'\r', &bytes[..bytes.len().min(4 * MAX_LEN)])?];
        let is_gap = |byte: &u8| matches!(byte, b' ' | b'\t');
        let board = line.iter().rposition(is_gap)?;
        let name = &line[..line[..board].iter().rposition(is_gap)?];
        // After a number, a par as long as a row could be a row that lost its slash.
        let ends_in_number = name.rsplit(is_gap).next()?.iter().all(u8::is_ascii_digit);
        let is_doubtful = ends_in_number && board - name.len() == line.len() - board;
        let has_marks =
            name.first() == Some(&b'#') || name.first() == Some(&b'-') || name.contains(&b':');
        self.title(name).filter(|&len| len == name.len() && !is_doubtful && !has_marks)
    }
}

/// Whether its colons start no Flip ID, its hashes no comment, and what is not ASCII is letters.
fn is_harmless(title: &[u8]) -> bool {
    let is_harmless = |(at, &byte): (usize, &u8)| match byte {
        b':' => {
            title[0].is_ascii_alphabetic()
                && title[..at].iter().filter(|&&byte| byte == b' ').count() <= 1
        }
        b'#' if at == 0 => title.get(1) == Some(&b' '),
        b'#' => title[at - 1] == b' ' && title.get(at + 1).is_some_and(u8::is_ascii_digit),
        _ => true,
    };
    let are_letters = |text: &str| text.chars().all(|c| c.is_ascii() || c.is_alphabetic());
    title.iter().enumerate().all(is_harmless)
        && (title.is_ascii() || std::str::from_utf8(title).is_ok_and(are_letters))
}
