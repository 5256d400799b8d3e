import { create } from "zustand";
import { persist } from "zustand/middleware";

interface Preferences {
  /** Null follows the system. */
  theme: "light" | "dark" | null;
  sidebar: boolean;
  sidebarWidth: number;
  inspectorWidth: number;
  dockHeight: number;
  sampleWidth: number;
  textWidth: number;
  sourceWidth: number;
  targetWidth: number;
}

const defaults: Preferences = {
  theme: null,
  sidebar: true,
  sidebarWidth: 204,
  inspectorWidth: 248,
  dockHeight: 224,
  sampleWidth: 290,
  textWidth: 410,
  sourceWidth: 216,
  targetWidth: 216,
};

export const usePreferences = create<Preferences>()(persist(() => defaults, { name: "tenon", version: 1 }));

export function toggleTheme(): void {
  const dark =
    (usePreferences.getState().theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) ===
    "dark";
  usePreferences.setState({ theme: dark ? "light" : "dark" });
}

export function toggleSidebar(): void {
  usePreferences.setState(({ sidebar }) => ({ sidebar: !sidebar }));
}
