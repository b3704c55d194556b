import type { Answer, Verdict as AnyName } from "../api/types";
import { Icon, type IconName } from "../ui/Icon";

type Name = Exclude<AnyName, "VERDICT_UNSPECIFIED">;

const VERDICTS: Record<Name, [label: string, tone: string, icon: IconName, meaning: string]> = {
  VERDICT_GOVERNED: [
    "Governed",
    "good",
    "shield",
    "Every figure comes from a metric or a query that its owners confirmed, and code wrote every word.",
  ],
  VERDICT_TRACED: [
    "Traced",
    "note",
    "link",
    "Every figure is in a source. That doesn't prove that the query was the right one.",
  ],
  VERDICT_UNVERIFIED: [
    "Unverified",
    "warn",
    "warning",
    "A figure has no source, a check found a fault, or no source was opened.",
  ],
  VERDICT_NEEDS_INPUT: ["Needs your input", "note", "info", "Choose a reply, or write your own."],
  VERDICT_DECLINED: ["Declined", "", "info", "No answer is better than a guess."],
  VERDICT_FAILED: ["Failed", "bad", "warning", "The question was not answered."],
};

const SUPERSEDED = [
  "Superseded",
  "warn",
  "warning",
  "A definition that it used has been corrected.",
] as const;

export function Verdict({ answer }: { answer: Answer }) {
  const stopped = answer.error?.code === "CANCELLED";
  const name = answer.verdict === "VERDICT_UNSPECIFIED" ? "VERDICT_FAILED" : answer.verdict;
  const [label, tone, icon, meaning] = answer.superseded ? SUPERSEDED : VERDICTS[name];
  return (
    <header class="verdict">
      <span class={`badge ${stopped ? "" : tone}`}>
        <Icon name={stopped ? "stop" : icon} />
        {stopped ? "Stopped" : label}
      </span>
      <span>{meaning}</span>
    </header>
  );
}
