// A labelled list of things to do, whose first entry says how things are now.
export type Choice = [label: string, choose: () => void];

export function Menu({ name, now, choices }: { name: string; now: string; choices: Choice[] }) {
  const others = choices.filter(([label]) => label !== now);
  return (
    <label>
      {name}
      <select onChange={(event) => others[event.currentTarget.selectedIndex - 1]?.[1]()}>
        {[now, ...others.map(([label]) => label)].map((label) => (
          <option key={label}>{label}</option>
        ))}
      </select>
    </label>
  );
}
