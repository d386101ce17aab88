import { type ComponentChildren, Fragment, type JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button";
import { Icon } from "./Icon";

interface Titled {
  title: string;
  children: ComponentChildren;
}

/** A part of a side panel, which folds away. */
export function Section({ title, children }: Titled): JSX.Element {
  return (
    <details class="section" open aria-label={title}>
      <summary>
        <h2>{title}</h2>
        <Icon name="chevron" />
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({
  title,
  children,
  onClose,
}: Titled & { onClose: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // The browser tells of a closing up to a frame late, when a key may have opened the next dialog.
  const close = (): void => {
    if (!dialog.current) return;
    dialog.current.close();
    onClose();
  };
  return (
    <dialog ref={dialog} aria-labelledby={heading} onCancel={close} onClose={close}>
      <div class="stack">
        <div class="row">
          <h2 id={heading} class="grow">
            {title}
          </h2>
          <Button label="Close" icon="close" iconOnly look="quiet" onClick={close} />
        </div>
        {children}
      </div>
    </dialog>
  );
}

interface NoticeProps {
  tone: "info" | "warning" | "danger";
  text: string;
  /** Preformatted, such as a compiler's output. */
  detail?: string;
  /** Buttons. */
  children?: ComponentChildren;
}

export function Notice({ tone, text, detail, children }: NoticeProps): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === "danger" ? "alert" : "status"}>
      {tone !== "info" && <Icon name="alert" />}
      <p class="grow">{text}</p>
      {children}
      {detail && (
        <pre class="code" tabIndex={0}>
          {detail}
        </pre>
      )}
    </div>
  );
}

export type Fact = readonly [name: ComponentChildren, value: ComponentChildren];

export function Facts({ facts }: { facts: readonly Fact[] }): JSX.Element {
  return (
    <dl class="facts">
      {facts.map(([name, value], index) => (
        <Fragment key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function Swatch({ color }: { color: string }): JSX.Element {
  return <span class="swatch" style={{ background: color }} />;
}

/** A bar whose length is a share, from 0 to 1, of its container. */
export function Meter({ share, color }: { share: number; color?: string }): JSX.Element {
  return <span class="meter" style={{ width: `${100 * share}%`, background: color }} />;
}
