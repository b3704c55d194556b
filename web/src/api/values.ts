import { useLoad } from "../ui/async";
import { get } from "./http";
import type { Cell, Receipt } from "./types";

const LEAST_LETTERS = 3;
const PAUSE_MS = 200;
let latest = "";

/** The table, dimension and value of each value that matches, once typing has paused. */
export function useValues(text: string): Cell[][] {
  const found = useLoad(text, async () => {
    latest = text;
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    return text.length >= LEAST_LETTERS && latest === text
      ? get<Receipt>("values", { text })
      : undefined;
  });
  return found.value?.rows ?? [];
}
