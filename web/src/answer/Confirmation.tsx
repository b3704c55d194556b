// An action that the model proposes. It runs only when a person confirms its exact statement.

import { get, post } from "../api/http";
import type { Action, ActionState } from "../api/types";
import { Problem, useLoad, useTask } from "../ui/async";
import { Sql } from "../ui/Code";
import { ReceiptTable } from "../ui/DataTable";

const TITLES = {
  proposed: "Proposed for",
  expired: "No longer proposed for",
  running: "It is running on",
  ran: "It ran on",
  failed: "It failed on",
};

export function Confirmation({ answerId, action }: { answerId: string; action: Action }) {
  const path = `answers/${answerId}/actions/${action.id}`;
  const known = useLoad(path, () => get<ActionState>(path));
  const { state = "proposed", mayConfirm, outcome } = known.value ?? {};
  const task = useTask();
  const confirm = () =>
    post(`${path}/confirm`, { statement: action.statement }).finally(known.reload);
  return (
    <section class="card stack">
      <h3>{`${TITLES[state]} host ${action.hostId}`}</h3>
      <Sql text={action.statement} />
      <p>{action.effect}</p>
      <Problem text={outcome?.error?.message ?? task.error ?? known.error} />
      {outcome && outcome.rows.length > 0 && <ReceiptTable receipt={outcome} />}
      {state === "proposed" && mayConfirm && (
        <div class="row">
          <button
            type="button"
            class="danger"
            disabled={task.busy}
            onClick={() => task.run(confirm)}
          >
            Confirm and run
          </button>
          <span class="faint">It runs only when confirmed, and only once.</span>
        </div>
      )}
    </section>
  );
}
