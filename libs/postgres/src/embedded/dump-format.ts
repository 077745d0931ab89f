/** A comment between runs of whole statements. A string literal doubles its apostrophes, so no data can hold this. */
export const partSeparator = "\n-- Toolyard's dump continues\n";

export const endOfDump = "-- Toolyard's dump ends";
