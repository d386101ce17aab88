import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { hello, link, refusal } from "./connection";
import { goTo, page } from "./pages";
import { Button } from "./ui/Button";
import { Notice } from "./ui/containers";
import { ShortcutsDialog, useShortcuts } from "./ui/shortcuts";
import { toggleTheme } from "./ui/theme";

interface Props {
  /** The page's own controls, in the bar at the top. */
  toolbar: ComponentChildren;
  /** The page's own readings, in the bar at the bottom. */
  status: ComponentChildren;
  children: ComponentChildren;
}

/** What every page has around it. */
export function Shell({ toolbar, status, children }: Props): JSX.Element {
  const [helping, setHelping] = useState(false);
  const help = (): void => setHelping(true);
  useShortcuts([
    { keys: ["T"], does: "Light or dark", run: toggleTheme },
    {
      keys: ["V"],
      does: "Run page or study page",
      run: () => goTo(page.value === "run" ? "study" : "run"),
    },
    { keys: ["?"], does: "List these keys", run: help },
  ]);
  return (
    <div class="shell">
      <header>
        <div class="brand">
          <h1>
            <svg viewBox="0 0 20 20" aria-hidden="true">
              <path d="M5 6l10-2l-3 11z" />
              <circle cx="5" cy="6" r="3" />
              <circle cx="15" cy="4" r="2.2" />
              <circle cx="12" cy="15" r="3.6" />
            </svg>
            Populace
          </h1>
          <nav aria-label="Pages">
            <a href="#run" aria-current={page.value === "run" ? "page" : undefined}>
              Run
            </a>
            <a href="#study" aria-current={page.value === "study" ? "page" : undefined}>
              Study
            </a>
          </nav>
        </div>
        <div class="toolbar">{toolbar}</div>
        <div class="row">
          <Button
            label="Light or dark"
            icon="theme"
            shortcut="T"
            iconOnly
            look="quiet"
            onClick={toggleTheme}
          />
          <Button
            label="Keyboard shortcuts"
            icon="keyboard"
            shortcut="?"
            iconOnly
            look="quiet"
            onClick={help}
          />
        </div>
      </header>
      {children}
      <footer>
        {status}
        <span class="version">{hello.value && `Populace ${hello.value.version}`}</span>
      </footer>
      {helping && <ShortcutsDialog onClose={() => setHelping(false)} />}
    </div>
  );
}

/** A lost link and a refused command. Each page puts these where they move none of its controls. */
export function LinkNotices(): JSX.Element {
  return (
    <>
      {link.value === "lost" && (
        <Notice
          tone="danger"
          text="Populace does not answer. This page keeps trying; if you started the app again, open its new address."
        />
      )}
      {link.value === "full" && (
        <Notice
          tone="warning"
          text="Too many pages are open on this app. Close one, and this one connects."
        />
      )}
      {refusal.value && (
        <Notice tone="danger" text={refusal.value}>
          <Button
            label="Dismiss"
            icon="close"
            iconOnly
            look="quiet"
            onClick={() => (refusal.value = "")}
          />
        </Notice>
      )}
    </>
  );
}
