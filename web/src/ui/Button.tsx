import type { JSX } from "preact";
import { Icon, type IconName } from "./Icon";

interface Props {
  label: string;
  onClick: () => void;
  icon?: IconName;
  /** Leaves the label to the tooltip and to screen readers. */
  iconOnly?: boolean;
  look?: "primary" | "quiet";
  /** A key to name in the tooltip. useShortcuts binds it. */
  shortcut?: string;
  pressed?: boolean;
  disabled?: boolean;
}

export function Button(props: Props): JSX.Element {
  const { label, icon, iconOnly, look, shortcut } = props;
  return (
    <button
      type="button"
      class={`button ${look ?? ""} ${iconOnly ? "icon-only" : ""}`}
      title={shortcut ? `${label} (${shortcut})` : iconOnly ? label : undefined}
      aria-label={iconOnly ? label : undefined}
      aria-keyshortcuts={shortcut}
      aria-pressed={props.pressed}
      disabled={props.disabled}
      onClick={props.onClick}
    >
      {icon && <Icon name={icon} />}
      {!iconOnly && label}
    </button>
  );
}
