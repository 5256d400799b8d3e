import { useEffect, useState } from "react";
import { messageOf } from "./overlays";

export interface Answer<Value> {
  value?: Value;
  error?: string;
}

/** Asks again whenever `question` changes, and keeps the last answer until the next arrives. */
export function useAnswer<Value>(question: () => Promise<Value>): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  useEffect(() => {
    let wanted = true;
    question().then(
      (value) => wanted && setAnswer({ value }),
      (error: unknown) => wanted && setAnswer({ error: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [question]);
  return answer;
}
