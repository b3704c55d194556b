//! Boards: named sets of queries. A tile runs as a question of whoever views it, so its answer has
//! their rights, and the evidence, drift warnings and recall of any other.

use plumbline_bus::RecordKind;
use plumbline_catalog::{Catalog, PERIOD_BEFORE, YEAR_BEFORE};
use plumbline_proto::{
    Answer, AskRequest, Board, BoardList, BoardScope, Caller, Code, MetricQuery, Period, Tile,
};
use plumbline_semantic::{Setting, first_table, plan};
use prost::Message;

use crate::Gateway;
use crate::accept::new_id;
use crate::error::ApiError;

const MOST_PER_USER: usize = 50;
const MOST_TILES: usize = 24;
const MOST_NAME_BYTES: usize = 200;
const MOST_BYTES: usize = 64 * 1024;

impl Gateway {
    /// The caller's own.
    pub async fn boards(&self, caller: &Caller) -> Result<BoardList, ApiError> {
        let all = self.bus.records::<Board>(RecordKind::BOARDS).await?.into_values();
        let mut boards: Vec<_> = all.filter(|it| is_own(caller, it)).collect();
        boards.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(BoardList { boards })
    }

    /// The caller's own, or a shared one without the tiles that the caller may not run.
    pub async fn board(&self, caller: &Caller, id: &str) -> Result<Board, ApiError> {
        let found = self.bus.record::<Board>(RecordKind::BOARDS, id).await?;
        let mut board =
            found.filter(|it| it.shared || is_own(caller, it)).ok_or_else(no_such_board)?;
        if !is_own(caller, &board) {
            let context = self.contexts.published().await?.seen_by(caller);
            for tile in board.tiles.iter_mut().filter(|tile| !may_run(&context, caller, tile)) {
                *tile = Tile { wide: tile.wide, ..Tile::default() };
            }
            let (tiles, scope) = (&board.tiles, board.scope.get_or_insert_default());
            let queries = || tiles.iter().flat_map(|tile| &tile.query);
            // A filter's values are data too.
            scope.filters.retain(|filter| {
                let filters = vec![filter.clone()];
                queries().any(|it| {
                    fits(&context, it, MetricQuery { filters: filters.clone(), ..it.clone() })
                })
            });
        }
        Ok(board)
    }

    pub async fn save_board(&self, caller: &Caller, mut board: Board) -> Result<Board, ApiError> {
        check(caller, &board)?;
        let is_new = board.id.is_empty();
        if is_new {
            if self.boards(caller).await?.boards.len() >= MOST_PER_USER {
                let message = format!("You have {MOST_PER_USER} boards. Delete one first.");
                return Err(ApiError::new(Code::TooManySaved, message));
            }
            (board.id, board.version) = (new_id(), 0);
        } else if !is_own(caller, &self.board(caller, &board.id).await?) {
            return Err(ApiError::new(Code::Forbidden, "Only a board's owner changes it."));
        }
        let (context, now) = (self.contexts.published().await?, jiff::Timestamp::now());
        let relative_period = board.scope.get_or_insert_default().relative_period.clone();
        let query = MetricQuery { relative_period, ..MetricQuery::default() };
        context
            .dated(&now.to_zoned_datetime(jiff::tz::TimeZone::UTC), query)
            .map_err(ApiError::invalid)?;

        let next = Board {
            user: caller.user.clone(),
            version: board.version.saturating_add(1),
            ..board.clone()
        };
        let change = |stored: Option<Board>| {
            let is_current =
                stored.map_or(is_new, |it| is_own(caller, &it) && it.version == board.version);
            is_current.then(|| next.clone())
        };
        match self.bus.change_record(RecordKind::BOARDS, &board.id, change).await? {
            Some(stored) if stored == next => Ok(stored),
            _ => {
                Err(ApiError::new(Code::Changed, "The board was changed meanwhile. Load it again."))
            }
        }
    }

    pub async fn delete_board(&self, caller: &Caller, id: &str) -> Result<Board, ApiError> {
        let board = self.board(caller, id).await?;
        if !is_own(caller, &board) && !caller.is_admin() {
            return Err(ApiError::new(
                Code::Forbidden,
                "Only a board's owner or an admin deletes it.",
            ));
        }
        self.bus.change_record(RecordKind::BOARDS, id, |_| Some(Board::default())).await?;
        Ok(board)
    }

    /// `scope` takes the place of the board's own, so that a viewer can vary it.
    pub async fn run_tile(
        &self,
        caller: Caller,
        id: &str,
        place: usize,
        scope: BoardScope,
    ) -> Result<Answer, ApiError> {
        let board = self.board(&caller, id).await?;
        let tile = board
            .tiles
            .get(place)
            .ok_or_else(|| ApiError::not_found("The board has no such tile."))?;
        let (request, unapplied) = self.request_of(&caller, tile, &scope).await?;
        let question =
            self.accept(caller, AskRequest { channel: "web".to_owned(), ..request }).await?;
        let mut answer = self.await_answer(&question).await?;
        answer.warnings.splice(0..0, unapplied);
        Ok(answer)
    }

