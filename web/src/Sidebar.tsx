import { useEffect, useRef, useState } from "preact/hooks";
import { key } from "./api/http";
import { isOwner, mayAsk, type Setup } from "./api/setup";
import { signOut } from "./api/signOut";
import type { Session } from "./api/types";
import type { Chats } from "./chat/chats";
import type { Heading } from "./chat/history";
import { Problem, useTask } from "./ui/async";
import { Icon, IconButton, type IconName, Logo } from "./ui/Icon";
import { go, Link, route } from "./ui/route";
import { useStore } from "./ui/store";
import { switchTheme } from "./ui/theme";
import { words } from "./ui/words";

/** The gateway enforces the rights. This only leaves out what it would refuse. */
const PAGES: [view: string, title: string, icon: IconName, open: (setup: Setup) => boolean][] = [
  ["", "New chat", "add", () => true],
  ["metrics", "Metrics", "book", () => true],
  ["boards", "Boards", "table", () => true],
  ["saved", "Saved and watched", "send", () => true],
  ["review", "Review", "check", isOwner],
  ["proposals", "Proposals", "branch", isOwner],
  ["drift", "Drift and findings", "pulse", (setup) => isOwner(setup) || mayAsk(setup, "ops")],
  ["usage", "Usage", "chart", (setup) => mayAsk(setup, "usage")],
  ["cluster", "Cluster", "server", (setup) => mayAsk(setup, "ops")],
];

export function Sidebar({ setup, chats }: { setup: Setup; chats: Chats }) {
  const { view, id } = useStore(route);
  const headings = useStore(chats.headings);
  const trouble = useStore(chats.trouble);
  return (
    <nav class="sidebar" aria-label="Main">
      <div class="brand">
        <Logo />
        Plumbline
      </div>
      {PAGES.filter(([, , , open]) => open(setup)).map(([to, title, icon]) => (
        <Link to={to} class="item" current={view === to}>
          <Icon name={icon} />
          {title}
        </Link>
      ))}
      <h2>{setup.session.serverHistory ? "History" : "History in this browser"}</h2>
      <Problem text={trouble} />
      <ul aria-label="History">
        {headings.map((heading) => (
          <Entry key={heading.id} heading={heading} current={id === heading.id} chats={chats} />
        ))}
      </ul>
      <Account session={setup.session} />
    </nav>
  );
}

function Entry({ heading, current, chats }: { heading: Heading; current: boolean; chats: Chats }) {
  const [renaming, setRenaming] = useState(false);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => box.current?.select(), [renaming]);
  const remove = () => {
    if (!confirm(`Delete “${heading.title}”?`)) return;
    if (current) go("");
    void chats.remove(heading.id);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const title = box.current?.value.trim();
    if (event.key === "Enter" && title) void chats.rename(heading.id, title);
    if (event.key === "Enter" || event.key === "Escape") setRenaming(false);
  };
  if (renaming) {
    return (
      <li>
        <input
          aria-label="Title"
          defaultValue={heading.title}
          ref={box}
          onKeyDown={onKeyDown}
          onBlur={() => setRenaming(false)}
        />
      </li>
    );
  }
  return (
    <li>
      <Link to={`chat/${heading.id}`} class="item" current={current}>
        <span>{heading.title}</span>
      </Link>
      <IconButton icon="edit" label="Rename" onClick={() => setRenaming(true)} />
      <IconButton icon="trash" label="Delete" onClick={remove} />
    </li>
  );
}

function Account({ session }: { session: Session }) {
  const task = useTask();
  const name = session.name || session.user;
  return (
    <>
      <Problem text={task.error} />
      <footer>
        <span class="avatar">{[...name][0]}</span>
        <p class="grow">
          {name}
          <small>{words(session.role, "ROLE_")}</small>
        </p>
        <IconButton icon="theme" label="Light or dark" onClick={switchTheme} />
        {(key.get() || session.signInOffered) && (
          <IconButton
            icon="leave"
            label="Sign out"
            onClick={() => task.run(() => signOut(session))}
          />
        )}
      </footer>
    </>
  );
}
