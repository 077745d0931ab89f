export function explain(error: Error): string {
  // `fetch` says no more than "Failed to fetch", in each browser's own words.
  return error instanceof TypeError ? 'The gateway did not answer. Check your connection.' : error.message;
}
