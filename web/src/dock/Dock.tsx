import type { ReactElement } from "react";
import { usePreferences } from "../state/preferences";
import { useStore } from "../state/store";
import { Splitter } from "../ui/Splitter";
import { OutputPane } from "./OutputPane";
import { InputsPane, SamplePane } from "./SamplePane";
import { TextPane } from "./TextPane";

/** The sample, the result and the text, under the canvas. */
export function Dock(): ReactElement | null {
  const document = useStore((state) => state.document);
  const canvas = useStore((state) => state.model?.canvas);
  const { dockHeight, sampleWidth, textWidth } = usePreferences();
  if (!document) return null;
  const resize = usePreferences.setState;
  return (
    <div className="dock" style={{ height: dockHeight }}>
      <Splitter
        label="Height of the lower panes"
        side="top"
        size={dockHeight}
        min={32}
        max={innerHeight - 220}
        onResize={(size) => resize({ dockHeight: size })}
      />
      {canvas && (
        <section className="pane" aria-label="Sample" style={{ width: sampleWidth }}>
          {canvas.function ? (
            <InputsPane details={canvas.function} />
          ) : (
            <SamplePane key={document.path} document={document} canvas={canvas} />
          )}
          <Splitter
            label="Width of the sample"
            side="right"
            size={sampleWidth}
            min={140}
            max={700}
            onResize={(size) => resize({ sampleWidth: size })}
          />
        </section>
      )}
      <OutputPane document={document} />
      <section className="pane" aria-label="Text" style={{ width: canvas ? textWidth : "65%" }}>
        {canvas && (
          <Splitter
            label="Width of the text"
            side="left"
            size={textWidth}
            min={140}
            max={1000}
            onResize={(size) => resize({ textWidth: size })}
          />
        )}
        <TextPane key={document.path} document={document} />
      </section>
    </div>
  );
}
