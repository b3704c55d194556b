//! The routes of boards.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use plumbline_proto::{Answer, Board, BoardList, BoardScope};

use super::extract::{Message, Who};
use super::{Reply, Shared};
use crate::Gateway;

pub fn routes() -> Router<Arc<Gateway>> {
    Router::new()
        .route("/api/v1/boards", get(list).post(save))
        .route("/api/v1/boards/{id}", get(read).delete(remove))
        .route("/api/v1/boards/{id}/tiles/{tile}/run", post(run))
}

async fn list(State(gateway): Shared, Who(caller): Who) -> Reply<BoardList> {
    gateway.boards(&caller).await.map(Json)
}

async fn save(
    State(gateway): Shared,
    Who(caller): Who,
    Message(board): Message<Board>,
) -> Reply<Board> {
    gateway.save_board(&caller, board).await.map(Json)
}

async fn read(State(gateway): Shared, Who(caller): Who, Path(id): Path<String>) -> Reply<Board> {
    gateway.board(&caller, &id).await.map(Json)
}

async fn remove(State(gateway): Shared, Who(caller): Who, Path(id): Path<String>) -> Reply<Board> {
    gateway.delete_board(&caller, &id).await.map(Json)
}

async fn run(
    State(gateway): Shared,
    Who(caller): Who,
    Path((id, tile)): Path<(String, String)>,
    Message(scope): Message<BoardScope>,
) -> Reply<Answer> {
    gateway.run_tile(caller, &id, tile.parse().unwrap_or(usize::MAX), scope).await.map(Json)
}
