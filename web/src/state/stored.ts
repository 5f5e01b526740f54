import { effect, signal } from "@preact/signals";

/** Text that outlives the tab, and that every tab of this page shares. */
export function stored(name: string) {
  const key = `counterbook.${name}`;
  const read = () => localStorage.getItem(key) ?? "";
  const text = signal(read());
  effect(() => {
    if (text.value !== read()) localStorage.setItem(key, text.value);
  });
  // The event's own value may be out of date, and storing that again would undo a later edit.
  addEventListener("storage", () => (text.value = read()));
  return text;
}
