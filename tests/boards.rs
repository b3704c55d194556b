//! Boards: who may see and change one, what its tiles follow, and its post to Slack.

use plumbline_client::{Client, Method};
use plumbline_proto::{Answer, Board, BoardList, SavedQuestion, SavedRun, Verdict};
use serde_json::{Value, json};

use crate::harness::{code, expect, rows};
use crate::slack::office::office;
use crate::slack::people::words;

const ROUTE: &str = "/api/v1/boards";

async fn tile(
    client: &Client,
    board: &Board,
    place: usize,
    scope: Value,
) -> anyhow::Result<Answer> {
    client.post(&format!("{ROUTE}/{}/tiles/{place}/run", board.id), &scope).await
}

#[tokio::test]
async fn a_board_runs_under_its_viewers_rights_follows_its_scope_and_is_posted() {
    let office = office().await;
    let (owner, viewer) =
        (office.stack.client_of("people-key"), office.stack.client_of("analyst-key"));
    let compared = json!({
        "domain": "sales", "metrics": ["revenue"],
        "period": {"start": "2026-03-01", "end": "2026-04-01"}, "compareTo": {"start": "2026-02-01", "end": "2026-03-01"},
    });
    let tiles = json!([
        {"title": "Takings", "query": compared},
        {"title": "Secret wages", "query": {"domain": "payroll", "metrics": ["wage_bill"]}},
    ]);
    let board: Board = owner.post(ROUTE, &json!({"name": "Weekly", "tiles": tiles})).await.unwrap();
    let path = format!("{ROUTE}/{}", board.id);
    assert_eq!(code(viewer.get::<Board>(&path).await), "NOT_FOUND");
    assert_eq!(code(tile(&viewer, &board, 0, json!({})).await), "NOT_FOUND");

    let shared: Board = owner.post(ROUTE, &Board { shared: true, ..board.clone() }).await.unwrap();
    assert_eq!(code(owner.post::<Board>(ROUTE, &board).await), "CHANGED");
    assert_eq!(code(viewer.post::<Board>(ROUTE, &shared).await), "FORBIDDEN");
    assert_eq!(code(viewer.send(viewer.request(Method::DELETE, &path)).await), "FORBIDDEN");
    let seen: Board = viewer.get(&path).await.unwrap();
    assert_eq!((&seen.tiles[0], &seen.tiles[1]), (&shared.tiles[0], &Default::default()));
    assert_eq!(code(tile(&viewer, &board, 1, json!({})).await), "FORBIDDEN");

    let scope = json!({"relativePeriod": "March 2026", "filters": [{"dimension": "country", "values": ["Norway"]}]});
    let takings = tile(&viewer, &board, 0, scope.clone()).await.unwrap();
    expect(&takings, Verdict::Governed);
    assert!(rows(&takings.receipts[0])[0].starts_with("204.25|1000.25|"), "{}", takings.text);
    let wages = tile(&owner, &board, 1, scope).await.unwrap();
    assert!(
        wages.warnings[0].contains("not filtered by country")
            && wages.warnings[1].contains("no time")
    );

    let saved = json!({"name": "board", "board": board.id, "slack": "CPEOPLE", "schedule": "0 0 9 1 1 * 2999"});
    owner.post::<SavedQuestion>("/api/v1/saved", &saved).await.unwrap();
    let run = async || owner.post::<SavedRun>("/api/v1/saved/board/run", &()).await.unwrap();
    assert!(run().await.posted);
    let messages = office.slack.workspace().messages.clone();
    let posts = messages.iter().filter(|it| it["text"].as_str().unwrap().starts_with("board\n"));
    let posts: Vec<_> = posts.map(words).collect();
    assert!(
        posts.len() == 2 && posts[0].contains("281.35") && posts[1].contains("11,300"),
        "{posts:?}"
    );

    owner.send(owner.request(Method::DELETE, &path)).await.unwrap();
    assert_eq!(owner.get::<BoardList>(ROUTE).await.unwrap().boards, []);
    assert_eq!(run().await.error.unwrap().code, "NOT_FOUND");
}
