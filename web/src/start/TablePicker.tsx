import { Plus } from "lucide-react";
import { useCallback, useId, type ReactElement } from "react";
import { request } from "../state/api";
import { perform } from "../state/edits";
import { useStore } from "../state/store";
import { IconButton } from "../ui/Button";
import { Labelled, Select } from "../ui/fields";
import { ask } from "../ui/FormDialog";
import { useAnswer } from "../ui/useAnswer";

export interface TableChoice {
  connection: string;
  table: string;
}

const connectable = [
  { value: "sqlite", label: "SQLite" },
  { value: "postgres", label: "PostgreSQL" },
  { value: "mariadb", label: "MariaDB" },
] as const;

function addConnection(onAdded: (name: string) => void): void {
  ask({
    title: "New connection",
    action: "Add connection",
    questions: {
      name: { label: "Name", value: "db" },
      product: { label: "Product", options: [...connectable] },
      place: {
        label: "File or variable",
        hint: "For SQLite, a file in this folder. For a server, the environment variable that holds its address, so that no password is in the script.",
      },
    },
    run: async ({ name, product: picked, place }) => {
      const product = connectable.find(({ value }) => value === picked)?.value ?? "sqlite";
      await perform(
        { do: "addConnection", name, product, ...(product === "sqlite" ? { file: place } : { variable: place }) },
        false,
      );
      onAdded(name);
    },
  });
}

export function TablePicker({
  side,
  value,
  onChange,
}: {
  side: string;
  value: TableChoice;
  onChange: (value: TableChoice) => void;
}): ReactElement {
  const path = useStore((state) => state.document?.path);
  const connections = useStore((state) => state.document?.connections) ?? [];
  const { connection, table } = value;
  const list = useId();
  const { value: found, error } = useAnswer(
    useCallback(async () => (path && connection ? request("tables", { path, connection }) : null), [path, connection]),
  );
  const options = [
    { value: "", label: connections.length ? "Pick one" : "None yet" },
    ...connections.map(({ name, endpoint }) => ({ value: name, label: `${name} (${endpoint})` })),
  ];
  const connect = (name: string): void => onChange({ connection: name, table: "" });
  return (
    <>
      <Labelled label="Connection">
        <div className="row">
          <Select label={`${side} connection`} value={connection} options={options} onPick={connect} />
          <IconButton
            icon={Plus}
            label={`New ${side.toLowerCase()} connection`}
            onClick={() => addConnection(connect)}
          />
        </div>
      </Labelled>
      <Labelled label="Table" hint={error}>
        <input
          aria-label={`${side} table`}
          list={list}
          disabled={!connection}
          placeholder={found?.tables.slice(0, 3).join(", ")}
          value={table}
          onChange={(event) => onChange({ connection, table: event.target.value })}
        />
        <datalist id={list}>
          {found?.tables.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </Labelled>
    </>
  );
}
