import type { ReactElement } from "react";

/** A value of the data. Null and empty text look different from any text. */
export function ValueText({ value }: { value: string | null | undefined }): ReactElement | null {
  if (value === undefined) return null;
  if (!value) return <span className="value absent">{value === null ? "null" : "empty"}</span>;
  return (
    <span className="value" title={value.slice(0, 1000)}>
      {value.slice(0, 200)}
    </span>
  );
}
