import type { Column } from "../../api/types.ts";
import { useQuery } from "../../state/location.ts";
import { Select } from "../../ui/Fields.tsx";

interface PickersProps {
  /** The parameter of the URL, and the label, of what the picture is about. */
  subject: [string, string];
  subjects: (string | [string, string])[];
  chosen: string;
  columns: Column[];
  column?: Column;
}

export function Pickers({
  subject: [parameter, label],
  subjects,
  chosen,
  columns,
  column,
}: PickersProps) {
  const { push } = useQuery();
  return (
    <div class="field-grid">
      <Select
        label={label}
        value={chosen}
        options={subjects}
        onChange={(value) => push({ [parameter]: value })}
      />
      {column && (
        <Select
          label="Value"
          value={column.name}
          options={columns.map(({ name }) => name)}
          onChange={(value) => push({ column: value })}
        />
      )}
    </div>
  );
}
