import { api } from "../../api/routes.ts";
import { useApi } from "../../api/useApi.ts";
import { Passes } from "../../ui/Badge.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { Card } from "../../ui/Page.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { Await } from "../../ui/States.tsx";

interface PresetsProps {
  chip: string;
  names: string[];
  onChange: (names: string[]) => void;
}

export function Presets({ chip, names, onChange }: PresetsProps) {
  const answer = useApi(api.presets(chip));
  return (
    <Card title="Presets" hint={`Ready sets, fitted to ${chip}.`}>
      <Await answer={answer} what="the presets">
        {({ presets }) => (
          <ul class="rows">
            {presets.map(({ name, description, passes }) => {
              const listed = `preset:${name}`;
              const held = names.includes(listed);
              return (
                <li key={name} class="resolution">
                  <div>
                    <span class="with-badge">
                      <strong>{name}</strong> <Passes passes={passes} />
                    </span>
                    <p class="hint">
                      <Prose text={description} />
                    </p>
                  </div>
                  <IconButton
                    icon={held ? "check" : "plus"}
                    label={`Plan ${listed}`}
                    pressed={held}
                    disabled={passes === null && !held}
                    onClick={() =>
                      onChange(held ? names.filter((one) => one !== listed) : [...names, listed])
                    }
                  />
                </li>
              );
            })}
          </ul>
        )}
      </Await>
    </Card>
  );
}
