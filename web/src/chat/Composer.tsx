import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { drafts } from "../api/drafts";
import { get } from "../api/http";
import { CatalogueContext } from "../api/setup";
import type { ModelList } from "../api/types";
import { useValues } from "../api/values";
import { Problem, useLoad, useTask } from "../ui/async";
import { HostPicker } from "../ui/HostPicker";
import { Icon } from "../ui/Icon";
import { Store, useStore } from "../ui/store";
import { ZonePicker } from "../ui/zone";
import { completions, lastWord } from "./completions";

/** Empty for the operator's default. */
export const model = new Store("");

interface Props {
  busy: boolean;
  /** Where the typed text is kept. */
  draft: string;
  zoneOfContext: string;
  send(message: string): void;
  stop?: () => Promise<unknown>;
}

export function Composer({ busy, draft, zoneOfContext, send, stop }: Props) {
  const [text, showText] = useState(busy ? "" : drafts.get(draft));
  const [active, setActive] = useState(-1);
  const [dismissed, dismiss] = useState(text);
  const values = useValues(lastWord(text));
  const catalogue = useContext(CatalogueContext);
  const offered = text === dismissed ? [] : completions(text, catalogue, values);
  const setText = (typed: string) => {
    drafts.set(draft, typed);
    showText(typed);
    setActive(-1);
  };
  const box = useRef<HTMLTextAreaElement>(null);
  const stopping = useTask();
  useEffect(() => {
    // On a phone, focus would cover the page with the keyboard.
    if (!matchMedia("(pointer: coarse)").matches) box.current?.focus();
  }, []);

  const submit = (event: Event) => {
    event.preventDefault();
    if (busy || !text.trim()) return;
    setText("");
    send(text.trim());
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [step, chosen] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], offered[active]];
    if (event.isComposing || event.shiftKey) return;
    if (step && offered.length > 0) {
      event.preventDefault();
      setActive(((active < 0 && step < 0 ? 0 : active) + step + offered.length) % offered.length);
    } else if (chosen && ["Enter", "Tab"].includes(event.key)) {
      event.preventDefault();
      setText(chosen.text);
    } else if (event.key === "Escape") dismiss(text);
    else if (event.key === "Enter") submit(event);
  };
  return (
    <div class="dock stack">
      <Problem text={stopping.error} />
      <form class="composer" onSubmit={submit}>
        {offered.length > 0 && (
          <div class="completions" role="listbox" id="completions" aria-label="Completions">
            {offered.map(({ name, kind, text }, n) => (
              <button
                type="button"
                role="option"
                id={`completion-${n}`}
                tabIndex={-1}
                aria-selected={n === active}
                onClick={() => {
                  setText(text);
                  box.current?.focus();
                }}
              >
                {name} <small>{kind}</small>
              </button>
            ))}
          </div>
        )}
        <textarea
          aria-autocomplete="list"
          aria-controls={offered.length > 0 ? "completions" : undefined}
          aria-activedescendant={offered[active] ? `completion-${active}` : undefined}
          id="question"
          aria-label="Question"
          placeholder="Ask about your data"
          rows={1}
          ref={box}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <div class="row">
          <HostPicker />
          <ZonePicker ofContext={zoneOfContext} />
          <ModelPicker />
          {busy ? (
            <button
              type="button"
              key="stop"
              class="primary square"
              aria-label="Stop"
              disabled={!stop || stopping.busy}
              // The second click of a double click on Ask lands here.
              onClick={(event) => stop && event.detail < 2 && stopping.run(stop)}
            >
              <Icon name="stop" />
            </button>
          ) : (
            <button
              type="submit"
              key="ask"
              class="primary square"
              aria-label="Ask"
              disabled={!text.trim()}
            >
              <Icon name="send" />
            </button>
          )}
        </div>
      </form>
    </div>
  );
}

function ModelPicker() {
  const offered = useLoad("", () => get<ModelList>("models")).value;
  const chosen = useStore(model);
  if (!offered) return null;
  const { models, defaultModel } = offered;
  if (!defaultModel) return <span class="faint">No model: defined metrics only</span>;
  const others = models.filter(({ id }) => id !== defaultModel);
  return (
    <select
      aria-label="Model"
      value={chosen}
      onChange={(event) => model.set(event.currentTarget.value)}
    >
      <option value="">
        {models.find(({ id }) => id === defaultModel)?.label ?? defaultModel}
      </option>
      {others.map(({ id, label }) => (
        <option value={id}>{label}</option>
      ))}
    </select>
  );
}
