import type { PaletteEntry } from "../protocol";

/** A branch of the palette: an origin, a library, or a group in one. */
export interface Group {
  key: string;
  label: string;
  origin: PaletteEntry["origin"];
  library?: string;
  /** The palette group, with `/` between levels. Empty for an origin or a library. */
  path: string;
  groups: Group[];
  entries: PaletteEntry[];
}

const origins = { local: "Local", global: "Global", builtin: "Built in" } as const;

function branch(parent: Group, label: string, change: Partial<Group>): Group {
  const known = parent.groups.find((group) => group.label === label);
  if (known) return known;
  const made = { ...parent, key: `${parent.key}/${label}`, label, groups: [], entries: [], ...change };
  parent.groups.push(made);
  return made;
}

export function arrange(entries: PaletteEntry[]): Group[] {
  return (["local", "global", "builtin"] as const).map((origin) => {
    const root: Group = { key: origin, label: origins[origin], origin, path: "", groups: [], entries: [] };
    for (const entry of entries.filter((one) => one.origin === origin)) {
      const { library } = entry;
      let group = library ? branch(root, library, { library }) : root;
      for (const level of entry.group.split("/").filter(Boolean))
        group = branch(group, level, { path: group.path ? `${group.path}/${level}` : level });
      group.entries.push(entry);
    }
    return root;
  });
}

export function entriesBelow(group: Group): PaletteEntry[] {
  return [...group.entries, ...group.groups.flatMap(entriesBelow)];
}
