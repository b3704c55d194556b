//! Units of time and of size, which a figure may convert: 2,412 ms is 2.4 s.

const SECOND: u64 = 1_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum PhysicalUnit {
    /// In nanoseconds.
    Time(u64),
    /// A power of 1,000 or 1,024 bytes. `is_binary` is for "KiB"; "KB" may mean either.
    Size { power: u32, is_binary: bool },
}

impl PhysicalUnit {
    pub fn named(word: &str) -> Option<Self> {
        let size = |power| Self::Size { power, is_binary: word.contains('i') && word.len() == 3 };
        Some(match word.strip_suffix('s').filter(|root| root.len() > 1).unwrap_or(word) {
            "ns" | "nano" | "nanosecond" => Self::Time(1),
            "μs" | "usec" | "micro" | "microsecond" => Self::Time(1_000),
            "ms" | "msec" | "milli" | "millisecond" => Self::Time(1_000_000),
            "s" | "sec" | "second" => Self::Time(SECOND),
            "min" | "minute" => Self::Time(60 * SECOND),
            "h" | "hr" | "hour" => Self::Time(3_600 * SECOND),
            "day" => Self::Time(86_400 * SECOND),
            "byte" => size(0),
            "kb" | "kib" | "kilobyte" => size(1),
            "mb" | "mib" | "megabyte" => size(2),
            "gb" | "gib" | "gigabyte" => size(3),
            "tb" | "tib" | "terabyte" => size(4),
            _ => return None,
        })
    }

    /// The unit in a column's name. `min_price`, `orders_per_day` and `last_7_days` have none.
    pub fn of_name(words: &[String]) -> Option<Self> {
        let is_qualified =
            |word: &String| word == "per" || word.bytes().all(|it| it.is_ascii_digit());
        let unit = |(at, word): (usize, &String)| {
            let is_singular =
                ["min", "minute", "h", "hour", "day", "second"].contains(&word.as_str());
            let is_own = !is_singular && !words[..at].last().is_some_and(is_qualified);
            Self::named(word).filter(|_| is_own && (word.len() > 1 || at > 0))
        };
        words.iter().enumerate().find_map(unit)
    }

    /// Each fraction by which an amount in this unit may become one in `other`.
    pub fn factors_to(self, other: Self) -> Option<Vec<(u64, u64)>> {
        match (self, other) {
            _ if self == other => None,
            (Self::Time(own), Self::Time(other)) => Some(vec![(own, other)]),
            (Self::Size { power: own, is_binary }, Self::Size { power: other, .. }) => {
                let bases = if is_binary { &[1024_u64][..] } else { &[1000, 1024] };
                Some(bases.iter().map(|base| (base.pow(own), base.pow(other))).collect())
            }
            _ => None,
        }
    }
}
