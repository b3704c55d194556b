//! Years, which may be calendar or fiscal ones. A year's number alone may not say which is meant.

use jiff::civil::Date;
use plumbline_language::date;
use plumbline_proto::Grain;

use super::cursor::Cursor;
use crate::words::{self, List, Token};

#[derive(Clone, Copy, Debug)]
pub enum Year {
    Numbered(i16),
    /// So many years before the current one.
    Back(i16),
}

/// Whether a word speaks of a fiscal year, as "fiscal" and "FY26" do.
pub fn is_fiscal(token: &Token) -> bool {
    let after_fy = token.word.strip_prefix("fy");
    words::has(List::Fiscal, &token.word)
        || after_fy.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

impl Cursor<'_> {
    /// Takes "calendar" or "fiscal", which holds for the rest of the phrase.
    pub fn basis(&mut self) -> bool {
        if self.skip(List::Calendar) {
            (self.clock.year_start, self.fiscal) = (Some(1), false);
            return true;
        }
        let fiscal = self.clock.year_start.is_some() && self.skip(List::Fiscal);
        self.fiscal |= fiscal;
        fiscal
    }

    /// "2024", "calendar year 2024" or "FY24".
    pub fn numbered_year(&mut self) -> Option<Year> {
        self.attempt(|c| {
            c.basis();
            c.skip(List::YearNoun);
            let word = c.word()?;
            let digits = match word.split_at_checked(2) {
                Some(("fy", digits)) => {
                    c.fiscal = true;
                    c.clock.year_start.map(|_| digits)?
                }
                Some(("cy", digits)) => {
                    c.clock.year_start = Some(1);
                    digits
                }
                _ => return date::year(word).map(Year::Numbered),
            };
            let digits =
                if digits.is_empty() { c.word()? } else { digits.trim_start_matches('\'') };
            date::year(digits).or_else(|| date::year(&format!("20{digits}"))).map(Year::Numbered)
        })
    }

    /// ", 2024", "of 2024" or "last year".
    pub fn year_after(&mut self) -> Option<Year> {
        self.attempt(|c| {
            c.attempt(|c| c.word().filter(|word| *word == ","));
            c.skip(List::Of);
            let named = [(List::This, 0), (List::Last, 1)].into_iter().find_map(|(list, back)| {
                c.attempt(|c| {
                    c.take(list)?;
                    c.basis();
                    (c.unit()? == Grain::Year).then_some(Year::Back(back))
                })
            });
            named.or_else(|| c.numbered_year())
        })
    }

    /// The first day of the calendar year, unless the phrase said "fiscal".
    pub fn calendar_start(&self, year: Year) -> Option<Date> {
        let number = match year {
            Year::Numbered(number) => number,
            Year::Back(back) => self.clock.today().year() - back,
        };
        Date::new(number, 1, 1).ok().filter(|_| !self.fiscal)
    }

    /// The first day of each of the context's years that may be meant. Some companies number a
    /// fiscal year by its start, and others by its end.
    pub fn own_starts(&self, year: Year) -> Vec<Date> {
        let (clock, month) = (self.clock, self.clock.first_month());
        let numbers = match year {
            Year::Numbered(number) if month == 1 => vec![number],
            Year::Numbered(number) => vec![number - 1, number],
            Year::Back(back) => {
                Vec::from_iter(clock.floor(clock.today(), Grain::Year).map(|it| it.year() - back))
            }
        };
        numbers.into_iter().filter_map(|number| Date::new(number, month, 1).ok()).collect()
    }
}
