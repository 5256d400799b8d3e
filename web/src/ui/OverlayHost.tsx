import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useLayoutEffect, useRef, type ReactElement } from "react";
import { IconButton } from "./Button";
import { CloseDialog } from "./Dialog";
import { moveFocus } from "./focus";
import { closeDialog, dismissToast, useOverlays, type MenuItem } from "./overlays";

const closeMenu = (): void => useOverlays.setState({ menu: null });

function Menu({ x, y, items }: { x: number; y: number; items: MenuItem[] }): ReactElement {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const menu = ref.current;
    if (!menu) return;
    menu.showModal();
    menu.style.left = `${Math.min(x, innerWidth - menu.offsetWidth - 8)}px`;
    menu.style.top = `${Math.max(8, Math.min(y, innerHeight - menu.offsetHeight - 8))}px`;
    return () => menu.close();
  }, [x, y]);
  return (
    <dialog
      ref={ref}
      className="menu"
      role="menu"
      onCancel={closeMenu}
      onPointerDown={(event) => event.target === ref.current && closeMenu()}
      onKeyDown={(event) => moveFocus(event, "button:enabled")}
    >
      {items.map(({ label, icon: Icon, hint, disabled, danger, apart, run }) => (
        <button
          key={label}
          role="menuitem"
          className={`${danger ? "danger" : ""} ${apart ? "apart" : ""}`}
          disabled={disabled}
          onClick={() => {
            ref.current?.close();
            closeMenu();
            run();
          }}
        >
          {Icon && <Icon size={14} />}
          <span className="grow">{label}</span>
          {hint && (
            <span className="muted" aria-hidden>
              {hint}
            </span>
          )}
        </button>
      ))}
    </dialog>
  );
}

const dialogKeys = new WeakMap<ReactElement, number>();
let lastKey = 0;

function keyOf(dialog: ReactElement): number | undefined {
  if (!dialogKeys.has(dialog)) dialogKeys.set(dialog, ++lastKey);
  return dialogKeys.get(dialog);
}

export function OverlayHost(): ReactElement {
  const { dialogs, menu, toasts } = useOverlays();
  return (
    <>
      {dialogs.map((dialog) => (
        <CloseDialog.Provider key={keyOf(dialog)} value={() => closeDialog(dialog)}>
          {dialog}
        </CloseDialog.Provider>
      ))}
      {menu && <Menu {...menu} />}
      <div className="toasts">
        {toasts.map(({ id, text, tone }) => (
          <div key={id} className={`toast ${tone}`} role={tone === "error" ? "alert" : "status"}>
            {tone === "error" ? <CircleAlert size={15} /> : <CircleCheck size={15} />}
            <span className="grow">{text}</span>
            <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
          </div>
        ))}
      </div>
    </>
  );
}
