// An owner sees what an answer would add to the context, and confirms it.

import { useState } from "preact/hooks";
import { post } from "../api/http";
import type { QuestionToConfirm } from "../api/types";
import { Loaded, Problem, useLoad, useTask } from "../ui/async";

export function ConfirmQuestion({ answerId, close }: { answerId: string; close(): void }) {
  const send = (dryRun: boolean) =>
    post<QuestionToConfirm>(`answers/${answerId}/confirm`, { dryRun });
  const preview = useLoad(answerId, () => send(true));
  const [added, setAdded] = useState<QuestionToConfirm>();
  const task = useTask();
  if (added) {
    return (
      <p class="card" role="status">{`“${added.pattern}” is confirmed, and now needs no model.`}</p>
    );
  }
  return (
    <Loaded from={preview}>
      {({ pattern, entry }) => (
        <section class="card stack" aria-label="Confirm the question">
          <p>{`From now on, “${pattern}” would be answered by this query, as governed.`}</p>
          <pre class="diff">{entry}</pre>
          <Problem text={task.error} />
          <div class="row">
            <button
              type="button"
              class="primary"
              disabled={task.busy}
              onClick={() => task.run(() => send(false).then(setAdded))}
            >
              Add to the context
            </button>
            <button type="button" class="quiet" onClick={close}>
              Cancel
            </button>
            {task.busy && <span class="spinner" />}
          </div>
        </section>
      )}
    </Loaded>
  );
}
