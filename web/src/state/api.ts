import type { Refusal, Requests } from "../protocol";

const token = new URLSearchParams(location.search).get("token") ?? "";

export class Refused extends Error {
  readonly reason: Refusal["error"]["reason"];

  constructor({ error }: Refusal) {
    super(error.hint ? `${error.message}; ${error.hint}` : error.message);
    this.reason = error.reason;
  }
}

export async function request<Name extends keyof Requests>(
  name: Name,
  ask: Requests[Name]["ask"],
): Promise<Requests[Name]["answer"]> {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(ask),
  }).catch(() => {
    throw new Error("The server does not answer. Is tenon serve still running?");
  });
  if (response.ok) return response.json();
  const refusal = (await response.json().catch(() => null)) as Refusal | null;
  throw refusal ? new Refused(refusal) : new Error(`The server refused the request (${response.status}).`);
}
