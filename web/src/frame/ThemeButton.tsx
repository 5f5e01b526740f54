import { dark, switchTheme } from "../state/theme.ts";
import { IconButton } from "../ui/IconButton.tsx";

export function ThemeButton() {
  const label = `Switch to the ${dark.value ? "light" : "dark"} theme`;
  return <IconButton icon={dark.value ? "sun" : "moon"} label={label} onClick={switchTheme} />;
}
