import { useCallback, type ReactElement } from "react";
import { Editor } from "../editor/Editor";
import type { Path } from "../protocol";
import { request } from "../state/api";
import { resolveConflict } from "../state/edits";
import { reporting } from "../state/session";
import { useStore } from "../state/store";
import { difference } from "../state/textMerge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Labelled } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { openDialog } from "../ui/overlays";
import { useAnswer } from "../ui/useAnswer";

function Comparison({ path }: { path: Path }): ReactElement {
  const { value, error } = useAnswer(useCallback(() => request("document", { path }), [path]));
  const [mine, disk] = [value?.text ?? "", value?.disk ?? ""];
  return (
    <Dialog
      title={`${path} has changed on disk`}
      wide
      action={{ label: "Keep mine", run: () => resolveConflict(path, "mine") }}
    >
      {error && <Notice tone="error">{error}</Notice>}
      {value && (
        <div className="columns">
          <Labelled label="Mine, not saved">
            <Editor
              label="My text"
              className="field-like compared"
              readOnly
              value={mine}
              highlight={difference(mine, disk)}
            />
          </Labelled>
          <Labelled label={value.disk === null ? "Deleted on disk" : "On disk"}>
            <Editor
              label="The text on disk"
              className="field-like compared"
              readOnly
              value={disk}
              highlight={difference(disk, mine)}
            />
          </Labelled>
        </div>
      )}
      <p>If you keep yours, the next save replaces the text on disk. Copy from it first whatever you need.</p>
    </Dialog>
  );
}

/** A file that changed on disk under unsaved edits is not saved until the user has seen both texts. */
export function Conflicts(): ReactElement[] {
  return useStore((state) => state.status.conflicts).map((path) => (
    <Notice key={path} tone="warning">
      <div className="row">
        <span className="grow">
          <b>{path}</b> has changed on disk, and you have edits that are not saved.
        </span>
        <Button onClick={() => openDialog(<Comparison path={path} />)}>Compare…</Button>
        <Button title="This can be undone" onClick={() => void reporting(resolveConflict(path, "disk"))}>
          Use the disk’s
        </Button>
      </div>
    </Notice>
  ));
}
