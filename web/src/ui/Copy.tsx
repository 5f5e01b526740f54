import { useEffect, useState } from "preact/hooks";
import type { IconName } from "./Icon.tsx";
import { IconButton } from "./IconButton.tsx";

async function copy(text: string) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // A server on another host, reached by plain HTTP, has no Clipboard API.
  const supply = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply, { once: true });
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  if (!document.execCommand("copy")) throw new Error("The browser refused to copy.");
}

export function CopyButton({ text, what }: { text: string; what: string }) {
  const [outcome, setOutcome] = useState<{ icon: IconName; label: string }>();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), 1500);
    return () => clearTimeout(timer);
  }, [outcome]);
  return (
    <IconButton
      {...(outcome ?? { icon: "copy", label: `Copy ${what}` })}
      onClick={() =>
        void copy(text).then(
          () => setOutcome({ icon: "check", label: "Copied" }),
          () => setOutcome({ icon: "cross", label: "The browser refused to copy" }),
        )
      }
    />
  );
}

export function CommandLine({ label, line }: { label: string; line: string }) {
  return (
    <div class="command-line">
      <span class={label.length > 7 ? "command-label long-label" : "command-label"}>{label}</span>
      <code tabIndex={0}>{line}</code>
      <CopyButton text={line} what={`the ${label} line`} />
    </div>
  );
}
