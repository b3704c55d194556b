// Finds out who is here, and shows the view that the address names.

import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Evidence } from "./answer/Evidence";
import { get } from "./api/http";
import { CatalogueContext, isOwner, loadSession, OwnerContext, type Setup } from "./api/setup";
import { watchSession } from "./api/signOut";
import type { Catalogue, Session } from "./api/types";
import { BoardPage } from "./boards/BoardPage";
import { Boards } from "./boards/Boards";
import { ask, Chat } from "./chat/Chat";
import { Chats } from "./chat/chats";
import { historyOf } from "./chat/history";
import { Cluster } from "./pages/Cluster";
import { Drift } from "./pages/Drift";
import { Metrics } from "./pages/Metrics";
import { Empty, Page } from "./pages/Page";
import { ProposalPage, Proposals } from "./pages/Proposals";
import { Review } from "./pages/Review";
import { Saved } from "./pages/Saved";
import { SharedAnswer } from "./pages/SharedAnswer";
import { SignIn } from "./pages/SignIn";
import { Usage } from "./pages/Usage";
import { Sidebar } from "./Sidebar";
import { Loaded, useLoad } from "./ui/async";
import { IconButton } from "./ui/Icon";
import { go, route } from "./ui/route";
import { useStore } from "./ui/store";
import { startZone } from "./ui/zone";

async function start(): Promise<{ session: Session; catalogue?: Catalogue }> {
  const session = await loadSession();
  if (session.signInNeeded) return { session };
  const catalogue = await get<Catalogue>("catalogue");
  startZone(catalogue.timezone);
  return { session, catalogue };
}

export function App() {
  const loading = useLoad("", start);
  return (
    <Loaded from={loading}>
      {({ session, catalogue }) =>
        catalogue ? (
          <Shell session={session} catalogue={catalogue} />
        ) : (
          <SignIn session={session} done={loading.reload} />
        )
      }
    </Loaded>
  );
}

function Shell(setup: Setup) {
  const chats = useMemo(
    () => new Chats(historyOf(setup.session), setup.session.user),
    [setup.session],
  );
  const [menu, setMenu] = useState(false);
  useLayoutEffect(() => watchSession(setup.session), [setup.session]);
  useEffect(() => route.subscribe(() => setMenu(false)), []);
  useEffect(() => {
    addEventListener("keydown", focusQuestion);
    return () => removeEventListener("keydown", focusQuestion);
  }, []);
  return (
    <div class="shell" data-menu={menu || undefined}>
      <Sidebar setup={setup} chats={chats} />
      <button
        type="button"
        class="scrim"
        aria-label="Close the menu"
        onClick={() => setMenu(false)}
      />
      <main>
        <header class="topbar">
          <IconButton icon="menu" label="Menu" onClick={() => setMenu(true)} />
          <strong>Plumbline</strong>
          <IconButton icon="add" label="Start a chat" onClick={() => go("")} />
        </header>
        <OwnerContext.Provider value={isOwner(setup)}>
          <CatalogueContext.Provider value={setup.catalogue}>
            <View setup={setup} chats={chats} />
          </CatalogueContext.Provider>
        </OwnerContext.Provider>
      </main>
      <Evidence />
    </div>
  );
}

function focusQuestion(event: KeyboardEvent) {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const box = document.getElementById("question");
  if (box) box.focus();
  else go("");
}

function View({ setup, chats }: { setup: Setup; chats: Chats }) {
  const { view, id } = useStore(route);
  switch (view) {
    case "":
    case "chat":
      return <Chat chats={chats} catalogue={setup.catalogue} id={id || undefined} />;
    case "answers":
      return <SharedAnswer id={id} />;
    case "metrics":
      return <Metrics ask={(question, query) => ask(chats, question, undefined, query)} />;
    case "boards":
      return id ? <BoardPage key={id} id={id} setup={setup} /> : <Boards />;
    case "saved":
      return <Saved />;
    case "proposals":
      return id ? <ProposalPage key={id} id={id} /> : <Proposals />;
    case "review":
      return <Review />;
    case "drift":
      return <Drift setup={setup} />;
    case "usage":
      return <Usage setup={setup} />;
    case "cluster":
      return <Cluster />;
    default:
      return (
        <Page title="Not found">
          <Empty>There is no page at this address.</Empty>
        </Page>
      );
  }
}
