import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../../api/routes.ts";
import { useApi } from "../../api/useApi.ts";
import { token } from "../../state/token.ts";
import { Card } from "../../ui/Page.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { Empty, Failure, Notice } from "../../ui/States.tsx";

function SignIn() {
  const [text, setText] = useState("");
  return (
    <Card
      title="Sign in"
      hint="Jobs run programs as the server’s user, so they need its token. Open the link that counterbook serve printed, or paste the file “token” from its data folder."
    >
      <form
        class="inline-form"
        onSubmit={(event) => {
          event.preventDefault();
          token.value = text.trim().replace(/^.*#token=/, "");
        }}
      >
        <label class="field">
          <span>Token</span>
          <input
            type="password"
            autocomplete="off"
            required
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <button class="button primary">Sign in</button>
      </form>
      {token.value && <Notice tone="bad">The server does not accept this browser’s token.</Notice>}
    </Card>
  );
}

/** Its children, unless the server refuses this browser the jobs. */
export function SignedIn({ children }: { children: ComponentChildren }) {
  const { error } = useApi(api.jobs({ limit: 1 }));
  const modes = useApi(api.modes());
  if (error?.code === "profiling_disabled" || error?.status === 404) {
    return (
      <Empty title="This server runs no jobs">
        <Prose text={error.message} />
      </Empty>
    );
  }
  // Every view of jobs waits for the modes.
  if (modes.error) return <Failure error={modes.error} retry={() => location.reload()} />;
  return !token.value || error?.status === 401 ? <SignIn /> : children;
}
