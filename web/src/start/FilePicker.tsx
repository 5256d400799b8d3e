import { FileCheck2, FileUp } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Path } from "../protocol";
import { upload } from "../state/edits";
import { fileName, inFolder } from "../state/paths";
import { useStore } from "../state/store";
import { Select } from "../ui/fields";
import { messageOf } from "../ui/overlays";

interface Props {
  label: string;
  /** Where a dropped file is stored. */
  folder: Path;
  prompt: string;
  value: Path;
  onPick: (path: Path) => void;
}

export function FilePicker({ label, folder, prompt, value, onPick }: Props): ReactElement {
  const files = useStore((state) => state.workspace?.files) ?? [];
  const [over, setOver] = useState(false);
  const [error, setError] = useState("");
  const paths = files.filter(({ kind }) => kind === "data" || kind === "schema").map(({ path }) => path);
  function take(file: File | undefined): void {
    setOver(false);
    setError("");
    if (file)
      upload(file, inFolder(folder, file.name)).then(onPick, (failure: unknown) => setError(messageOf(failure)));
  }
  return (
    <>
      <label
        className={`drop-zone ${over ? "over" : ""} ${value ? "filled" : ""}`}
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={(event) => take(event.dataTransfer.files[0])}
      >
        {value ? <FileCheck2 size={20} strokeWidth={1.5} /> : <FileUp size={20} strokeWidth={1.5} />}
        <b>{value ? fileName(value) : prompt}</b>
        <span className="hint">{value ? "Drop another to replace it" : "CSV, JSON, XML, Excel or XSD"}</span>
        <input
          type="file"
          aria-label={`Browse for the ${label.toLowerCase()}`}
          onChange={(event) => take(event.target.files?.[0])}
        />
      </label>
      {error && <span className="hint error">{error}</span>}
      {paths.length > 0 && (
        <Select
          label={label}
          value={value}
          options={[{ value: "", label: "Or pick one from the folder" }, ...paths]}
          onPick={onPick}
        />
      )}
    </>
  );
}
