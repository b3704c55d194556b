// One board. Its owner's changes are stored. Anyone else can vary its period and filters for themselves.
import { useState } from "preact/hooks";
import { AnswerView } from "../answer/AnswerView";
import { Filters } from "../answer/Filters";
import { dimensionsOf, PERIODS, tableOf } from "../answer/query";
import { get, post, send } from "../api/http";
import type { Setup } from "../api/setup";
import type { Answer, Board, BoardScope, Tile } from "../api/types";
import { Empty, Page } from "../pages/Page";
import { SaveForm } from "../pages/SaveForm";
import { Loaded, Problem, useLoad, useTask } from "../ui/async";
import { Copy } from "../ui/Code";
import { IconButton } from "../ui/Icon";
import { type Choice, Menu } from "../ui/Menu";
import { address, go } from "../ui/route";
import { useStore } from "../ui/store";
import { words } from "../ui/words";
import { zone } from "../ui/zone";

const OWN_PERIODS = "Each tile's own";

export function BoardPage({ id, setup }: { id: string; setup: Setup }) {
  const loading = useLoad(id, () => get<Board>(`boards/${id}`));
  return <Loaded from={loading}>{(board) => <Shown stored={board} setup={setup} />}</Loaded>;
}

function Shown({ stored, setup }: { stored: Board; setup: Setup }) {
  const [board, setBoard] = useState(stored);
  const [scheduling, setScheduling] = useState(false);
  const task = useTask();
  const isOwn = board.user === setup.session.user;
  const scope = { relativePeriod: "", filters: [], ...board.scope, timezone: useStore(zone) };
  const change = (change: Partial<Board>) => {
    const next = { ...board, ...change };
    void task.run(async () => setBoard(isOwn ? await post<Board>("boards", next) : next));
  };
  const remove = async () => {
    if (!confirm(`Delete “${board.name}”?`)) return;
    await send("DELETE", `/api/v1/boards/${board.id}`);
    go("boards");
  };
  const rename = () => change({ name: prompt("The board's name", board.name) || board.name });
  const tables = board.tiles.flatMap(
    ({ query }) => (query && tableOf(setup.catalogue, query)) ?? [],
  );
  const dimensions = new Map(tables.flatMap(dimensionsOf).map((it) => [it.given, it]));
  const controls = isOwn && (
    <>
      <button
        type="button"
        aria-pressed={board.shared}
        onClick={() => change({ shared: !board.shared })}
      >
        {board.shared ? "Stop sharing" : "Share the board"}
      </button>
      {board.shared && (
        <Copy text={location.origin + address(`boards/${board.id}`, "0")} label="Copy the link" />
      )}
      <button type="button" aria-expanded={scheduling} onClick={() => setScheduling(!scheduling)}>
        Send on a schedule
      </button>
      <IconButton icon="edit" label="Rename the board" onClick={rename} />
      <IconButton icon="trash" label="Delete the board" onClick={() => task.run(remove)} />
    </>
  );
  return (
    <Page
      title={board.name}
      about={`By ${board.user}. Each tile runs under your own rights.`}
      controls={controls}
    >
      <div class="row explore">
        <Menu
          key={scope.relativePeriod}
          name="Period"
          now={words(scope.relativePeriod) || OWN_PERIODS}
          choices={["", ...PERIODS].map(
            (it): Choice => [
              words(it) || OWN_PERIODS,
              () => change({ scope: { ...scope, relativePeriod: it } }),
            ],
          )}
        />
        <Filters
          filters={scope.filters}
          dimensions={[...dimensions.values()]}
          change={(filters) => change({ scope: { ...scope, filters } })}
        />
      </div>
      <Problem text={task.error} />
      {scheduling && <SaveForm board={board} />}
      {board.tiles.length === 0 && <Empty>This board has no tile.</Empty>}
      <div class="tiles">
        {board.tiles.map((tile, place) => (
          <section class="card stack" data-wide={tile.wide || undefined} key={place}>
            <header class="row">
              <h2 class="grow">{tile.title || "Closed"}</h2>
              {isOwn && (
                <Arranging
                  tiles={board.tiles}
                  place={place}
                  change={(tiles) => change({ tiles })}
                />
              )}
            </header>
            {tile.query ? (
              <TileAnswer
                path={`boards/${board.id}/tiles/${place}/run`}
                tile={tile}
                scope={scope}
              />
            ) : (
              <p class="faint">You don't have the rights to this tile's data.</p>
            )}
          </section>
        ))}
      </div>
    </Page>
  );
}

function Arranging({
  tiles,
  place,
  change,
}: {
  tiles: Tile[];
  place: number;
  change(tiles: Tile[]): void;
}) {
  const [tile, others] = [tiles[place] as Tile, tiles.filter((_, n) => n !== place)];
  const put = (at: number, it: Tile) => change([...others.slice(0, at), it, ...others.slice(at)]);
  const button = (label: string, act: () => void, isPossible = true) => (
    <button type="button" class="quiet" disabled={!isPossible} onClick={act}>
      {label}
    </button>
  );
  return (
    <div class="toolbar">
      {button("Earlier", () => put(place - 1, tile), place > 0)}
      {button("Later", () => put(place + 1, tile), place < others.length)}
      {button(tile.wide ? "Narrow" : "Wide", () => put(place, { ...tile, wide: !tile.wide }))}
      {button("Unpin", () => change(others))}
    </div>
  );
}

function TileAnswer({ path, tile, scope }: { path: string; tile: Tile; scope: BoardScope }) {
  const loading = useLoad(JSON.stringify([path, tile.query, scope]), () =>
    post<Answer>(path, scope),
  );
  return <Loaded from={loading}>{(answer) => <AnswerView answer={answer} />}</Loaded>;
}
