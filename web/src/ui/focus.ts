import type { KeyboardEvent } from "react";

/** Lets the arrow keys walk over the matching elements inside the one that listens. */
export function moveFocus(
  event: KeyboardEvent,
  selector: string,
  keys = ["ArrowUp", "ArrowDown"],
): HTMLElement | undefined {
  if (!keys.includes(event.key) || event.altKey) return undefined;
  event.preventDefault();
  const all = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const at = all.findIndex((element) => element === document.activeElement);
  const next = all.at((at + (event.key === keys[0] ? -1 : 1)) % all.length);
  next?.focus();
  return next;
}

export function isTyping(target: EventTarget | null): boolean {
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
}

/** Leaving a field commits what is typed in it. */
export function stopTyping(): void {
  const field = document.activeElement;
  if (field instanceof HTMLElement && isTyping(field)) field.blur();
}
