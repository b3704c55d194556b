import { get } from "../api/http";
import type { BoardList } from "../api/types";
import { Empty, Page } from "../pages/Page";
import { Loaded, useLoad } from "../ui/async";
import { Link } from "../ui/route";
import { count } from "../ui/words";

export function Boards() {
  const list = useLoad("", () => get<BoardList>("boards"));
  return (
    <Page
      title="Boards"
      about="Queries that you have pinned. Each runs anew when you open its board."
    >
      <Loaded from={list}>
        {({ boards }) =>
          boards.length === 0 ? (
            <Empty>You have no board. Choose Pin under an answer to make one.</Empty>
          ) : (
            <div class="list">
              {boards.map(({ id, name, tiles, shared }) => (
                <p class="row" key={id}>
                  <Link to={`boards/${id}`}>{name}</Link>
                  <small>{count(tiles.length, "tile")}</small>
                  {shared && <span class="badge">Shared</span>}
                </p>
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
