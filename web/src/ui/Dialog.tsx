import { X } from "lucide-react";
import { createContext, useContext, useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from "react";
import { Button, IconButton } from "./Button";
import { Notice } from "./Notice";
import { messageOf } from "./overlays";

export const CloseDialog = createContext<() => void>(() => undefined);

interface Props {
  title: string;
  wide?: boolean;
  children: ReactNode;
  /** The main button. The dialog closes when `run` succeeds, and shows the error when it does not. */
  action?: { label: string; danger?: boolean; disabled?: boolean; run: () => unknown };
  footer?: ReactNode;
}

export function Dialog({ title, wide, children, action, footer }: Props): ReactElement {
  const close = useContext(CloseDialog);
  const ref = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState("");
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    const first = dialog?.querySelector<HTMLElement>(
      ".dialog-body :is(input:not([type=file]), textarea, select), [type=submit]",
    );
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
    return () => dialog?.close();
  }, []);

  async function submit(): Promise<void> {
    if (!action || action.disabled || busy) return;
    setBusy(true);
    try {
      await action.run();
      close();
    } catch (failure) {
      setError(messageOf(failure));
      setBusy(false);
    }
  }

  return (
    <dialog ref={ref} className={`dialog ${wide ? "wide" : ""}`} aria-label={title} onCancel={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <header>
          <h2>{title}</h2>
          <IconButton icon={X} label="Close" onClick={close} />
        </header>
        <div className="dialog-body">
          {children}
          {error && <Notice tone="error">{error}</Notice>}
        </div>
        {(action ?? footer) && (
          <footer>
            {footer}
            <span className="grow" />
            <Button onClick={close}>{action ? "Cancel" : "Done"}</Button>
            {action && (
              <Button type="submit" tone={action.danger ? "danger" : "primary"} disabled={action.disabled || busy}>
                {action.label}
              </Button>
            )}
          </footer>
        )}
      </form>
    </dialog>
  );
}
