// What the words that are being typed may go on to be.
import type { Catalogue, Cell } from "../api/types";

const MOST = 6;
/** A name may have this many words typed already. */
const MOST_WORDS = 3;

export interface Completion {
  name: string;
  kind: string;
  /** The whole text, with the name filled in. */
  text: string;
}

export const lastWord = (text: string) => /[\p{L}\d]*$/u.exec(text.slice(-60))?.[0] ?? "";

export function completions(text: string, catalogue: Catalogue | undefined, values: Cell[][]) {
  if (lastWord(text).length < 2) return [];
  const tables = catalogue?.domains.flatMap((it) => it.tables) ?? [];
  const spoken = (name: string) => name.replaceAll("_", " ");
  const names = [
    ...tables
      .flatMap((it) => it.metrics.flatMap(({ name, synonyms }) => [name, ...synonyms]))
      .map((it) => [spoken(it), "metric"]),
    ...tables.flatMap((it) => it.dimensions).map((it) => [spoken(it.name), "dimension"]),
    ...values.map(([, dimension, value]) => [value ?? "", spoken(dimension ?? "")]),
  ];
  const starts = [...text.matchAll(/[\p{L}\d]+/gu)].map((it) => it.index).slice(-MOST_WORDS);
  const found = new Map<string, Completion>();
  for (const start of starts) {
    const typed = text.slice(start).toLowerCase();
    for (const [name = "", kind = ""] of names) {
      const goesOn = name.length > typed.length && name.toLowerCase().startsWith(typed);
      if (goesOn && !found.has(name))
        found.set(name, { name, kind, text: `${text.slice(0, start)}${name} ` });
    }
  }
  return [...found.values()].slice(0, MOST);
}
