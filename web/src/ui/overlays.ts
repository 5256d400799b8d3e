import type { LucideIcon } from "lucide-react";
import type { ReactElement } from "react";
import { create } from "zustand";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  hint?: string;
  disabled?: boolean;
  danger?: boolean;
  /** Draws a rule above the item. */
  apart?: boolean;
  run: () => unknown;
}

export interface Toast {
  id: number;
  text: string;
  tone: "info" | "error";
}

interface Overlays {
  dialogs: ReactElement[];
  menu: { x: number; y: number; items: MenuItem[] } | null;
  toasts: Toast[];
}

/** What floats above the page. */
export const useOverlays = create<Overlays>(() => ({ dialogs: [], menu: null, toasts: [] }));

export function openDialog(dialog: ReactElement): void {
  useOverlays.setState(({ dialogs }) => ({ dialogs: [...dialogs, dialog], menu: null }));
}

export function closeDialog(dialog: ReactElement): void {
  useOverlays.setState(({ dialogs }) => ({ dialogs: dialogs.filter((other) => other !== dialog) }));
}

interface MenuEvent {
  type: string;
  clientX: number;
  clientY: number;
  currentTarget: EventTarget | null;
  preventDefault(): void;
  stopPropagation(): void;
}

/** Opens at the pointer for a right click, and otherwise under the control that was used. */
export function openMenu(event: MenuEvent, items: MenuItem[]): void {
  event.preventDefault();
  event.stopPropagation();
  const control = event.type !== "contextmenu" && event.currentTarget instanceof Element ? event.currentTarget : null;
  const under = control?.getBoundingClientRect();
  useOverlays.setState({
    menu: { x: under?.left ?? event.clientX, y: under ? under.bottom + 4 : event.clientY, items },
  });
}

let lastToast = 0;

export function dismissToast(id: number): void {
  useOverlays.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other.id !== id) }));
}

export function toast(text: string, tone: Toast["tone"] = "info"): void {
  const id = ++lastToast;
  useOverlays.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => other.text !== text).slice(-2), { id, text, tone }],
  }));
  setTimeout(() => dismissToast(id), tone === "error" ? 10000 : 4000);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
