// A card that draws a query's result, or lists it where there is nothing to draw.

import { useMemo } from "preact/hooks";
import type { Receipt } from "../api/types";
import { Loaded, type Loading } from "../ui/async";
import { Chart } from "../ui/Chart";
import { ReceiptTable } from "../ui/DataTable";
import { plot } from "../ui/plot";

export function Panel({ title, from }: { title: string; from: Loading<Receipt> }) {
  const spec = useMemo(() => {
    return from.value && plot(from.value, from.value.columns.length - 1);
  }, [from.value]);
  return (
    <section class="card stack" aria-label={title}>
      <h3>{title}</h3>
      {from.error ? (
        <small>{from.error}</small>
      ) : (
        <Loaded from={from}>
          {(receipt) =>
            spec ? <Chart spec={spec} height={150} /> : <ReceiptTable receipt={receipt} />
          }
        </Loaded>
      )}
    </section>
  );
}
