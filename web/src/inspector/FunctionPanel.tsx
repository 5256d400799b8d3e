import { Plus, Trash2, X } from "lucide-react";
import type { ReactElement } from "react";
import { ExpressionField } from "../editor/ExpressionField";
import { confirmDeletion, confirmInputRemoval } from "../functions/Referrers";
import type { FunctionDetails, Refactoring, View } from "../protocol";
import { act, perform, refactor } from "../state/edits";
import { reporting } from "../state/session";
import { Button, IconButton } from "../ui/Button";
import { Labelled, TextField } from "../ui/fields";
import { ask } from "../ui/FormDialog";
import { Comment, Panel } from "./parts";

const change = (refactoring: Refactoring): Promise<unknown> => reporting(refactor(refactoring, true));

function addInput(view: View): void {
  ask({
    title: `Add an input to ${view.name}`,
    action: "Add input",
    note: "Every use of the function gets it, with nothing linked to it yet.",
    questions: { input: { label: "Name", placeholder: "title" } },
    run: ({ input }) => refactor({ do: "addInput", function: view, input }),
  });
}

export function FunctionPanel({ view, details }: { view: View; details: FunctionDetails }): ReactElement {
  const remove = (
    <IconButton
      icon={Trash2}
      label="Delete function"
      onClick={() => confirmDeletion([{ name: details.fullName, definition: view }])}
    />
  );
  return (
    <Panel kind="Function" title={details.fullName} actions={remove}>
      <div className="columns">
        <Labelled label="Name">
          <TextField
            label="Name"
            value={view.name}
            onCommit={(name) => change({ do: "rename", function: view, name })}
          />
        </Labelled>
        <Labelled label="Result type">
          <TextField
            label="Result type"
            className="code"
            placeholder="inferred"
            value={details.result ?? ""}
            onCommit={(type) => act({ do: "setResultType", type })}
          />
        </Labelled>
      </div>
      <Comment value={details.comment} />
      <Labelled label="Inputs">
        {details.inputs.map(({ name, type = "", default: preset = "", comment }) => (
          <div key={name} className="input-card">
            <TextField
              label={`Name of ${name}`}
              value={name}
              onCommit={(to) => change({ do: "renameInput", function: view, input: name, name: to })}
            />
            <TextField
              label={`Type of ${name}`}
              className="code"
              placeholder="text"
              value={type}
              onCommit={(to) => act({ do: "setInput", name, type: to })}
            />
            <IconButton
              icon={X}
              label={`Remove ${name}`}
              onClick={() => confirmInputRemoval(details.fullName, view, name)}
            />
            <TextField
              label={`Comment on ${name}`}
              placeholder="Comment"
              value={comment}
              onCommit={(to) => act({ do: "setInput", name, comment: to })}
            />
            <TextField
              label={`Default of ${name}`}
              className="code"
              placeholder="default"
              value={preset}
              onCommit={(to) => act({ do: "setInput", name, default: to })}
            />
          </div>
        ))}
        <Button icon={Plus} onClick={() => addInput(view)}>
          Add an input
        </Button>
      </Labelled>
      <Labelled label="Palette group">
        <TextField
          label="Palette group"
          placeholder="People/Names"
          value={details.group}
          onCommit={(group) => change({ do: "regroup", function: view, group })}
        />
      </Labelled>
      <Labelled label="Examples" hint="Each must be true. Test checks them.">
        {details.examples.map((example, index) => (
          <ExpressionField
            key={index}
            label={`Example ${index + 1}`}
            view={view}
            value={example}
            onCommit={(text) => perform({ do: "setExample", index, text })}
          />
        ))}
        <ExpressionField
          key={`new ${details.examples.length}`}
          label="New example"
          placeholder="Add an example"
          view={view}
          value=""
          onCommit={(text) => perform({ do: "setExample", text })}
        />
      </Labelled>
    </Panel>
  );
}
