// Adds an answer's query to a board.
import { useState } from "preact/hooks";
import { get, post } from "../api/http";
import type { Board, BoardList, MetricQuery } from "../api/types";
import { Loaded, Problem, useLoad, useTask } from "../ui/async";
import { Link } from "../ui/route";

export function Pin({ title, query }: { title: string; query: MetricQuery }) {
  const list = useLoad("", () => get<BoardList>("boards"));
  const [pinned, setPinned] = useState<Board>();
  const task = useTask();
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const name = `${form.get("board")}`.trim();
    void task.run(async () => {
      const board = (await get<BoardList>("boards")).boards.find((it) => it.name === name);
      const tiles = [...(board?.tiles ?? []), { title: form.get("title"), query }];
      setPinned(await post<Board>("boards", { ...board, name, tiles }));
    });
  };
  if (pinned) {
    return (
      <p class="callout good" role="status">
        <span>
          Pinned to <Link to={`boards/${pinned.id}`}>{pinned.name}</Link>.
        </span>
      </p>
    );
  }
  return (
    <Loaded from={list}>
      {({ boards }) => (
        <form class="card stack" onSubmit={submit}>
          <div class="row explore">
            <label class="grow">
              Tile title
              <input name="title" required maxLength={100} defaultValue={title.slice(0, 100)} />
            </label>
            <label class="grow">
              Board, new or existing
              <input name="board" required list="boards" defaultValue={boards[0]?.name} />
            </label>
            <button type="submit" class="primary" disabled={task.busy}>
              Pin it
            </button>
          </div>
          <datalist id="boards">
            {boards.map(({ name }) => (
              <option value={name} />
            ))}
          </datalist>
          <Problem text={task.error} />
        </form>
      )}
    </Loaded>
  );
}
