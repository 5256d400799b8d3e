// Cuts a JSON or XML result into pieces, so that each value can be traced to the field that made it.

export interface Piece {
  text: string;
  kind: "plain" | "field" | "string" | "number";
  /** For a value: the names that lead to it. */
  path?: string[];
}

export function jsonPieces(text: string): Piece[] {
  const keys: string[] = [];
  return [...text.matchAll(/"(?:[^"\\]|\\.)*"(\s*:)?|[\w.+-]+|[^]/g)].map(([token, colon]): Piece => {
    if (colon) {
      keys[keys.length - 1] = JSON.parse(token.slice(0, -colon.length)) as string;
      return { text: token, kind: "field" };
    }
    if (token === "{") keys.push("");
    if (token === "}") keys.pop();
    return /^["\w-]/.test(token)
      ? { text: token, kind: token.startsWith('"') ? "string" : "number", path: [...keys] }
      : { text: token, kind: "plain" };
  });
}

export function xmlPieces(text: string): Piece[] {
  const open: string[] = [];
  return [...text.matchAll(/<[^>]*>?|[^<]+/g)].flatMap(([token]): Piece[] => {
    if (!token.startsWith("<"))
      return [token.trim() ? { text: token, kind: "string", path: [...open] } : { text: token, kind: "plain" }];
    if (/^<[?!]/.test(token)) return [{ text: token, kind: "plain" }];
    if (token.startsWith("</")) open.pop();
    else open.push(/[^\s<>/]+/.exec(token)?.[0] ?? "");
    const parts = token.split(/("[^"]*")/);
    const pieces = parts.map((part, index): Piece => {
      const attribute = /([^\s=]+)=$/.exec(parts[index - 1] ?? "")?.[1];
      return index % 2
        ? { text: part, kind: "string", path: [...open, `@${attribute}`] }
        : { text: part, kind: "field" };
    });
    if (token.endsWith("/>")) open.pop();
    return pieces;
  });
}
