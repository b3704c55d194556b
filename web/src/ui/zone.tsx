// The one time zone in which questions are read and times are shown. It starts as the context's.

import { Store, useStore } from "./store";

const CHOSEN = "plumbline.zone";

export const zone = new Store("UTC");

export function startZone(ofContext: string) {
  zone.set(localStorage.getItem(CHOSEN) ?? ofContext);
}

export function ZonePicker({ ofContext }: { ofContext: string }) {
  const chosen = useStore(zone);
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = new Set([ofContext, own, chosen, "UTC", ...Intl.supportedValuesOf("timeZone")]);
  const choose = (name: string) => {
    if (name === ofContext) localStorage.removeItem(CHOSEN);
    else localStorage.setItem(CHOSEN, name);
    zone.set(name);
  };
  return (
    <select
      class="zone"
      aria-label="Time zone"
      value={chosen}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {[...zones].map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}
