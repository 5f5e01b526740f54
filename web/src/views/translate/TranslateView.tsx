import { splitList, withNameSwapped } from "../../api/query.ts";
import { api } from "../../api/routes.ts";
import { flags } from "../../api/shell.ts";
import type { Translations } from "../../api/types.ts";
import { useApi } from "../../api/useApi.ts";
import { useChip } from "../../state/chip.ts";
import { links, useQuery } from "../../state/location.ts";
import { BasketButton } from "../../ui/BasketButton.tsx";
import { CommandLine } from "../../ui/Copy.tsx";
import { FilterField } from "../../ui/Fields.tsx";
import { counted, listedName, passCount } from "../../ui/format.ts";
import { NameList } from "../../ui/Names.tsx";
import { Card } from "../../ui/Page.tsx";
import { Resolutions } from "../../ui/Resolutions.tsx";
import { Await, Empty } from "../../ui/States.tsx";
import { TranslatePage } from "./TranslatePage.tsx";
import { TranslationCards } from "./TranslationCard.tsx";

const examples = [
  "branch_efficiency",
  "achieved_occupancy",
  "ipc",
  "gld_efficiency",
  "flop_count_sp",
];

function Together({ list }: { list: Translations }) {
  const { translations, metrics, passes, runs, ncu_command } = list;
  const usable = translations.filter(({ expression }) => expression).map(listedName);
  if (!ncu_command) return null;
  const cost = [
    counted(metrics.length, "Perfworks metric"),
    passes !== null && `in ${passCount(passes)}`,
    runs !== null && runs > 1 && `over ${runs} runs`,
  ];
  return (
    <Card
      title="To collect"
      hint={`${cost.filter(Boolean).join(" ")}.`}
      actions={usable.length > 1 && <BasketButton names={usable} />}
    >
      <div class="commands">
        <CommandLine label="ncu" line={ncu_command} />
      </div>
    </Card>
  );
}

/** The refusal of a whole list does not say which name each of its suggestions is for. */
function UnknownNames({ list, chip }: { list: string[]; chip: string }) {
  const { push } = useQuery();
  const answer = useApi(api.resolve(chip, list));
  return (
    <Card title="nvprof had none of these names">
      <Await answer={answer} what="the suggestions">
        {({ names }) => (
          <Resolutions {...{ list, names, chip }} onChange={(nvprof) => push({ nvprof })} />
        )}
      </Await>
    </Card>
  );
}

export function TranslateView() {
  const chip = useChip().chip.name;
  const { query, replace, linkWith } = useQuery();
  const { perfworks } = query;
  const names = perfworks ? [] : splitList(query.nvprof);
  const call =
    perfworks || names.length > 0 ? api.translate({ nvprof: names, perfworks, chip }) : null;
  const answer = useApi(call, 150);
  const link = (name: string) => links.name(chip, name);

  const swapLink = (name: string, other: string) =>
    names.length > 1
      ? linkWith({ nvprof: withNameSwapped(String(names), name, other) })
      : link(other);

  function onInput(text: string) {
    const backwards = /^\s*[\w.]+__[\w.]*\s*$/.test(text);
    replace({ nvprof: backwards ? null : text, perfworks: backwards ? text : null });
  }

  return (
    <TranslatePage
      tab="Names"
      equivalents={
        call ? { call, command: ["translate", ...names, ...flags({ perfworks, chip })] } : undefined
      }
    >
      <FilterField
        label="nvprof names, or one Perfworks name to translate back"
        placeholder="branch_efficiency, ipc, event:warps_launched"
        value={perfworks ?? query.nvprof}
        onInput={onInput}
      />
      {names.length > 1 && answer.error?.code === "unknown_name" ? (
        <UnknownNames list={names} chip={chip} />
      ) : call ? (
        <Await answer={answer} what="the translation" suggestionLink={link}>
          {(list) =>
            list.translations.length === 0 ? (
              <Empty title={`No nvprof name uses this metric on ${chip}`} />
            ) : (
              <>
                <TranslationCards
                  translations={list.translations}
                  chip={chip}
                  swapLink={swapLink}
                />
                <Together list={list} />
              </>
            )
          }
        </Await>
      ) : (
        <Empty title="Type a name that nvprof knew">
          <NameList names={examples} link={link} />
        </Empty>
      )}
    </TranslatePage>
  );
}
