import { ArrowRightLeft, Plus, RefreshCw } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../ui/Button";
import { newMapping } from "./endpointDialogs";

export function Welcome(): ReactElement {
  return (
    <div className="welcome">
      <ArrowRightLeft size={26} strokeWidth={1.5} />
      <h2>Map data from one shape to another</h2>
      <ol>
        <li>
          <b>Pick both sides</b>A file, an XSD or a database table gives each its shape.
        </li>
        <li>
          <b>Draw the links</b>Drag from field to field, and see the result as you go.
        </li>
        <li>
          <b>Run it</b>The drawing is a small text file that also runs from the command line.
        </li>
      </ol>
      <div className="row">
        <Button icon={Plus} tone="primary" onClick={() => newMapping("flow")}>
          New mapping
        </Button>
        <Button icon={RefreshCw} onClick={() => newMapping("sync")}>
          New sync
        </Button>
      </div>
    </div>
  );
}
