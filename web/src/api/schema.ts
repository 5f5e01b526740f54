// Made by `npm run types`. Do not edit.
export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Health: {
            version: string;
            cupti_version: number;
            catalog: {
                complete: boolean;
                chips_done: number;
                chips_total: number;
            };
            profiling: boolean;
        };
        Problem: {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            suggestions: string[];
        };
        ChipList: {
            chips: components["schemas"]["Chip"][];
        };
        Chip: {
            name: string;
            architecture: string | null;
            compute_capability: string | null;
            products: string[];
            metric_count: number;
            sample_metric_count: number;
            hardware_units?: string[];
        };
        MetricList: {
            chip: string;
            total: number;
            metrics: components["schemas"]["Metric"][];
            suggestions: string[];
        };
        Metric: {
            name: string;
            type: "counter" | "ratio" | "throughput";
            hardware_unit: string;
            unit: string | null;
            description: string;
            passes: number | null;
            collection_method: "hardware" | "software";
            scope: "context" | "device";
            modes: ("kernel" | "nvtx" | "source" | "sm" | "sample" | "trace" | "survey" | "range" | "stalls" | "explain")[];
        };
        MetricDetails: {
            name: string;
            type: "counter" | "ratio" | "throughput";
            hardware_unit: string;
            unit: string | null;
            description: string;
            passes: number | null;
            collection_method: "hardware" | "software";
            scope: "context" | "device";
            modes: ("kernel" | "nvtx" | "source" | "sm" | "sample" | "trace" | "survey" | "range" | "stalls" | "explain")[];
            chip: string;
            base: string;
            guide?: components["schemas"]["Guide"];
            name_parts: {
                text: string;
                meaning: string | null;
            }[];
            place: string[];
            command: string | null;
            default_suffix: string;
            suffixes: string[];
            suffix_details?: components["schemas"]["SuffixDetails"][];
            raw_counters: components["schemas"]["RawCounter"][];
            breakdown: components["schemas"]["BreakdownPart"][];
            free_metrics: string[];
            nvprof: string[];
            chips: string[];
        };
        Guide: {
            meaning: string;
            reading: string;
            cautions: string[];
            see_also: string[];
        };
        SuffixDetails: {
            suffix: string;
            meaning: string;
            unit: string | null;
            passes: number | null;
        };
        RawCounter: {
            id: string;
            name: string | null;
        };
        BreakdownPart: {
            name: string;
            type: "counter" | "ratio" | "throughput";
            description: string;
            parts: components["schemas"]["BreakdownPart"][];
        };
        Plan: {
            chip: string;
            mode: "kernel" | "nvtx" | "source" | "sm" | "sample" | "trace" | "survey" | "range" | "stalls" | "explain";
            metrics: string[];
            passes: number;
            runs: number;
            groups: components["schemas"]["PassGroup"][];
            costliest: components["schemas"]["CostliestMetric"] | null;
            note: string | null;
            costs: components["schemas"]["Cost"][];
            left_out: components["schemas"]["Resolution"][];
            raw_counters: components["schemas"]["RawCounter"][];
        };
        PassGroup: {
            metrics: string[];
            passes: number;
            scope: "context" | "device";
        };
        CostliestMetric: {
            metric: string;
            name: string;
            passes: number;
            passes_saved: number;
        };
        Cost: {
            flags: string;
            ms_per_launch: number;
            note: string;
        };
        Resolution: {
            input: string;
            status: "ok" | "rewritten" | "unknown" | "not_on_chip" | "not_collectable" | "not_a_counter";
            metrics: string[];
            modes: string[];
            reason: string | null;
            suggestions: string[];
        };
        Comparison: {
            from: string;
            to: string;
            added: string[];
            removed: string[];
            renamed: {
                from: string;
                to: string;
            }[];
            changed_passes: {
                name: string;
                from: number | null;
                to: number | null;
            }[];
            nvprof: {
                nvprof: string;
                from_status: "exact" | "approximate" | "unavailable" | "unknown";
                to_status: "exact" | "approximate" | "unavailable" | "unknown";
                from_expression: string | null;
                to_expression: string | null;
            }[];
            names?: components["schemas"]["Resolution"][];
            list_passes?: {
                from: number;
                to: number;
            };
            fixed?: string;
            warnings: string[];
        };
        Translations: {
            chip: string | null;
            translations: components["schemas"]["Translation"][];
            metrics: string[];
            passes: number | null;
            runs: number | null;
            ncu_command: string | null;
        };
        Translation: {
            nvprof: string;
            kind: "metric" | "event";
            status: "exact" | "approximate" | "unavailable" | "unknown";
            expression: string | null;
            metrics: string[];
            unit: string | null;
            passes: number | null;
            note: string | null;
            suggestions: string[];
            title: string | null;
            meaning: string | null;
            value_kind: ("count" | "ratio" | "percent" | "throughput" | "level") | null;
            evidence: ("measured" | "matched" | "published" | "inferred") | null;
            published: {
                expression: string;
                difference: string | null;
            } | null;
            variants: components["schemas"]["Variant"][];
        };
        Variant: {
            chips: string[];
            status: "exact" | "approximate" | "unavailable" | "unknown";
            expression: string | null;
            metrics: string[];
            evidence: ("measured" | "matched" | "published" | "inferred") | null;
            note: string | null;
        };
        RewrittenCommand: {
            chip: string | null;
            counterbook_command: string | null;
            ncu_command: string | null;
            passes: number | null;
            translations: components["schemas"]["Translation"][];
            flags: {
                flag: string;
                status: "translated" | "ignored" | "refused" | "unknown";
                note: string;
            }[];
            notes: string[];
            warnings: string[];
        };
        Resolutions: {
            chip: string;
            names: components["schemas"]["Resolution"][];
            fixed: string;
        };
        Presets: {
            chip: string;
            presets: components["schemas"]["Preset"][];
        };
        Preset: {
            name: string;
            description: string;
            metrics: string[];
            passes: number | null;
            columns: {
                name: string;
                meaning: string;
                status: "exact" | "approximate";
                unit: string | null;
                expression: string;
                note: string | null;
            }[];
        };
        Diff: {
            kernels: components["schemas"]["KernelChange"][];
            only_in_a: string[];
            only_in_b: string[];
            warnings: string[];
            failures: string[];
        };
        KernelChange: {
            name: string;
            name_in_b: string;
            short_name: string;
            launches_a: number;
            launches_b: number;
            values: components["schemas"]["ValueChange"][];
        };
        ValueChange: {
            column: string;
            unit: string | null;
            a: number | null;
            b: number | null;
            is_mean: boolean;
            change: number | null;
            spread: number;
            verdict: "same" | "better" | "worse" | "changed" | "unknown";
            caution: string | null;
        };
        Findings: {
            program: components["schemas"]["Finding"][];
            kernels: components["schemas"]["KernelFindings"][];
            unchecked: string[];
        };
        Finding: {
            rule: string;
            summary: string;
            evidence: {
                [key: string]: number;
            };
            advice: string;
            gain: number | null;
            file: string | null;
            line: number | null;
        };
        KernelFindings: {
            name: string;
            short_name: string;
            range: string | null;
            launches: number;
            share: number | null;
            duration: number | null;
            bound: string | null;
            pct_of_roof: number | null;
            findings: components["schemas"]["Finding"][];
        };
        Roofline: {
            kernels: components["schemas"]["KernelRoofline"][];
        };
        KernelRoofline: {
            name: string;
            short_name: string;
            ceilings: components["schemas"]["Roof"][];
            slopes: components["schemas"]["Roof"][];
            point: components["schemas"]["RooflinePoint"] | null;
            reason: string | null;
        };
        Roof: {
            key: string;
            label: string;
            unit: string;
            approximate: boolean;
            peak: number;
            amount: number | null;
        };
        RooflinePoint: {
            ceiling: string;
            slope: string;
            intensity: number;
            rate: number;
            roof: string;
            limit: number;
            pct_of_roof: number;
        };
        Machine: {
            devices: components["schemas"]["Device"][];
            problems: components["schemas"]["Obstacle"][];
        };
        Device: {
            index: number;
            name: string;
            chip: string | null;
            uuid: string | null;
            ready: boolean;
            in_use: boolean;
            problems: components["schemas"]["Obstacle"][];
        };
        Obstacle: {
            code: string;
            detail: string;
            fix: string | null;
        };
        ModeList: {
            modes: components["schemas"]["Mode"][];
            options: components["schemas"]["Option"][];
        };
        Mode: {
            name: "kernel" | "nvtx" | "source" | "sm" | "sample" | "trace" | "survey" | "range" | "stalls" | "explain";
            summary: string;
            options: string[];
            groupings: components["schemas"]["Grouping"][];
            needs_command: boolean;
            needs_names: boolean;
            needs_counters: boolean;
        };
        Grouping: {
            name: "launch" | "kernel" | "shape" | "range" | "rank" | "line" | "opcode" | "instruction" | "sm" | "sample" | "call" | "api" | "time";
            keys: string[];
            summarises: boolean;
        };
        Option: {
            name: string;
            label: string;
            flag: string;
            type: "text" | "integer" | "number" | "boolean" | "names" | "words" | "pairs" | "file";
            help: string;
            choices: string[];
            minimum: number | null;
            maximum: number | null;
            default: unknown;
        };
        Job: {
            id: string;
            state: "queued" | "running" | "succeeded" | "failed" | "cancelled";
            request: components["schemas"]["JobRequest"];
            host: string | null;
            group: string | null;
            rank: number | null;
            members: string[];
            progress: {
                run: number;
                runs: number;
                rows: number;
                collected: number;
            };
            replay: string | null;
            pid: number | null;
            processes: {
                pid: number;
                command: string;
                rank: number | null;
            }[];
            exit_code: number | null;
            signal: number | null;
            stdout?: string;
            stderr?: string;
            warnings: string[];
            error: components["schemas"]["Obstacle"] | null;
            created_at: string;
            started_at: string | null;
            finished_at: string | null;
        };
        JobRequest: {
            mode: ("kernel" | "nvtx" | "source" | "sm" | "sample" | "trace" | "survey" | "range" | "stalls" | "explain") | null;
            metrics: string[];
            expressions: {
                [key: string]: string;
            };
            kernels: string | null;
            kernel_name_base: "demangled" | "function" | "mangled";
            ranges: string | null;
            launch_skip: number;
            launch_count: number | null;
            launches_per_shape: number | null;
            profile_from_start: boolean;
            invocation: number | null;
            replay: "auto" | "kernel" | "application" | "rotate" | "none";
            flush_cache: boolean;
            command: string[];
            cwd: string | null;
            env: {
                [key: string]: string;
            };
            device: number;
            timeout_s: number | null;
            interval_ms: number | null;
            duration_s: number | null;
            isolate: boolean;
            period_log2: number | null;
            once: boolean;
        };
        JobPage: {
            jobs: components["schemas"]["Job"][];
            next: string | null;
        };
        Imported: {
            jobs: components["schemas"]["Job"][];
        };
        Results: {
            mode: "kernel" | "nvtx" | "source" | "sm" | "sample" | "trace" | "survey" | "range" | "stalls" | "explain";
            by: "launch" | "kernel" | "shape" | "range" | "rank" | "line" | "opcode" | "instruction" | "sm" | "sample" | "call" | "api" | "time";
            complete: boolean;
            conditions: components["schemas"]["Conditions"];
            columns: components["schemas"]["Column"][];
            rows: components["schemas"]["Row"][];
            next: string | null;
        };
        Conditions: {
            device: number;
            device_name: string | null;
            chip: string | null;
            cupti_version: number | null;
            counterbook_version: string | null;
            passes: number;
            runs: number;
            replay: string | null;
            flush_cache: boolean;
            could_replay: boolean;
            imported_from: string | null;
            clock_rate_mhz: number | null;
        };
        Column: {
            name: string;
            input: string;
            status: "exact" | "approximate";
            unit: string | null;
            expression: string | null;
            note: string | null;
            nvprof: string | null;
        };
        Row: {
            index?: number;
            name?: string;
            symbol?: string;
            pid?: number;
            context?: number;
            stream?: number;
            grid?: number[] | null;
            block?: number[] | null;
            invocation?: number;
            correlation?: number;
            range?: string;
            range_stack?: string;
            invocations?: number;
            dynamic_shared?: number;
            rank?: number;
            host?: string;
            domain?: string;
            depth?: number;
            launches?: number;
            file?: string | null;
            line?: number | null;
            source?: string | null;
            opcode?: string | null;
            function?: string | null;
            pc?: number;
            sass?: string | null;
            smid?: number;
            block_ids?: string;
            sms?: number | null;
            start_ns?: number | null;
            end_ns?: number;
            kind?: string;
            registers?: number;
            static_shared?: number;
            bytes?: number;
            source_memory?: string;
            destination_memory?: string | null;
            thread?: number;
            stall?: string | null;
            short_name?: string;
            values: {
                [key: string]: (number | null) | components["schemas"]["Summary"];
            };
            reasons: {
                [key: string]: string;
            };
            cautions: {
                [key: string]: string;
            };
        };
        Summary: {
            overall: number | null;
            min: number;
            max: number;
            avg: number;
            sum: number | null;
            count: number;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
