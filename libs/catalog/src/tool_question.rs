//! Reads a question as a tool's call, with its period read as in any other question.

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use plumbline_proto::ToolCall;
use plumbline_question_parser::{mentioned_periods, read_period};
use plumbline_toolbox::tools::Window;

use crate::Catalog;

const MAX_BYTES: usize = 400;
const BEFORE_PERIOD: [&str; 7] = ["the", "in", "for", "from", "during", "over", "on"];

impl Catalog {
    pub fn read_tool(&self, domain: &str, question: &str, now: &ZonedDateTime) -> Option<ToolCall> {
        self.toolbox().read(domain, question).or_else(|| {
            let has_tools =
                question.len() <= MAX_BYTES && self.toolbox().of_domain(domain).next().is_some();
            let [period] =
                &has_tools.then(|| mentioned_periods(question, now, &self.settings))?[..]
            else {
                return None;
            };
            let read = read_period(&question[period.at.clone()], now, &self.settings).ok()?;
            let hours_ago = |time: &str| {
                let time = time
                    .parse::<DateTime>()
                    .ok()?
                    .to_zoned_datetime(now.time_zone().clone())
                    .ok()?;
                Some(now.duration_since(&time).as_secs_f64() / 3600.0)
            };
            let end = if read.end.is_empty() { None } else { Some(hours_ago(&read.end)?) };
            let window =
                Window { start: hours_ago(&read.start)?, end: end.filter(|hours| *hours > 0.001) };
            let mut before: Vec<_> = question[..period.at.start].split_whitespace().collect();
            while before.pop_if(|word| BEFORE_PERIOD.contains(&&*word.to_lowercase())).is_some() {}
            let after = question[period.at.end..].trim_start_matches("'s");
            self.toolbox().read_within(domain, &format!("{} {after}", before.join(" ")), window)
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn read(question: &str) -> Option<(String, Value)> {
        let catalog =
            Catalog::load([("context.yaml".into(), "format: 1".into())].into(), "plumbline")
                .unwrap();
        let call = catalog.read_tool(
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
            "load by user yesterday",
            "slow queries tomorrow",
            "slow queries before today",
            "failed queries since 9pm",
            "slow queries today and yesterday",
        ] {
            assert_eq!(read(question), None, "{question}");
        }
    }

    #[test]
    #[ignore]
    fn blind() {
        for line in std::fs::read_to_string(std::env::var("F").unwrap())
            .unwrap()
            .lines()
            .filter_map(|it| it.strip_prefix("- question: "))
        {
            println!(
                "{line} => {}",
                read(line.trim_matches('"')).map_or("-".into(), |it| format!("{} {}", it.0, it.1))
            );
        }
    }
}
