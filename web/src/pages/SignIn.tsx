import { key } from "../api/http";
import { loadSession } from "../api/setup";
import type { Session } from "../api/types";
import { Problem, useTask } from "../ui/async";
import { Logo } from "../ui/Icon";

/** Why the gateway sent the browser back from a sign-in. The address gives only a code. */
function explainFailure(code: string | null) {
  switch (code) {
    case null:
      return undefined;
    case "NOT_ADMITTED":
      return "That account may not use Plumbline. Sign in with another, or ask the operator.";
    case "GROUPS_UNKNOWN":
      return "Your groups could not be fetched. Try again, or ask the operator.";
    case "UNAVAILABLE":
      return "Signing in is not possible just now. Try again in a moment.";
    default:
      return "The sign-in was cancelled or did not succeed. Try again, or ask the operator.";
  }
}

export function SignIn({ session, done }: { session: Session; done(): void }) {
  const task = useTask();
  const query = new URLSearchParams(location.search);
  const failure = explainFailure(query.get("signInError"));
  query.delete("signInError");
  const next = encodeURIComponent(location.pathname + (query.size ? `?${query}` : ""));
  const submit = (event: Event) => {
    event.preventDefault();
    const pasted = String(new FormData(event.target as HTMLFormElement).get("key")).trim();
    task.run(async () => {
      // A header can hold nothing else.
      if (/^[ -~]+$/.test(pasted)) key.set(pasted);
      if (!(await loadSession()).signInNeeded) return done();
      throw new Error("That key is not known.");
    });
  };
  return (
    <form class="sign-in card stack" onSubmit={submit}>
      <Logo />
      <h1>Sign in to Plumbline</h1>
      <Problem text={failure} />
      {session.signInOffered && (
        <a class="button primary" href={`/auth/login?next=${next}`}>
          Sign in with your organisation
        </a>
      )}
      <label>
        API key
        <input name="key" type="password" autocomplete="off" required />
      </label>
      <Problem text={task.error} />
      <button
        type="submit"
        class={session.signInOffered ? undefined : "primary"}
        disabled={task.busy}
      >
        Use this key
      </button>
      <small>The key is kept in this tab, until you close it or sign out.</small>
    </form>
  );
}
