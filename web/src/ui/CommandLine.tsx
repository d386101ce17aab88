import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Button } from "./Button";

interface Props {
  line: string;
  testId: string;
  /** What stands beside the button. */
  children?: ComponentChildren;
}

/** Options are kept from breaking after their dashes, as far as anyone will read. */
const MOST_PIECES = 400;

/** A command, and a button that copies it. */
export function CommandLine({ line, testId, children }: Props): JSX.Element {
  const text = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState("");
  const copy = (): void => {
    // Selected, it can be copied by hand where the browser keeps the clipboard from the page.
    if (text.current) getSelection()?.selectAllChildren(text.current);
    if (isSecureContext) void navigator.clipboard.writeText(line).then(() => setCopied(line));
  };
  return (
    <>
      <pre ref={text} class="code" tabIndex={0} data-testid={testId}>
        {line.split(/(--[a-z-]+)/).map((piece, index) =>
          index % 2 && index < MOST_PIECES ? (
            <span key={index} class="option">
              {piece}
            </span>
          ) : (
            piece
          ),
        )}
      </pre>
      <div class="row end">
        {children}
        <Button label={copied === line ? "Copied" : "Copy"} icon="copy" onClick={copy} />
      </div>
    </>
  );
}
