import { BookMarked, ChevronRight, Download, FileCode2, FolderPlus, Plus, Upload, Workflow } from "lucide-react";
import { useState, type ReactElement } from "react";
import { exportLibraries, importBundle } from "../functions/manage";
import type { FileEntry, Path, Workspace } from "../protocol";
import { newMapping } from "../start/endpointDialogs";
import { newLibrary, newProject, newScript } from "../start/newFiles";
import { folderOf, fileName, inFolder } from "../state/paths";
import { openFile } from "../state/session";
import { useStore } from "../state/store";
import { IconButton } from "../ui/Button";
import { moveFocus } from "../ui/focus";
import { openMenu } from "../ui/overlays";

function FileRow({
  file: { path, kind, prefix },
  name,
  nested,
}: {
  file: FileEntry;
  name: string;
  nested?: boolean;
}): ReactElement {
  const current = useStore((state) => state.document?.path === path);
  const dirty = useStore((state) => state.status.dirty.includes(path));
  const Icon = kind === "library" ? BookMarked : FileCode2;
  return (
    <button
      className="item"
      style={{ paddingLeft: nested ? 22 : 8 }}
      aria-label={path}
      aria-current={current}
      title={path}
      onClick={() => void openFile(path)}
    >
      <Icon size={13} />
      <span className="clip grow">{prefix ?? name}</span>
      {dirty && <span className="dot" title="Not saved" />}
    </button>
  );
}

function Folder({ folder, scripts }: { folder: Path; scripts: FileEntry[] }): ReactElement {
  const [open, setOpen] = useState(true);
  const additions = [
    {
      label: "New mapping…",
      icon: Workflow,
      run: () => newMapping("flow", scripts[0]?.path ?? inFolder(folder, "main.tenon")),
    },
    { label: "New script…", icon: FileCode2, run: () => newScript(folder) },
  ];
  return (
    <>
      <div className="item-row">
        <button className="item" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight size={12} className="chevron" />
          <span className="clip">{folder}</span>
        </button>
        <IconButton icon={Plus} label={`Add to ${folder}`} onClick={(event) => openMenu(event, additions)} />
      </div>
      {open &&
        scripts.map((file) => <FileRow key={file.path} file={file} name={file.path.slice(folder.length + 1)} nested />)}
    </>
  );
}

export function Explorer({ workspace: { files, projects } }: { workspace: Workspace }): ReactElement {
  const folders = new Map<Path, FileEntry[]>(projects.map((project) => [project, []]));
  for (const file of files.filter(({ kind }) => kind === "script")) {
    const folder = file.project || folderOf(file.path);
    folders.set(folder, [...(folders.get(folder) ?? []), file]);
  }
  const libraries = files.filter(({ kind }) => kind === "library");
  const projectMenu = [
    { label: "New mapping…", icon: Workflow, hint: "N", run: () => newMapping("flow") },
    { label: "New script…", icon: FileCode2, run: () => newScript() },
    { label: "New project…", icon: FolderPlus, run: newProject },
  ];
  const libraryMenu = [
    { label: "New library…", icon: BookMarked, run: newLibrary },
    { label: "Import…", icon: Upload, run: importBundle },
    { label: "Export…", icon: Download, disabled: libraries.length === 0, run: () => exportLibraries() },
  ];
  return (
    <nav className="explorer" aria-label="Files" onKeyDown={(event) => moveFocus(event, ".item")}>
      <header className="heading">
        <h2>Projects</h2>
        <IconButton
          icon={Plus}
          label="New mapping, script or project"
          onClick={(event) => openMenu(event, projectMenu)}
        />
      </header>
      {[...folders.keys()].sort().map((folder) => {
        const scripts = folders.get(folder) ?? [];
        return folder ? (
          <Folder key={folder} {...{ folder, scripts }} />
        ) : (
          scripts.map((file) => <FileRow key={file.path} file={file} name={file.path} />)
        );
      })}
      {folders.size === 0 && <p className="hint">No scripts yet.</p>}
      <header className="heading">
        <h2>Libraries</h2>
        <IconButton
          icon={Plus}
          label="New, import or export a library"
          onClick={(event) => openMenu(event, libraryMenu)}
        />
      </header>
      {libraries.map((file) => (
        <FileRow key={file.path} file={file} name={fileName(file.path)} />
      ))}
      {libraries.length === 0 && <p className="hint">A library shares functions among projects.</p>}
    </nav>
  );
}
