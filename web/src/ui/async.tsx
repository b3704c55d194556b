// Loading something, and doing something, with their waits and failures.

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { explain, SIGNED_OUT } from "../api/http";
import { Icon } from "./Icon";

export interface Loading<T> {
  value?: T;
  error?: string;
  reload(): void;
}

/** Loads again whenever `key` changes. A reload keeps the old value on show, even if it fails. */
export function useLoad<T>(key: string, load: () => Promise<T | undefined>): Loading<T> {
  const [state, setState] = useState<{ key: string; value?: T; error?: string }>({ key });
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ key, value }),
      (error) =>
        wanted &&
        setState((last) => ({ ...(last.key === key && last), key, error: explain(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [key, round]);
  return { ...(state.key === key ? state : {}), reload: () => setRound((last) => last + 1) };
}

interface LoadedProps<T> {
  from: Loading<T>;
  children: (value: T) => ComponentChildren;
}

export function Loaded<T>({ from, children }: LoadedProps<T>) {
  if (from.error || from.value !== undefined) {
    return (
      <>
        <Problem text={from.error} retry={from.reload} />
        {from.value !== undefined && children(from.value)}
      </>
    );
  }
  return (
    <p class="waiting" role="status">
      <span class="spinner" /> Loading
    </p>
  );
}

export function useTask() {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const run = async (task: () => Promise<unknown>) => {
    setState({ busy: true });
    try {
      await task();
      setState({});
    } catch (error) {
      setState({ error: explain(error) });
    }
  };
  return { ...state, run };
}

export function Problem({ text, retry }: { text?: string; retry?: () => void }) {
  if (!text) return null;
  const [label, act] =
    text === SIGNED_OUT ? ["Sign in again", () => location.reload()] : ["Try again", retry];
  return (
    <div class="callout bad" role="alert">
      <Icon name="warning" />
      <p class="grow">{text}</p>
      {act && (
        <button type="button" onClick={act}>
          {label}
        </button>
      )}
    </div>
  );
}
