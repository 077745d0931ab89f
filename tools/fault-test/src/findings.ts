export type Figures = Record<string, number | string>;

export interface Findings {
  /** Empty when the platform kept every promise. */
  violations: string[];
  figures: Figures;
  /** Each is printed as a table, with a row for each key. */
  tables?: Record<string, Figures | number>[];
}

export function combine(...parts: Partial<Findings>[]): Required<Findings> {
  return {
    violations: parts.flatMap(({ violations = [] }) => violations),
    figures: Object.assign({}, ...parts.map(({ figures }) => figures)) as Figures,
    tables: parts.flatMap(({ tables = [] }) => tables),
  };
}

/** NaN when there are no values. */
export function quantile(values: number[], share: number): number {
  return Math.round(values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? NaN);
}
