import { request } from "./api";
import { inTurn, reload, reporting } from "./session";
import { getState, setState } from "./store";

const pollMilliseconds = 150;

async function watch(): Promise<void> {
  while (getState().run?.state === "running") {
    await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
    setState({ run: (await reporting(request("runStatus", {}))) ?? null });
  }
}

/** With no `flow` it runs the whole script. */
export async function startRun(flow?: string): Promise<void> {
  const { document, params, run } = getState();
  if (!document || run?.state === "running") return;
  await reporting(
    inTurn(async () => {
      try {
        setState({ run: await request("run", { path: document.path, flow, params }), outputTab: "run" });
      } finally {
        await reload(await request("status", {}));
      }
    }),
  );
  await watch();
}

/** A run goes on in the server while the page reloads. */
export async function resumeRun(): Promise<void> {
  const run = await request("runStatus", {}).catch(() => null);
  if (run?.state !== "running") return;
  setState({ run });
  await watch();
}

export async function cancelRun(): Promise<void> {
  await reporting(request("cancel", {}));
}

export async function runTests(): Promise<void> {
  const { document } = getState();
  const tests = document && (await reporting(inTurn(() => request("test", { path: document.path }))));
  if (tests) setState({ tests, outputTab: "tests" });
}
