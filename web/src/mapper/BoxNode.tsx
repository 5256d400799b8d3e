import type { Node, NodeProps } from "@xyflow/react";
import { memo, type ReactElement } from "react";
import type { Box } from "../protocol";
import { select, useStore } from "../state/store";
import { beginDrag, beginLink, endLink } from "./drag";
import { chooseSource } from "./gestures";
import { shownInputs } from "./layout";
import { ValueText } from "./ValueText";

export type BoxNodeType = Node<{ box: Box; lit: boolean }, "box">;

function BoxView({ data: { box, lit } }: NodeProps<BoxNodeType>): ReactElement {
  const value = useStore((state) => state.preview?.values[box.id]);
  const problem = box.problems?.[0]?.message;
  const free = box.inputs.find(({ text }) => text === undefined) ?? box.inputs[0];
  const classes = [
    "box",
    `kind-${box.kind}`,
    box.definition && "own",
    box.loose && "loose",
    box.loop && "looped",
    problem && "broken",
    lit && "lit",
  ];
  return (
    <div
      className={classes.filter(Boolean).join(" ")}
      data-from={box.id}
      data-to={free?.id}
      title={problem ?? box.comment ?? box.text}
    >
      <div className="box-head">
        <span className="clip">
          {box.name && <span className="box-name">{box.name} </span>}
          {box.name !== box.title && box.title}
        </span>
        {box.comment && <span className="commented" aria-label="Has a comment" />}
        <button
          className="port out nodrag nopan"
          aria-label={`Output of ${box.title}`}
          onPointerDown={(event) => beginDrag(event, { from: box.id })}
          onClick={() => beginLink(box.id)}
        />
      </div>
      {shownInputs(box).map(({ id, name, text, literal, optional }) => (
        <div
          key={id}
          className={`box-input ${text === undefined ? (optional ? "optional" : "") : "linked"}`}
          data-to={id}
        >
          <button
            className="port nodrag nopan"
            aria-label={`Input ${name} of ${box.title}`}
            onPointerDown={(event) => beginDrag(event, { to: id })}
            onClick={(event) => {
              event.stopPropagation();
              if (endLink(id)) return;
              select(id);
              chooseSource(id);
            }}
          />
          <span>{name}</span>
          {literal && <code className="clip">{text}</code>}
        </div>
      ))}
      {box.kind !== "constant" && (
        <div className="box-value">
          {value === undefined ? (
            <span className="muted clip">{box.loose ? "not linked" : box.type}</span>
          ) : (
            <ValueText value={value} />
          )}
        </div>
      )}
    </div>
  );
}

export const nodeTypes = { box: memo(BoxView) };
