use plumbline_context::{Settings, WeekStart};

use crate::read_period;

fn read(text: &str, now: &str, week_start: WeekStart) -> Result<String, String> {
    let settings = Settings { week_start, ..Settings::default() };
    let period = read_period(text, &now.parse().unwrap(), &settings)?;
    Ok(format!("{}..{}", period.start, period.end))
}

#[test]
fn reads_periods_from_a_wednesday_in_march() {
    for (text, expected) in [
        ("today", "2024-03-13..2024-03-14"),
        ("last week", "2024-03-04..2024-03-11"),
        ("last month", "2024-02-01..2024-03-01"),
        ("this quarter", "2024-01-01..2024-03-14"),
        ("the last 7 days", "2024-03-06..2024-03-13"),
        ("in Q2 2023", "2023-04-01..2023-07-01"),
        ("December", "2023-12-01..2024-01-01"),
        ("last March", "2023-03-01..2023-04-01"),
        ("since February", "2024-02-01..2024-03-14"),
        ("between 1 and 15 May", "2023-05-01..2023-05-16"),
        ("November to February", "2023-11-01..2024-03-01"),
        ("from 2024-02-01 to 2024-02-29", "2024-02-01..2024-03-01"),
        ("2024-02-01T10:00:00 to 2024-02-01T12:30:00", "2024-02-01T10:00:00..2024-02-01T12:30:00"),
        ("25/12/2023", "2023-12-25..2023-12-26"),
        ("before 2024", "..2024-01-01"),
        ("all time", ".."),
    ] {
        let period = read(text, "2024-03-13T09:00:00[UTC]", WeekStart::Monday);
        assert_eq!(period.as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn follows_the_askers_zone_and_the_first_day_of_the_week() {
    let evening = "2026-02-28T21:30:00[America/New_York]";
    assert_eq!(read("this month", evening, WeekStart::Monday).unwrap(), "2026-02-01..2026-03-01");
    assert_eq!(read("last week", evening, WeekStart::Sunday).unwrap(), "2026-02-15..2026-02-22");
    let after_the_clocks_change = "2026-03-08T12:00:00[America/New_York]";
    let day = read("last 24 hours", after_the_clocks_change, WeekStart::Monday).unwrap();
    assert_eq!(day, "2026-03-07T11:00:00..2026-03-08T12:00:00");
}

#[test]
fn measures_a_rolling_window_in_real_time_when_the_clocks_go_back() {
    let read = |text, now| read(text, now, WeekStart::Monday).unwrap();
    let second_time = "2025-10-26T02:45:00+01:00[Europe/Berlin]";
    assert_eq!(
        read("the last 2 hours", second_time),
        "2025-10-26T01:45:00..2025-10-26T02:45:00+01:00"
    );
    assert_eq!(
        read("the last hour", second_time),
        "2025-10-26T02:45:00+02:00..2025-10-26T02:45:00+01:00"
    );
}

#[test]
fn reads_any_year_that_a_date_can_hold() {
    let read = |text| read(text, "2026-06-15T12:00:00[UTC]", WeekStart::Monday);
    assert_eq!(read("in 1968").unwrap(), "1968-01-01..1969-01-01");
    assert_eq!(read("Q1 1900").unwrap(), "1900-01-01..1900-04-01");
    assert!(read("1899").is_err());
    assert!(read("fiscal Q3").unwrap_err().contains("`fiscal_year_start`"));
}

#[test]
fn says_what_to_write_instead() {
    let error = |text| read(text, "2026-06-15T12:00:00[UTC]", WeekStart::Monday).unwrap_err();
    assert!(error("03/04/2026").contains("on 4 March 2026, or on 3 April 2026"));
    for text in ["", "soon", "31 February", "March and more", "last 4000000000 years"] {
        assert!(error(text).contains("`last month`"), "{text}");
    }
}
