import type { Plan } from "../../api/types.ts";
import { Card } from "../../ui/Page.tsx";
import { Table } from "../../ui/Table.tsx";

export function Costs({ plan }: { plan: Plan }) {
  return (
    <Card title="Ways to collect it" hint="What each adds to a launch, roughly, on an H100.">
      <Table label="Ways to collect it" head={["Flags", "Time", "Note"]}>
        {plan.costs.map(({ flags, ms_per_launch, note }) => (
          <tr key={flags}>
            <th scope="row" class="code">
              {flags}
            </th>
            <td>{Number(ms_per_launch.toPrecision(3))} ms</td>
            <td>{note}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
