import type { ReactElement } from "react";
import type { Endpoint, Path } from "../protocol";
import { extensionOf, fileName, inFolder } from "../state/paths";
import { Labelled, Select } from "../ui/fields";
import { Tabs, type Tab } from "../ui/Tabs";
import { FilePicker } from "./FilePicker";
import { TablePicker } from "./TablePicker";

/** What has been filled in for one side. */
export interface Choosing {
  kind: "file" | "table" | "declared";
  picked: Path;
  /** The file that goes with `picked`: the one to write, or the XML that an XSD describes. Null for the default. */
  other: Path | null;
  each: string;
  connection: string;
  table: string;
  name: string;
}

export const nothingChosen: Choosing = {
  kind: "file",
  picked: "",
  other: null,
  each: "",
  connection: "",
  table: "",
  name: "",
};

const isSchema = (path: Path): boolean => extensionOf(path) === "xsd";

/** A target's sample is never the default to write to. */
function outputOf({ picked, other }: Choosing, folder: Path): Path {
  const name = fileName(picked).replace(/\.xsd$/, ".xml");
  const output = inFolder(folder, `out/${name}`);
  return other ?? (!picked ? "" : output === picked ? inFolder(folder, `out/new_${name}`) : output);
}

export function endpointOf(side: "Source" | "Target", choosing: Choosing, folder: Path): Endpoint | undefined {
  const { kind, picked, other, connection, table, name } = choosing;
  if (kind === "table") return connection && table ? { connection, table } : undefined;
  if (kind === "declared") return name ? { name } : undefined;
  const each = choosing.each || undefined;
  const file = side === "Target" ? outputOf(choosing, folder) : isSchema(picked) ? other : picked;
  return file ? { file, like: picked && picked !== file ? picked : undefined, each } : undefined;
}

interface Props {
  side: "Source" | "Target";
  folder: Path;
  /** What the script has already. */
  declared: string[];
  files?: boolean;
  value: Choosing;
  onChange: (value: Choosing) => void;
}

export function EndpointPicker({ side, folder, declared, files = true, value, onChange }: Props): ReactElement {
  const set = (change: Partial<Choosing>): void => onChange({ ...value, ...change });
  const tabs: Tab<Choosing["kind"]>[] = [{ id: "table", label: "Database table" }];
  if (files) tabs.unshift({ id: "file", label: "File" });
  if (declared.length) tabs.push({ id: "declared", label: "In this script" });
  const nested = ["xml", "xsd", "json"].includes(extensionOf(value.picked));
  return (
    <section className="endpoint" aria-label={side}>
      <header>
        <h3>{side}</h3>
        <Tabs
          label={`Kind of ${side.toLowerCase()}`}
          tabs={tabs}
          current={value.kind}
          onPick={(kind) => set({ kind })}
        />
      </header>
      {value.kind === "table" && <TablePicker side={side} value={value} onChange={set} />}
      {value.kind === "declared" && (
        <Select
          label={`${side} in this script`}
          value={value.name}
          options={[{ value: "", label: "Pick one" }, ...declared]}
          onPick={(name) => set({ name })}
        />
      )}
      {value.kind === "file" && (
        <>
          <FilePicker
            label={side === "Source" ? "Source file" : "Target sample"}
            prompt={side === "Source" ? "Drop the data here, or browse" : "Drop a sample of the result, or browse"}
            folder={folder}
            value={value.picked}
            onPick={(picked) => set({ picked })}
          />
          {side === "Source" && isSchema(value.picked) && (
            <FilePicker
              label="XML file"
              prompt="Drop the XML that it describes"
              folder={folder}
              value={value.other ?? ""}
              onPick={(other) => set({ other })}
            />
          )}
          {side === "Target" && (
            <Labelled
              label="Write to"
              hint={value.picked ? undefined : "With no sample, you add the fields as you draw."}
            >
              <input
                aria-label="Write to"
                placeholder={inFolder(folder, "out/result.json")}
                value={outputOf(value, folder)}
                onChange={(event) => set({ other: event.target.value })}
              />
            </Labelled>
          )}
          {nested && (
            <Labelled label="Path to each record">
              <input
                aria-label={`Path to each ${side.toLowerCase()} record`}
                placeholder="Found automatically"
                value={value.each}
                onChange={(event) => set({ each: event.target.value })}
              />
            </Labelled>
          )}
        </>
      )}
    </section>
  );
}
