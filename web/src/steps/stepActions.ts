import { ArrowLeft, ArrowRight, Trash2 } from "lucide-react";
import type { Id, Step } from "../protocol";
import { act } from "../state/edits";
import { openView } from "../state/session";
import { getState, select } from "../state/store";
import type { MenuItem } from "../ui/overlays";
import { addableSteps, stepIcons, type AddableStep } from "./kinds";

/** Shows the step's own canvas if it has one, and else the last. */
export async function openStep(step: Step): Promise<void> {
  const { view } = getState();
  const own = step.drawable && step.kind !== "map" ? step.id : undefined;
  const selection = step.kind === "map" ? [] : [step.id];
  if (view && view.step !== own) await openView({ ...view, step: own }, selection);
  else select(...selection);
}

async function addStep(kind: AddableStep, place: { after?: Id; loop?: Id }): Promise<void> {
  const [id] = (await act({ do: "addStep", kind, ...place }))?.select ?? [];
  const thing = getState().model?.things.get(id ?? "");
  if (thing?.kind === "step") await openStep(thing.step);
}

export function stepChoices(place: { after?: Id; loop?: Id }): MenuItem[] {
  const within = place.loop ? [] : ["top", getState().view?.kind];
  return addableSteps
    .filter(({ only }) => !only || within.includes(only))
    .map(({ kind, label }) => ({ label, icon: stepIcons[kind], hint: kind, run: () => addStep(kind, place) }));
}

export async function moveStep(id: Id, by: number): Promise<void> {
  const [moved] = (await act({ do: "move", id, by }))?.select ?? [];
  const thing = getState().model?.things.get(moved ?? "");
  if (thing?.kind === "step" && getState().view?.step) await openStep(thing.step);
}

export function isMovable({ kind }: Step): boolean {
  return !["map", "into", "rejects", "key", "dn", "event"].includes(kind);
}

export function stepMenu(step: Step): MenuItem[] {
  const disabled = !isMovable(step);
  return [
    { label: "Move earlier", icon: ArrowLeft, hint: "Shift+Left", disabled, run: () => moveStep(step.id, -1) },
    { label: "Move later", icon: ArrowRight, hint: "Shift+Right", disabled, run: () => moveStep(step.id, 1) },
    { label: "Delete step", icon: Trash2, danger: true, apart: true, run: () => act({ do: "delete", ids: [step.id] }) },
  ];
}
