// What can be done with an answer: open its evidence, replay, share, rate and correct it.

import { useContext, useState } from "preact/hooks";
import { get, post, send } from "../api/http";
import { OwnerContext } from "../api/setup";
import type { Answer, ReplayReport } from "../api/types";
import { Pin } from "../boards/Pin";
import { SaveForm } from "../pages/SaveForm";
import { Problem, useLoad, useTask } from "../ui/async";
import { Copy } from "../ui/Code";
import { ReceiptTable } from "../ui/DataTable";
import { Icon, IconButton } from "../ui/Icon";
import { address } from "../ui/route";
import { count } from "../ui/words";
import { ConfirmQuestion } from "./ConfirmQuestion";
import { Correction } from "./Correction";
import { evidence, isQuery } from "./Evidence";
import { onlyQuery } from "./query";

interface Props {
  answer: Answer;
  linked?: boolean;
  question?: string;
}

export function Toolbar({ answer, linked, question }: Props) {
  const [open, setOpen] = useState<
    "correction" | "thanks" | "confirm" | "pin" | "save" | ReplayReport
  >();
  const query = question ? onlyQuery(answer) : undefined;
  const [rating, setRating] = useState<string>();
  const task = useTask();
  // Only the server knows of a link that was made earlier, or in another tab.
  const sharing = useLoad(answer.id, async () =>
    linked ? undefined : get<{ shared: boolean }>(`answers/${answer.id}/share`),
  );
  const [first] = answer.receipts;
  const isSound = ["VERDICT_TRACED", "VERDICT_GOVERNED"].includes(answer.verdict);
  const mayConfirm = useContext(OwnerContext) && isSound && Boolean(answer.usage?.rounds);

  const replay = async () => setOpen(await post<ReplayReport>(`answers/${answer.id}/replay`));
  const share = async () => {
    await post(`answers/${answer.id}/share`);
    sharing.reload();
  };
  const unshare = async () => {
    await send("DELETE", `/api/v1/answers/${answer.id}/share`);
    sharing.reload();
  };
  const rate = async (rating: string) => {
    await post("feedback", { answerId: answer.id, rating });
    setRating(rating);
    setOpen(rating === "RATING_DOWN" ? "correction" : undefined);
  };
  const button = (icon: "replay" | "link", label: string, action: () => Promise<void>) => (
    <button type="button" class="quiet" disabled={task.busy} onClick={() => task.run(action)}>
      <Icon name={icon} />
      {label}
    </button>
  );
  return (
    <>
      <div class="toolbar">
        {first && (
          <button
            type="button"
            class="quiet"
            onClick={() => evidence.set({ answer, receiptId: first.id })}
          >
            <Icon name="table" />
            Evidence
          </button>
        )}
        {answer.receipts.some(isQuery) && button("replay", "Replay", replay)}
        {query && (
          <>
            <button type="button" class="quiet" onClick={() => setOpen("pin")}>
              <Icon name="chart" />
              Pin
            </button>
            <button type="button" class="quiet" onClick={() => setOpen("save")}>
              <Icon name="pulse" />
              Save or watch
            </button>
          </>
        )}
        {mayConfirm && (
          <button type="button" class="quiet" onClick={() => setOpen("confirm")}>
            <Icon name="check" />
            Confirm question
          </button>
        )}
        {!linked && (
          <>
            {button("link", "Share", share)}
            <button type="button" class="quiet" onClick={() => setOpen("correction")}>
              <Icon name="edit" />
              Correct
            </button>
            <IconButton
              icon="up"
              label="Good answer"
              pressed={rating === "RATING_UP"}
              onClick={() => task.run(() => rate("RATING_UP"))}
            />
            <IconButton
              icon="down"
              label="Bad answer"
              pressed={rating === "RATING_DOWN"}
              onClick={() => task.run(() => rate("RATING_DOWN"))}
            />
          </>
        )}
        <span class="cost">{task.busy ? <span class="spinner" /> : cost(answer)}</span>
      </div>
      <Problem text={task.error} />
      {sharing.value?.shared && <SharedLink id={answer.id} withdraw={() => task.run(unshare)} />}
      {open === "correction" && (
        <Correction answerId={answer.id} close={(sent) => setOpen(sent ? "thanks" : undefined)} />
      )}
      {open === "confirm" && (
        <ConfirmQuestion answerId={answer.id} close={() => setOpen(undefined)} />
      )}
      {open === "pin" && query && <Pin title={question ?? ""} query={query} />}
      {open === "save" && query && <SaveForm question={question} query={query} />}
      {open === "thanks" && (
        <div class="callout good" role="status">
          <Icon name="check" />
          <p>
            Your correction is recorded. Any change that follows from it goes to an owner for
            review.
          </p>
        </div>
      )}
      {typeof open === "object" && <Replay report={open} />}
    </>
  );
}

function cost({ domain, usage }: Answer) {
  const tokens = usage ? usage.promptTokens + usage.completionTokens : 0;
  const time = usage && `${(usage.latencyMs / 1000).toFixed(1)} s`;
  return [domain, time, tokens && count(tokens, "token")].filter(Boolean).join(" · ");
}

function SharedLink({ id, withdraw }: { id: string; withdraw(): void }) {
  const link = location.origin + address(`answers/${id}`, "0");
  return (
    <div class="card stack">
      <div class="row">
        <input
          class="grow"
          aria-label="Link"
          readOnly
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
        <Copy text={link} label="Copy the link" />
        <button type="button" onClick={withdraw}>
          Stop sharing
        </button>
      </div>
      <p class="faint">It opens this one answer, for people who have the right to its data.</p>
    </div>
  );
}

function Replay({ report }: { report: ReplayReport }) {
  const changed = report.steps.filter((step) => step.changes.length > 0 || step.after?.error);
  if (changed.length === 0) {
    return (
      <div class="callout good" role="status">
        <Icon name="check" />
        <p>Replayed just now: nothing has changed.</p>
      </div>
    );
  }
  return changed.map(({ before, after, changes }) => (
    <section class="card stack" role="status">
      <h3>The result {before?.id} has changed</h3>
      {changes.map((change) => (
        <p>{change}</p>
      ))}
      {after?.error ? (
        <Problem text={after.error.message} />
      ) : (
        after && <ReceiptTable receipt={after} />
      )}
    </section>
  ));
}
