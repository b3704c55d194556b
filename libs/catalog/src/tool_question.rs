//! Reads a question as a tool's call, with its period read as in any other question.

use std::ops::Range;

use jiff::civil::DateTime;
use jiff::{ToSpan, ZonedDateTime};
use plumbline_proto::ToolCall;
use plumbline_question_parser::{mentioned_periods, read_period};
use plumbline_toolbox::tools::{Manner, Window};

use crate::Catalog;

const MAX_BYTES: usize = 400;
const BEFORE_PERIOD: [&str; 7] = ["the", "in", "for", "from", "during", "over", "on"];

/// Parts of a day: how many hours after today's midnight each begins and ends.
const PARTS_OF_DAY: [(&str, i64, Option<i64>); 9] = [
    ("since this morning", 6, None),
    ("since last night", -6, None),
    ("this morning", 0, Some(12)),
    ("this afternoon", 12, Some(18)),
    ("last night", -6, Some(8)),
    ("overnight", -6, Some(8)),
    ("yesterday morning", -24, Some(-12)),
    ("yesterday afternoon", -12, Some(-6)),
    ("yesterday evening", -6, Some(0)),
];

impl Catalog {
    pub fn read_tool(&self, domain: &str, question: &str, now: &ZonedDateTime) -> Option<ToolCall> {
        self.read_call(domain, question, now, false)
    }

    /// Also guesses from examples, if no phrase fits. It is only for a question that no model will see.
    pub fn read_tool_loosely(
        &self,
        domain: &str,
        question: &str,
        now: &ZonedDateTime,
    ) -> Option<ToolCall> {
        self.read_call(domain, question, now, true)
    }

    fn read_call(
        &self,
        domain: &str,
        question: &str,
        now: &ZonedDateTime,
        is_loose: bool,
    ) -> Option<ToolCall> {
        self.toolbox().of_domain(domain).next()?;
        let read =
            |text: &str, window| self.toolbox().read_as(domain, text, Manner { window, is_loose });
        read(question, None).or_else(|| {
            (question.len() <= MAX_BYTES).then_some(())?;
            let (at, start, end) =
                part_of_day(question, now).or_else(|| self.only_period(question, now))?;
            let hours_ago = |time: DateTime| {
                let time = time.to_zoned_datetime(now.time_zone().clone()).ok()?;
                Some(now.duration_since(&time).as_secs_f64() / 3600.0)
            };
            let end = if let Some(end) = end { Some(hours_ago(end)?) } else { None };
            let (start, end) =
                (hours_ago(start).filter(|it| *it > 0.0)?, end.filter(|hours| *hours > 0.001));
            let named = question[at.clone()].to_lowercase();
            let is_today =
                end.is_none() && ["today", "this morning", "this afternoon"].contains(&&*named);
            let window = Window { start, end, is_today };
            let mut before: Vec<_> = question[..at.start].split_whitespace().collect();
            while before.pop_if(|word| BEFORE_PERIOD.contains(&&*word.to_lowercase())).is_some() {}
            let after = question[at.end..].trim_start_matches("'s");
            read(&format!("{} {after}", before.join(" ")), Some(window))
        })
    }

    fn only_period(&self, question: &str, now: &ZonedDateTime) -> Option<Mention> {
        let [period] = &mentioned_periods(question, now, &self.settings)[..] else { return None };
        let read = read_period(&question[period.at.clone()], now, &self.settings).ok()?;
        let end = if read.end.is_empty() { None } else { Some(read.end.parse().ok()?) };
        Some((period.at.clone(), read.start.parse().ok()?, end))
    }
}

/// Where a question names a period, and the period's start and end.
type Mention = (Range<usize>, DateTime, Option<DateTime>);

fn part_of_day(question: &str, now: &ZonedDateTime) -> Option<Mention> {
    let text = question.to_ascii_lowercase();
    let time = |hours: i64| DateTime::from(now.date()).saturating_add(hours.hours());
    PARTS_OF_DAY.iter().find_map(|(words, start, end)| {
        text.find(words).map(|at| (at..at + words.len(), time(*start), end.map(time)))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn read(question: &str) -> Option<(String, Value)> {
        let catalog =
            Catalog::load([("context.yaml".into(), "format: 1".into())].into(), "plumbline")
                .unwrap();
        let call = catalog.read_tool_loosely(
            "ops",
            question,
            &"2026-06-17T14:30:00+02:00[Europe/Paris]".parse().unwrap(),
        )?;
        Some((call.name, serde_json::from_str(&call.arguments).unwrap()))
    }

    #[test]
    fn a_calendar_period_is_counted_back_from_the_askers_clock() {
        for (question, start, end) in [
            ("Show me the slowest queries from today.", 14.5, None),
            ("failed queries since 9am", 5.5, None),
            ("failed queries since midnight", 14.5, None),
            ("Which queries failed yesterday, and why?", 38.5, Some(14.5)),
            ("Who is putting the most load on the database this week?", 62.5, None),
        ] {
            let (_, arguments) = read(question).expect(question);
            assert_eq!(
                (arguments["lastHours"].as_f64(), arguments["untilHoursAgo"].as_f64()),
                (Some(start), end),
                "{question}"
            );
        }
        for question in [
            "disk usage yesterday",
            "slow queries tomorrow",
            "slow queries before today",
            "failed queries since 9pm",
            "slow queries today and yesterday",
        ] {
            assert_eq!(read(question), None, "{question}");
        }
    }

    #[test]
    fn a_dbas_question_gets_the_tool_that_answers_it_or_none() {
        let mut wrong = String::new();
        for line in include_str!("tool_questions.txt").lines().filter(|it| !it.starts_with('#')) {
            let (question, expected) = line.split_once(" => ").unwrap();
            let call = read(question)
                .map_or("none".to_owned(), |(name, arguments)| format!("{name} {arguments}"));
            wrong.extend((call != expected).then(|| format!("{question} => {call}\n")));
        }
        assert!(wrong.is_empty(), "\n{wrong}");
    }
}
