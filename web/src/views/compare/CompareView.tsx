import { useEffect } from "preact/hooks";
import { api } from "../../api/routes.ts";
import type { Chip, Comparison } from "../../api/types.ts";
import { useApi } from "../../api/useApi.ts";
import { basket, useNameList } from "../../state/basket.ts";
import { useChip } from "../../state/chip.ts";
import { links, useQuery } from "../../state/location.ts";
import { ChipPicker } from "../../ui/ChipPicker.tsx";
import { counted, passCount } from "../../ui/format.ts";
import { Icon } from "../../ui/Icon.tsx";
import { Card, Page } from "../../ui/Page.tsx";
import { isUsable, Resolutions } from "../../ui/Resolutions.tsx";
import { Await, Notice } from "../../ui/States.tsx";
import { Changes } from "./Changes.tsx";

/** The first chip of a later major compute capability, else the last of an earlier one. */
function neighbourOf(chip: Chip, chips: Chip[]) {
  const generation = ({ compute_capability }: Chip) => parseInt(compute_capability ?? "0");
  const later = chips.findLast((other) => generation(other) > generation(chip));
  return later ?? chips.find((other) => generation(other) < generation(chip)) ?? chip;
}

function ListOnOtherChip({ comparison, isStale }: { comparison: Comparison; isStale: boolean }) {
  const { names, isBasket, change } = useNameList();
  const { from, to, names: resolved = [], list_passes: passes, fixed, warnings } = comparison;
  const broken = resolved.filter((name) => !isUsable(name));
  const verdict = [
    broken.length > 0
      ? `${broken.length} of ${counted(resolved.length, "name")} cannot be collected there.`
      : warnings.length === 0 && "Every name works there.",
    passes?.from &&
      passes.to &&
      `What works takes ${passCount(passes.from)} on ${from}, and ${passes.to} on ${to}.`,
  ];
  return (
    <Card
      title={`Your list on ${to}`}
      hint={verdict.filter(Boolean).join(" ")}
      actions={
        <a class="button" href={links.plan(to, isBasket ? undefined : names)}>
          Plan it for {to}
        </a>
      }
    >
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <Resolutions
        list={names}
        names={resolved}
        fixed={isStale ? undefined : fixed}
        chip={to}
        onChange={change}
      />
    </Card>
  );
}

export function CompareView() {
  const { chip, chips } = useChip();
  const { query, push, replace, linkWith } = useQuery();
  const to = query.to ?? neighbourOf(chip, chips).name;
  useEffect(() => {
    if (query.to === undefined) replace({ to });
  });
  const list = useNameList();
  const names = list.isBasket && !query.basket ? [] : list.names;
  const call = api.compare({ from: chip.name, to, metrics: names });
  const answer = useApi(call);
  const other = (!answer.loading && answer.data?.to) || to;

  return (
    <Page
      title={`From ${chip.name} to ${other}`}
      lead="What the second chip drops, adds, renames and counts at another cost."
      equivalents={{ call, command: ["compare", chip.name, to, ...names] }}
      actions={
        names.length === 0 &&
        basket.value.length > 0 && (
          <a class="button" href={linkWith({ basket: true, metrics: null })}>
            Check the {counted(basket.value.length, "name")} in the basket
          </a>
        )
      }
    >
      <div class="chip-pair">
        <div class="field">
          <span>From</span>
          <ChipPicker
            label="From"
            chips={chips}
            chosen={chip}
            onPick={(name) => push({ chip: name })}
          />
        </div>
        <a
          class="icon-button"
          aria-label="Swap the chips"
          title="Swap the chips"
          href={linkWith({ chip: other, to: chip.name })}
        >
          <Icon name="swap" />
        </a>
        <div class="field">
          <span>To</span>
          <ChipPicker
            label="To"
            chips={chips}
            chosen={chips.find(({ name }) => name === other)}
            onPick={(name) => push({ to: name })}
          />
        </div>
      </div>
      <Await
        answer={answer}
        what="the differences"
        suggestionLink={(name) => linkWith({ to: name })}
      >
        {(comparison) => (
          <>
            {comparison.names && (
              <ListOnOtherChip comparison={comparison} isStale={answer.loading} />
            )}
            <Changes comparison={comparison} />
          </>
        )}
      </Await>
    </Page>
  );
}
