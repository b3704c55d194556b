import { zone } from "./zone";

/** `DRIFT_KIND_NEW_VALUE` without its prefix is "New value". */
export function words(name: string, prefix = "") {
  return capital(name.slice(prefix.length).replaceAll("_", " ").toLowerCase());
}

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const count = (n: number, noun: string) =>
  `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** An RFC 3339 time, in the chosen zone, which it names. */
export function moment(time: string) {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return time;
  return date.toLocaleString(undefined, {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
    timeZone: zone.value,
    timeZoneName: "short",
  });
}
