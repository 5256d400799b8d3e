import { Search } from "lucide-react";
import { useState, type InputHTMLAttributes, type ReactElement, type ReactNode } from "react";

export function Labelled({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="labelled">
      <span className="label">{label}</span>
      {children}
      {hint && <span className="hint">{hint}</span>}
    </div>
  );
}

interface TextProps extends Omit<InputHTMLAttributes<HTMLInputElement>, "value"> {
  label: string;
  value: string;
  onCommit: (value: string) => unknown;
}

/** Saves on Enter or on leaving; Escape puts the saved value back. */
export function TextField({ label, value, onCommit, ...rest }: TextProps): ReactElement {
  const [draft, setDraft] = useState<string | null>(null);
  async function commit(): Promise<void> {
    if (draft !== null && draft !== value) await onCommit(draft);
    setDraft((now) => (now === draft ? null : now));
  }
  return (
    <input
      aria-label={label}
      spellCheck={false}
      value={draft ?? value}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={() => void commit()}
      onKeyDown={(event) => {
        if (event.key === "Enter") {
          event.preventDefault();
          event.currentTarget.blur();
          event.currentTarget.focus();
        } else if (event.key === "Escape" && draft !== null) {
          event.preventDefault();
          setDraft(null);
        }
      }}
      {...rest}
    />
  );
}

interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (Value | { value: Value; label: string })[];
  disabled?: boolean;
  onPick: (value: Value) => unknown;
}

export function Select<Value extends string>({
  label,
  value,
  options,
  disabled,
  onPick,
}: SelectProps<Value>): ReactElement {
  return (
    <select
      aria-label={label}
      value={value}
      disabled={disabled}
      onChange={(event) => onPick(event.target.value as Value)}
    >
      {options.map((option) => {
        const choice = typeof option === "string" ? { value: option, label: option } : option;
        return (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        );
      })}
    </select>
  );
}

interface CheckProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onToggle: (checked: boolean) => unknown;
}

/** Shows the new state at once, while it is being saved. */
export function Check({ label, checked, disabled, onToggle }: CheckProps): ReactElement {
  const [wanted, setWanted] = useState<boolean | null>(null);
  async function toggle(to: boolean): Promise<void> {
    setWanted(to);
    await onToggle(to);
    setWanted(null);
  }
  return (
    <label className="check">
      <input
        type="checkbox"
        checked={wanted ?? checked}
        disabled={disabled}
        onChange={(event) => void toggle(event.target.checked)}
      />
      {label}
    </label>
  );
}

interface SearchProps extends Omit<InputHTMLAttributes<HTMLInputElement>, "onChange"> {
  label: string;
  onChange: (query: string) => void;
}

export function SearchField({ label, onChange, ...rest }: SearchProps): ReactElement {
  return (
    <div className="search">
      <Search size={13} />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
    </div>
  );
}

export function matches(query: string, ...texts: (string | undefined)[]): boolean {
  const text = texts.join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
