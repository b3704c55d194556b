//! Dates and times as people write them. They are not figures, but they may name a row.

use std::cmp::Ordering;
use std::ops::Range;

use super::words::{Class, scale};
use super::{Kind, Text, Token};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// As much of a point in time as was written.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Debug)]
pub struct Moment {
    pub year: Option<u32>,
    pub quarter: Option<u32>,
    pub month: Option<u32>,
    pub day: Option<u32>,
    pub hour: Option<u32>,
    pub minute: Option<u32>,
    /// From Monday as 1.
    pub weekday: Option<u32>,
}

impl Moment {
    /// Adds the fields that follow from the others.
    pub fn completed(mut self) -> Self {
        self.quarter = self.quarter.or(self.month.map(|month| month.div_ceil(3)));
        self.weekday = self.days().map(|days| (days + 2) % 7 + 1).or(self.weekday);
        self
    }

    /// Days since 1 March of year 0, a Wednesday.
    pub fn days(&self) -> Option<u32> {
        let (year, month, day) = (self.year?, self.month?, self.day?);
        let year = year.checked_sub(u32::from(month < 3))?;
        let leap_days = year / 4 - year / 100 + year / 400;
        (year * 365 + leap_days + (153 * ((month + 9) % 12) + 2) / 5 + day).checked_sub(1)
    }

    /// For ordering only: any month's last day is given as the 31st.
    pub fn day_before(self) -> Self {
        let (year, month, day) = match (self.year, self.month, self.day) {
            (year, Some(1), Some(1)) => (year.map(|year| year - 1), Some(12), Some(31)),
            (year, month, Some(1)) => (year, month.map(|month| month - 1), Some(31)),
            (year, month, day) => (year, month, day.map(|day| day - 1)),
        };
        Self { year, month, day, ..Self::default() }.completed()
    }

    /// Compares the fields that both have. `None` when they share none.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let mut order = None;
        for pair in [
            (self.year, other.year),
            (self.quarter, other.quarter),
            (self.month, other.month),
            (self.day, other.day),
            (self.hour, other.hour),
            (self.minute, other.minute),
            (self.weekday.filter(|_| self.day.is_none()), other.weekday),
        ] {
            match pair {
                (Some(ours), Some(theirs)) if ours != theirs => return Some(ours.cmp(&theirs)),
                (Some(_), Some(_)) => order = Some(Ordering::Equal),
                _ => {}
            }
        }
        order
    }
}

pub struct Date {
    pub tokens: Range<usize>,
    pub moment: Moment,
    /// The last day of "1–7 March".
    pub until: Option<Moment>,
}

pub fn month_number(word: &str) -> Option<u32> {
    let short = word.len() == 3 || word == "sept";
    let index =
        MONTHS.iter().position(|name| *name == word || (short && name.starts_with(word)))?;
    Some(index as u32 + 1)
}

pub fn year(token: &Token) -> Option<u32> {
    token.integer().filter(|year| (1900..=2100).contains(year) && token.text.len() == 4)
}

/// Every date and time but a bare year, which only its context tells from a count.
pub fn find(text: &Text) -> Vec<Date> {
    let mut dates = Vec::new();
    let mut at = 0;
    while at < text.tokens.len() {
        let mut reader =
            Reader { text, start: at, used: 0, moment: Moment::default(), until: None };
        if text.tokens[at].kind == Kind::Mark || !reader.date_and_time() {
            at += 1;
            continue;
        }
        let end = at + reader.used as usize;
        let moment = reader.moment.completed();
        let until = reader.until.map(|day| Moment { day: Some(day), ..moment }.completed());
        dates.push(Date { tokens: at..end, moment, until });
        at = end;
    }
    dates
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a Text,
    start: usize,
    used: isize,
    moment: Moment,
    until: Option<u32>,
}