    /// A tile's question within a scope, and a sentence for each part of the scope that doesn't apply to it.
    pub async fn request_of(
        &self,
        caller: &Caller,
        tile: &Tile,
        scope: &BoardScope,
    ) -> Result<(AskRequest, Vec<String>), ApiError> {
        let context = self.contexts.published().await?.seen_by(caller);
        let closed = || ApiError::new(Code::Forbidden, "You may not run this tile's query.");
        let own = tile.query.clone().ok_or_else(closed)?;
        let (mut query, mut unapplied) = (own.clone(), Vec::new());
        for filter in &scope.filters {
            match fits(&context, &own, MetricQuery { filters: vec![filter.clone()], ..own.clone() })
            {
                true => query.filters.push(filter.clone()),
                false => unapplied.push(format!(
                    "This is not filtered by {}, which it doesn't have.",
                    filter.dimension
                )),
            }
        }
        if !scope.relative_period.is_empty() {
            let period =
                Some(Period { start: "2000-01-01".to_owned(), end: "2001-01-01".to_owned() });
            let timed = MetricQuery {
                period,
                time_range: None,
                compare_to: None,
                drivers: false,
                ..own.clone()
            };
            match fits(&context, &own, timed) {
                true => follow(&mut query, &scope.relative_period),
                false => unapplied
                    .push("This has no time, so it doesn't follow the board's period.".to_owned()),
            }
        }
        (query.timezone, query.as_of) = (scope.timezone.clone(), String::new());
        let request = AskRequest {
            message: tile.title.clone(),
            metric_query: Some(query),
            ..Default::default()
        };
        Ok((request, unapplied))
    }
}

fn is_own(caller: &Caller, board: &Board) -> bool {
    !board.id.is_empty() && board.user == caller.user
}

fn no_such_board() -> ApiError {
    ApiError::not_found("You have no board with that id, and none is shared under it.")
}

fn setting<'a>(context: &'a Catalog, query: &'a MetricQuery) -> Setting<'a> {
    Setting { context, domain: &query.domain, timezone: "" }
}

fn may_run(context: &Catalog, caller: &Caller, tile: &Tile) -> bool {
    tile.query.as_ref().is_some_and(|query| {
        context.domain_of(caller, &query.domain).is_some()
            && first_table(&setting(context, query), query, true).is_ok()
    })
}

/// Whether a change to a query leaves it valid. If that takes the warehouse to tell, running it will.
fn fits(context: &Catalog, query: &MetricQuery, changed: MetricQuery) -> bool {
    let setting = setting(context, query);
    plan(&setting, &changed).is_ok() || plan(&setting, query).is_err()
}

/// A comparison keeps its distance: a year, or else the length of the period.
fn follow(query: &mut MetricQuery, relative_period: &str) {
    let start =
        |period: &Option<Period>| period.as_ref()?.start.parse::<jiff::civil::DateTime>().ok();
    let year_later =
        start(&query.compare_to).map(|it| it.saturating_add(jiff::Span::new().years(1)));
    let is_of_years = year_later.is_some() && year_later == start(&query.period);
    if query.compare_to.take().is_some() || !query.relative_compare_to.is_empty() {
        let is_of_years = is_of_years || query.relative_compare_to == YEAR_BEFORE;
        query.relative_compare_to =
            if is_of_years { YEAR_BEFORE } else { PERIOD_BEFORE }.to_owned();
    }
    (query.period, query.time_range, query.relative_period) =
        (None, None, relative_period.to_owned());
}

fn check(caller: &Caller, board: &Board) -> Result<(), ApiError> {
    if !caller.is_person() {
        return Err(ApiError::new(Code::Forbidden, "Only a person keeps boards."));
    }
    let is_title = |text: &String| !text.trim().is_empty() && text.len() <= MOST_NAME_BYTES;
    let has_domain = |tile: &Tile| tile.query.as_ref().is_some_and(|it| !it.domain.is_empty());
    let message = if !is_title(&board.name) || !board.tiles.iter().all(|it| is_title(&it.title)) {
        "A board's name and each tile's title must be 1 to 200 bytes."
    } else if board.tiles.len() > MOST_TILES || board.encoded_len() > MOST_BYTES {
        "A board may have at most 24 tiles, and take at most 64 KiB."
    } else if !board.tiles.iter().all(has_domain) {
        "Each tile needs a query, with its domain."
    } else {
        return Ok(());
    };
    Err(ApiError::invalid(message))
}
