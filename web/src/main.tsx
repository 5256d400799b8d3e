import "@xyflow/react/dist/base.css";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App";
import { listenForKeys } from "./shell/commands";
import { resumeRun } from "./state/runs";
import { startSession } from "./state/session";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/overlays.css";
import "./styles/shell.css";
import "./styles/mapper.css";
import "./styles/editor.css";
import "./styles/pages.css";

startSession();
listenForKeys();
void resumeRun();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