impl<'a> Reader<'a> {
    fn peek(&self, ahead: isize) -> &'a Token {
        self.text.near(self.start, self.used + ahead)
    }

    /// Reads one form, or nothing.
    fn attempt(&mut self, form: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let saved = *self;
        let read = form(self).is_some();
        if !read {
            *self = saved;
        }
        read
    }

    fn word(&mut self, words: &[&str]) -> Option<()> {
        self.peek(0).among(words).then(|| self.used += 1)
    }

    fn joint(&mut self, marks: &[&str]) -> Option<()> {
        (self.peek(0).glued && self.peek(1).glued).then(|| self.word(marks))?
    }

    /// An integer that carries no unit.
    fn number(&mut self, range: Range<u32>) -> Option<u32> {
        let (token, next) = (self.peek(0), self.peek(1));
        let unit = next.among(&["%", "percent", "x", "bps"]) || scale(&next.text).is_some();
        let value = token.integer().filter(|value| range.contains(value))?;
        (!unit && !self.peek(-1).is("$")).then(|| self.used += 1).map(|()| value)
    }

    fn date_and_time(&mut self) -> bool {
        let weekday = self.attempt(Self::weekday);
        let forms = [Self::iso, Self::slashed, Self::quarter, Self::day_first, Self::month_first];
        let date = self.attempt(|reader| {
            if weekday {
                reader.word(&[","]);
            }
            forms.into_iter().any(|form| reader.attempt(form)).then_some(())
        }) || self.attempt(Self::day_alone);
        let time = self.attempt(|reader| {
            if date || weekday {
                reader.word(&["at", ","]);
            }
            reader.time()
        });
        weekday || date || time
    }

    fn weekday(&mut self) -> Option<()> {
        let token = self.peek(0);
        let short = token.capital && token.text.len() == 3;
        let word = token.text.strip_suffix('s').unwrap_or(&token.text);
        let named = |name: &&str| *name == word || (short && name.starts_with(&token.text));
        self.moment.weekday = Some(WEEKDAYS.iter().position(named)? as u32 + 1);
        self.used += 1;
        Some(())
    }

    fn year(&mut self) -> Option<()> {
        year(self.peek(0))?;
        self.moment.year = Some(self.number(1900..2101)?);
        Some(())
    }

    fn trailing_year(&mut self) {
        self.attempt(|reader| {
            let comma = reader.word(&[","]).is_some();
            reader.word(&["of", "-"]);
            // "In March, 2024 orders came."
            let counted = comma && reader.moment.day.is_none() && reader.peek(1).is_plural();
            (!counted).then(|| reader.year())?
        });
        self.attempt(|reader| {
            reader.word(&["'"])?;
            reader.moment.year = Some(2000 + reader.number(10..100)?);
            Some(())
        });
    }

    fn iso(&mut self) -> Option<()> {
        self.year()?;
        self.joint(&["-", "/"])?;
        self.moment.month = Some(self.number(1..13)?);
        self.attempt(|reader| {
            reader.joint(&["-", "/"])?;
            reader.moment.day = Some(reader.number(1..32)?);
            Some(())
        });
        Some(())
    }

    fn slashed(&mut self) -> Option<()> {
        let padded = |token: &Token| token.text.len() == 2 && token.text.starts_with('0');
        let dated = padded(self.peek(0)) || padded(self.peek(2)) || self.peek(-1).is("on");
        let first = self.number(1..32)?;
        self.joint(&["/", "-"])?;
        if first <= 12 && self.peek(-1).is("/") && self.attempt(Self::year) {
            self.moment.month = Some(first);
            return Some(());
        }
        let second = self.number(1..32)?;
        let slash = self.peek(-2).is("/");
        let with_year = self.attempt(|reader| {
            reader.joint(&["/", "-"])?;
            reader.year().or_else(|| reader.number(20..40).filter(|_| slash).map(drop))
        });
        // 03/04 is a date, but nobody knows which.
        if first > 12 || second > 12 || first == second {
            (self.moment.month, self.moment.day) =
                (Some(first.min(second)), Some(first.max(second)));
        } else {
            self.moment.year = None;
        }
        (first.min(second) <= 12 && (with_year || dated)).then_some(())
    }

    fn quarter(&mut self) -> Option<()> {
        if self.attempt(Self::year) {
            self.word(&["-"]);
        }
        let position = |words: [&str; 4]| words.iter().position(|word| self.peek(0).is(word));
        let (index, length) = match position(["q1", "q2", "q3", "q4"]) {
            Some(index) => (index, 1),
            None if self.peek(1).is("quarter") => {
                (position(["first", "second", "third", "fourth"])?, 2)
            }
            None => return None,
        };
        self.moment.quarter = Some(index as u32 + 1);
        self.used += length;
        self.trailing_year();
        Some(())
    }

    fn month(&mut self) -> Option<()> {
        let token = self.peek(0);
        let month = month_number(&token.text).filter(|_| token.capital || token.text.len() > 3)?;
        self.moment.month = Some(month);
        self.used += 1;
        if token.text.len() <= 4 && self.peek(1).kind == Kind::Number {
            self.word(&["."]);
        }
        Some(())
    }

    fn day(&mut self) -> Option<u32> {
        let day = self.number(1..32)?;
        self.word(&["st", "nd", "rd", "th"]);
        (!(self.peek(0).is(":") && self.peek(1).glued && self.peek(1).kind == Kind::Number))
            .then_some(day)
    }

    fn last_day(&mut self, joints: &[&str]) {
        self.attempt(|reader| {
            let dash = reader.peek(0).kind == Kind::Mark;
            // "March 3 – 12" gives that day's figure; "March 3–12" is a range.
            (!dash || reader.peek(0).glued || reader.moment.month.is_none()).then_some(())?;
            reader.word(joints)?;
            reader.until = Some(reader.day().filter(|day| Some(*day) > reader.moment.day)?);
            (dash || !reader.peek(0).is_plural()).then_some(())
        });
    }

    fn day_first(&mut self) -> Option<()> {
        self.moment.day = Some(self.day()?);
        self.last_day(&["-", "–", "to", "and", "through"]);
        if self.peek(0).glued || self.peek(-1).kind == Kind::Word {
            self.word(&["of", "-"]);
        }
        self.month()?;
        self.trailing_year();
        Some(())
    }

    fn month_first(&mut self) -> Option<()> {
        // "In March 25 orders came."
        let whole_month = self.peek(-1).among(&["in", "during"]) && self.peek(2).is_content();
        let between = self.peek(-1).is("between");
        self.month()?;
        self.attempt(|reader| {
            reader.moment.day = Some(reader.day().filter(|_| !whole_month)?);
            reader.last_day(if between { &["and"] } else { &["-", "–", "to", "through"] });
            Some(())
        });
        self.trailing_year();
        Some(())
    }

    /// "On the 14th".
    fn day_alone(&mut self) -> Option<()> {
        (self.peek(-1).is("the") && self.peek(1).among(&["st", "nd", "rd", "th"])).then_some(())?;
        self.moment.day = Some(self.day()?);
        (!self.peek(0).is_content() || self.peek(0).has(Class::Amount)).then_some(())
    }

    fn time(&mut self) -> Option<()> {
        let mut hour = self.number(0..25)?;
        let clock = self.attempt(|reader| {
            reader.joint(&[":"])?;
            (reader.peek(0).text.len() == 2).then_some(())?;
            reader.moment.minute = Some(reader.number(0..60)?);
            reader.attempt(|reader| {
                reader.joint(&[":"])?;
                (reader.peek(0).kind == Kind::Number).then(|| reader.used += 1)
            });
            Some(())
        });
        let dotted =
            self.peek(0).among(&["a", "p"]) && self.peek(1).is(".") && self.peek(2).is("m");
        let half_day = hour <= 12 && (dotted || self.peek(0).among(&["am", "pm"]));
        if half_day {
            hour = hour % 12 + if self.peek(0).text.starts_with('p') { 12 } else { 0 };
            self.used += if dotted { 3 } else { 1 };
        }
        self.moment.hour = Some(hour);
        self.word(&["z", "utc"]);
        (clock || half_day).then_some(())
    }
}
