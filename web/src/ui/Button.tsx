import type { LucideIcon } from "lucide-react";
import type { ButtonHTMLAttributes, ReactElement } from "react";

interface Props extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon?: LucideIcon;
  tone?: "primary" | "danger" | "quiet";
}

export function Button({ icon: Icon, tone, children, ...rest }: Props): ReactElement {
  return (
    <button type="button" className={`button ${tone ?? ""}`} {...rest}>
      {Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

interface IconProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon: LucideIcon;
  label: string;
  keys?: string;
}

export function IconButton({ icon: Icon, label, keys, ...rest }: IconProps): ReactElement {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      {...rest}
    >
      <Icon size={14} />
    </button>
  );
}
