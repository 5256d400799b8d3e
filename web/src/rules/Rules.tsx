import { Ban, Eraser, ListChecks, Octagon, Plus, Settings2, SquareFunction, Trash2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import { Problems } from "../inspector/parts";
import { FlowPanel } from "../inspector/FlowPanel";
import type { Action, Rule, SyncEvent, Value } from "../protocol";
import { act, perform } from "../state/edits";
import { labelOf, type Model } from "../state/model";
import { Button, IconButton } from "../ui/Button";
import { Check, matches, SearchField, TextField } from "../ui/fields";
import { ask } from "../ui/FormDialog";
import { Mover } from "../ui/Mover";
import { Empty } from "../ui/Notice";
import { openMenu, type MenuItem } from "../ui/overlays";
import { pick } from "../ui/Picker";
import { ActionRow, sourceAttributes } from "./ActionRow";
import { Conditions } from "./Conditions";

const allEvents: SyncEvent[] = ["insert", "update", "move", "delete"];
/** What a rule that names no event applies to. */
const usualEvents: SyncEvent[] = ["insert", "update"];

const loosely = (name: string): string => name.toLowerCase().replace(/^.*\.|[^\p{L}\d]/gu, "");

function chooseAttribute({ canvas }: Model, title: string, run: (attribute: string) => unknown): void {
  const choices = (canvas.target.children ?? []).map(({ name, type }) => ({
    label: name,
    hint: type,
    run: () => run(name),
  }));
  pick({
    title,
    choices,
    fromQuery: (name) =>
      choices.some(({ label }) => label === name)
        ? []
        : [{ label: name, hint: "Another attribute", run: () => run(name) }],
  });
}

function RuleCard({
  model,
  rules,
  rule,
  query,
}: {
  model: Model;
  rules: Rule[];
  rule: Rule;
  query: string;
}): ReactElement | null {
  const { id, title } = rule;
  const events = rule.events.length ? rule.events : usualEvents;
  const add = (action: Action): Promise<unknown> => act({ do: "addAction", rule: id, action });
  function addMapping(attribute: string): unknown {
    const alike = sourceAttributes(model).find(({ label }) => loosely(label) === loosely(attribute));
    const value: Value = alike ? { kind: "attribute", text: alike.value } : { kind: "constant", text: "" };
    return add({ kind: "set", attribute, value });
  }
  const addCall = (): void =>
    ask({
      title: "Call a custom function",
      action: "Add action",
      questions: {
        text: {
          label: "Call",
          placeholder: "people::defaults(p)",
          hint: "Each field of the record that it returns is set.",
        },
      },
      run: ({ text }) => perform({ do: "addAction", rule: id, action: { kind: "call", text } }),
    });
  const others: MenuItem[] = [
    {
      label: "Clear an attribute…",
      icon: Eraser,
      run: () => chooseAttribute(model, "Attribute to clear", (attribute) => add({ kind: "clear", attribute })),
    },
    { label: "Call a custom function…", icon: SquareFunction, run: addCall },
    { label: "Abort for this entry", icon: Ban, apart: true, run: () => add({ kind: "abort" }) },
    { label: "Stop after this rule", icon: Octagon, run: () => add({ kind: "stop" }) },
    { label: "Delete the entry", icon: Trash2, run: () => add({ kind: "delete" }) },
  ];
  const words = (action: Action): (string | undefined)[] => [
    action.kind,
    "attribute" in action ? action.attribute : "text" in action ? action.text : "",
    "value" in action
      ? action.value.kind === "attribute"
        ? labelOf(model, action.value.text)
        : action.value.text
      : "",
  ];
  const actions = rule.actions.filter((action) => matches(query, title, ...words(action)));
  if (actions.length === 0 && !matches(query, title)) return null;
  return (
    <section className="card" aria-label={`Rule ${title}`}>
      <header>
        <span className="count">{rules.indexOf(rule) + 1}</span>
        <TextField
          label="Rule title"
          className="title"
          value={title}
          onCommit={(to) => act({ do: "setRule", id, title: to })}
        />
        <div className="row spaced" role="group" aria-label="Events">
          <span className="label">On</span>
          {allEvents.map((event) => (
            <Check
              key={event}
              label={event}
              checked={events.includes(event)}
              disabled={events.length === 1 && events.includes(event)}
              onToggle={(on) =>
                act({
                  do: "setRule",
                  id,
                  events: allEvents.filter((one) => (one === event ? on : events.includes(one))),
                })
              }
            />
          ))}
        </div>
        <span className="rule" />
        <Mover
          what="rule"
          index={rules.indexOf(rule)}
          count={rules.length}
          onMove={(by) => act({ do: "move", id, by })}
        />
        <IconButton icon={Trash2} label="Delete rule" onClick={() => void act({ do: "delete", ids: [id] })} />
      </header>
      <Problems problems={rule.problems} />
      <Conditions
        view={model.canvas.view}
        condition={rule.condition}
        onChange={(condition) => perform({ do: "setRule", id, condition })}
      />
      {actions.length > 0 && (
        <table className="actions">
          <colgroup>
            {[92, "15%", undefined, "14%", "26%", 26].map((width, index) => (
              <col key={index} style={{ width }} />
            ))}
          </colgroup>
          {actions.some((action) => "attribute" in action) && (
            <thead>
              <tr>
                {["Operation", "Attribute", "Value", "Guard", "Otherwise", ""].map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
          )}
          <tbody>
            {actions.map((action) => (
              <ActionRow key={action.id} {...{ model, rule, action }} />
            ))}
          </tbody>
        </table>
      )}
      <div className="row">
        <Button icon={Plus} tone="quiet" onClick={() => chooseAttribute(model, "Attribute to map", addMapping)}>
          Map an attribute
        </Button>
        <Button icon={Plus} tone="quiet" onClick={(event) => openMenu(event, others)}>
          Other action
        </Button>
      </div>
    </section>
  );
}

function addRule(): void {
  ask({
    title: "New rule",
    action: "Add rule",
    questions: { title: { label: "Title", placeholder: "joiner or mover" } },
    run: ({ title }) => perform({ do: "addRule", title }),
  });
}

export function Rules({ model, rules }: { model: Model; rules: Rule[] }): ReactElement {
  const [query, setQuery] = useState("");
  const [settings, setSettings] = useState(false);
  return (
    <>
      <div className="rules">
        <header className="bar">
          <SearchField label="Find an attribute or rule" value={query} onChange={setQuery} />
          <span className="grow muted clip">Rules run in order, for each entry.</span>
          <Button icon={Plus} tone="quiet" onClick={addRule}>
            Add a rule
          </Button>
          <IconButton
            icon={Settings2}
            label="Name, inputs and parameters"
            aria-pressed={settings}
            onClick={() => setSettings(!settings)}
          />
        </header>
        <div className="page">
          {rules.map((rule) => (
            <RuleCard key={rule.id} {...{ model, rules, rule, query }} />
          ))}
          {rules.length === 0 && (
            <Empty icon={ListChecks} title="No rules yet">
              Add a rule to say what happens to each entry.
            </Empty>
          )}
        </div>
        <datalist id="target-attributes">
          {model.canvas.target.children?.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      {settings && (
        <aside className="inspector" style={{ width: 248 }}>
          <FlowPanel canvas={model.canvas} />
        </aside>
      )}
    </>
  );
}
