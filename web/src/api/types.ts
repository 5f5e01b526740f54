// The server's answers. The schema is made from its /openapi.json by `npm run types`.
import type { components } from "./schema.ts";

type Schemas = components["schemas"];

export type BreakdownPart = Schemas["BreakdownPart"];
export type Chip = Schemas["Chip"];
export type ChipList = Schemas["ChipList"];
export type Column = Schemas["Column"];
export type Comparison = Schemas["Comparison"];
export type Device = Schemas["Device"];
export type Diff = Schemas["Diff"];
export type Finding = Schemas["Finding"];
export type Findings = Schemas["Findings"];
export type Health = Schemas["Health"];
export type Imported = Schemas["Imported"];
export type Job = Schemas["Job"];
export type JobPage = Schemas["JobPage"];
export type JobRequest = Schemas["JobRequest"];
export type KernelChange = Schemas["KernelChange"];
export type KernelFindings = Schemas["KernelFindings"];
export type KernelRoofline = Schemas["KernelRoofline"];
export type Machine = Schemas["Machine"];
export type Metric = Schemas["Metric"];
export type MetricDetails = Schemas["MetricDetails"];
export type MetricPage = Schemas["MetricList"];
export type Mode = Omit<Schemas["Mode"], "options"> & { options: Option[] };
export type ModeList = Schemas["ModeList"];
export type Option = Schemas["Option"];
export type Plan = Schemas["Plan"];
export type Preset = Schemas["Preset"];
export type Presets = Schemas["Presets"];
export type Problem = Schemas["Obstacle"];
export type ProblemDocument = Pick<Schemas["Problem"], "code" | "detail"> &
  Partial<Schemas["Problem"]>;
export type Resolution = Schemas["Resolution"];
export type Resolutions = Schemas["Resolutions"];
export type Results = Schemas["Results"];
export type RewrittenCommand = Schemas["RewrittenCommand"];
export type Roof = Schemas["Roof"];
export type Roofline = Schemas["Roofline"];
export type Row = Schemas["Row"];
export type RowKeys = Omit<Row, "values" | "reasons" | "cautions">;
export type SuffixDetails = Schemas["SuffixDetails"];
export type Summary = Schemas["Summary"];
export type Translation = Schemas["Translation"];
export type Translations = Schemas["Translations"];
export type ValueChange = Schemas["ValueChange"];
export type Variant = Schemas["Variant"];
