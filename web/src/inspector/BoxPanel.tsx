import { Link2, ListTree, SquareArrowOutUpRight, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { ExpressionField } from "../editor/ExpressionField";
import { showReferrers } from "../functions/Referrers";
import { chooseSource, deleteSelection } from "../mapper/gestures";
import { ValueText } from "../mapper/ValueText";
import type { Box } from "../protocol";
import { act } from "../state/edits";
import type { Model } from "../state/model";
import { openView } from "../state/session";
import { useStore } from "../state/store";
import { IconButton } from "../ui/Button";
import { Labelled } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { Comment, Panel, Problems } from "./parts";

export function BoxPanel({ model: { canvas }, box }: { model: Model; box: Box }): ReactElement {
  const { view } = canvas;
  const { definition, title } = box;
  const entry = useStore((state) => state.palette.find(({ name }) => name === title));
  const value = useStore((state) => state.preview?.values[box.id]);
  const actions = (
    <>
      {definition && (
        <IconButton icon={SquareArrowOutUpRight} label="Open function" onClick={() => void openView(definition)} />
      )}
      {box.kind === "function" && (
        <IconButton icon={ListTree} label="Find referrers" onClick={() => showReferrers(title, definition)} />
      )}
      <IconButton icon={Trash2} label="Delete box" keys="Del" onClick={() => void deleteSelection()} />
    </>
  );
  return (
    <Panel kind="Box" title={box.name ?? title} actions={actions}>
      <Problems problems={box.problems} />
      {box.loose && <Notice tone="info">Its output goes nowhere yet, so runs ignore it.</Notice>}
      {entry?.comment && <p className="muted">{entry.comment.split("\n\n")[0]}</p>}
      {box.inputs.map(({ id, name, type, comment, optional, text = "", choices }) => (
        <Labelled key={id} label={[name, type].filter(Boolean).join(" · ")} hint={comment}>
          <div className="row top-aligned">
            <ExpressionField
              label={`Input ${name}`}
              view={view}
              id={id}
              value={text}
              placeholder={optional ? "Optional" : "Link it, or type"}
            />
            <IconButton icon={Link2} label={`Link ${name} from…`} onClick={() => chooseSource(id)} />
          </div>
          {choices && (
            <div className="row wrapping">
              {choices.map((choice) => (
                <button
                  key={choice}
                  className="badge"
                  onClick={() => void act({ do: "setExpression", id, text: choice, quote: true })}
                >
                  {choice}
                </button>
              ))}
            </div>
          )}
        </Labelled>
      ))}
      {value !== undefined && (
        <Labelled label={`Value · ${box.type}`}>
          <div className="sample-value">
            <ValueText value={value} />
          </div>
        </Labelled>
      )}
      <Labelled label="Expression">
        <ExpressionField label="Expression" view={view} id={box.id} value={box.text} />
      </Labelled>
      <Comment id={box.id} value={box.comment} />
    </Panel>
  );
}
