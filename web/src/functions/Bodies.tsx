import { Database, Plus, Trash2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import { DraftEditor } from "../editor/DraftEditor";
import { Editor } from "../editor/Editor";
import type { FunctionDetails, Gesture, Product } from "../protocol";
import { act, perform } from "../state/edits";
import { getState } from "../state/store";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Check, Labelled, TextField } from "../ui/fields";
import { Empty, Notice } from "../ui/Notice";
import { openDialog } from "../ui/overlays";
import { products } from "./products";

type Body = FunctionDetails["sql"][number];

/** A product belongs to one body at most, so those of `others` cannot be ticked. */
function Products({
  ticked,
  others,
  onChange,
}: {
  ticked: Product[];
  others: Body[];
  onChange: (products: Product[]) => unknown;
}): ReactElement {
  return (
    <div className="row wrapping spaced" role="group" aria-label="Products">
      {products.map(({ value, label }) => (
        <Check
          key={value}
          label={label}
          checked={ticked.includes(value)}
          disabled={others.some((body) => body.products.includes(value))}
          onToggle={(on) => onChange(on ? [...ticked, value] : ticked.filter((other) => other !== value))}
        />
      ))}
      {ticked.length === 0 && <span className="hint">With none ticked, it serves all the others.</span>}
    </div>
  );
}

function inputsHint({ inputs }: FunctionDetails): string {
  return inputs.length ? `Write the inputs as ${inputs.map(({ name }) => `$${name}`).join(", ")}.` : "";
}

function NewBody({ details }: { details: FunctionDetails }): ReactElement {
  const [ticked, setTicked] = useState<Product[]>([]);
  const [text, setText] = useState("");
  return (
    <Dialog
      title="Add an SQL body"
      action={{
        label: "Add body",
        disabled: !text.trim(),
        run: () => perform({ do: "setSql", products: ticked, text }),
      }}
    >
      <Labelled label="Products">
        <Products ticked={ticked} others={details.sql} onChange={setTicked} />
      </Labelled>
      <Labelled label="SQL expression" hint={inputsHint(details)}>
        <Editor label="SQL expression" className="field-like tall" value={text} onChange={setText} />
      </Labelled>
    </Dialog>
  );
}

export function Bodies({ details }: { details: FunctionDetails }): ReactElement {
  const add = (
    <Button
      icon={Plus}
      tone={details.sql.length ? undefined : "primary"}
      onClick={() => openDialog(<NewBody details={details} />)}
    >
      Add an SQL body
    </Button>
  );
  if (details.sql.length === 0) {
    return (
      <Empty icon={Database} title="No SQL bodies">
        In a database this function runs as its canvas, translated. Add a body to use a product’s own SQL instead.
        {add}
      </Empty>
    );
  }
  return (
    <div className="page">
      {details.sql.map((body, index) => {
        const changed = (change: Partial<Body>) => (): Gesture => ({
          do: "setSql",
          index,
          ...(getState().model?.canvas.function?.sql[index] ?? body),
          ...change,
        });
        return (
          <section key={index} className="card" aria-label={`SQL body ${index + 1}`}>
            <header>
              <TextField
                label="Title"
                className="title"
                placeholder={`Body ${index + 1}`}
                value={body.title}
                onCommit={(title) => act(changed({ title }))}
              />
              <IconButton icon={Trash2} label="Remove body" onClick={() => void act({ do: "removeSql", index })} />
            </header>
            <Products
              ticked={body.products}
              others={details.sql.filter((other) => other !== body)}
              onChange={(ticked) => act(changed({ products: ticked }))}
            />
            <DraftEditor
              label="SQL expression"
              multiline
              value={body.text}
              onCommit={(text) => perform(changed({ text }))}
            />
            <span className="hint">{inputsHint(details)}</span>
          </section>
        );
      })}
      <div>{add}</div>
    </div>
  );
}

export function LuaBody({ details }: { details: FunctionDetails }): ReactElement {
  const names = details.inputs.map(({ name }) => name).join(", ");
  return (
    <div className="page lua">
      {details.drawn && <Notice tone="info">A Lua body takes the place of what is drawn on the canvas.</Notice>}
      <Labelled
        label="Lua 5.4"
        hint={`${names ? `The inputs are locals: ${names}. ` : ""}Return the result. Ctrl+Enter applies the code.`}
      >
        <DraftEditor
          label="Lua"
          multiline
          placeholder="return …"
          value={details.lua ?? ""}
          onCommit={(text) => perform({ do: "setLua", text })}
        />
      </Labelled>
    </div>
  );
}
