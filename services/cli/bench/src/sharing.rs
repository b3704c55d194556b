//! Twenty managers and twenty clerks ask the same question at once. A row policy hides some rows from clerks.

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use plumbline_client::Client;
use plumbline_proto::{Answer, AskRequest, Verdict};

use crate::report::{Report, Target};
use crate::rig::{Rig, Setup};
use crate::shop;

const PEOPLE: usize = 20;
/// Each role, and the rows that it sees.
const ROLES: [(&str, &str); 2] = [("manager", "1"), ("clerk", "country != 'DE'")];

pub fn setup(rows: usize) -> Setup {
    let key = |role: &str, n| format!("{{key: {role}-key-{n}, user: {role}{n}, groups: [{role}]}}");
    let keys = ROLES.iter().flat_map(|(role, _)| (0..PEOPLE).map(move |n| key(role, n)));
    let (path, text) = shop::table_file("sales", "visits", "visit");
    Setup {
        statements: vec![shop::create("visits", rows)],
        files: [(path, text + "- {name: visitors, expr: uniqExact(order_id)}\n")].into(),
        variables: vec![
            ("CLICKHOUSE_USER", "by_role".to_owned()),
            ("PLUMBLINE_GROUP_ROLES", "manager=manager,clerk=clerk".to_owned()),
            ("PLUMBLINE_API_KEYS", format!("[{}]", Vec::from_iter(keys).join(", "))),
        ],
    }
}

pub async fn measure(rig: &Rig, report: &mut Report) -> Result<()> {
    let ask = async |role: &str, n: usize| -> Result<Answer> {
        let request =
            AskRequest { message: "visitors by country".to_owned(), ..Default::default() };
        let answer = Client::new(&rig.url, Some(format!("{role}-key-{n}")))?.ask(&request).await?;
        ensure!(answer.verdict() == Verdict::Governed, "a {role} was answered: {}", answer.text);
        Ok(answer)
    };
    // The table's facts are gathered for each role.
    try_join_all(ROLES.map(|(role, _)| ask(role, 0))).await?;
    let of_role = |role| try_join_all((0..PEOPLE).map(move |n| ask(role, n)));
    let all = try_join_all(ROLES.map(|(role, _)| of_role(role))).await?;
    let mut scans = Vec::new();
    for (answers, (_, visible)) in all.iter().zip(ROLES) {
        let sql =
            format!("SELECT country, count() FROM shop.visits WHERE {visible} GROUP BY country");
        for answer in answers {
            rig.agrees(&answer.receipts[0], &sql).await?;
        }
        scans.push(rig.statements(answers, "query LIKE 'SELECT%uniqExact(order_id)%'").await?);
    }
    let detail = format!("{} for the managers, {} for the clerks", scans[0], scans[1]);
    let most = (scans[0].max(scans[1]) as f64, "");
    report.add("Scans when twenty ask at once", most, Some(Target::AtMost(1.0)), detail);
    Ok(())
}
