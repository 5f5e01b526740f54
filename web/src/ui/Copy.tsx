import { useEffect, useState } from "preact/hooks";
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
  document.execCommand("copy");
}

export function CopyButton({ text, what }: { text: string; what: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  const label = copied ? "Copied" : `Copy ${what}`;
  return (
    <IconButton
      icon={copied ? "check" : "copy"}
      label={label}

      onClick={() => void copy(text).then(() => setCopied(true))}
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
