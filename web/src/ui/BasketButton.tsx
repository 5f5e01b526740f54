import { inBasket, toggleInBasket } from "../state/basket.ts";
import type { TableColumn } from "./DataTable.tsx";
import { Icon } from "./Icon.tsx";
import { IconButton } from "./IconButton.tsx";

/** For a row of a table or list. */
export function BasketToggle({ name }: { name: string }) {
  const held = inBasket([name]);
  return (
    <IconButton
      icon={held ? "check" : "plus"}
      pressed={held}
      label={`Plan ${name}`}
      title={held ? "Remove from the plan" : "Add to the plan"}
      onClick={() => toggleInBasket([name])}
    />
  );
}

/** `nameOf` gives null for a row that cannot be collected. */
export const basketColumn = <Row,>(nameOf: (row: Row) => string | null): TableColumn<Row> => ({
  key: "basket",
  title: <span class="unseen">In the plan</span>,
  class: "column-button",
  cell(row) {
    const name = nameOf(row);
    return name && <BasketToggle name={name} />;
  },
});

export function BasketButton({ names }: { names: string[] }) {
  if (names.length === 0) return null;
  const held = inBasket(names);
  const adding = names.length > 1 ? `Add all ${names.length} to plan` : "Add to plan";
  return (
    <button
      type="button"
      class={held ? "button held" : "button"}
      onClick={() => toggleInBasket(names)}
    >
      <Icon name={held ? "check" : "plus"} /> {held ? "In the plan" : adding}
    </button>
  );
}
