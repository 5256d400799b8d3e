// The contract between the page and `tenon serve`.
//
// Each request is `POST /api/NAME` with a JSON body and the header `Authorization: Bearer TOKEN`, where the token is
// the `token` parameter of the page's address. Status 200 carries the `answer`; any other carries a `Refusal`.
//
// The server holds the unsaved text of every file and the history, so reloading the page loses nothing. The page never
// parses or prints Tenon: it draws a `Canvas`, and sends a `Gesture`.

export type * from "./basics";
export * from "./workspace";
export type * from "./canvas";
export type * from "./gestures";
export type * from "./functions";
export type * from "./runs";
export type * from "./requests";
