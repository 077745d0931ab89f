// What the platform itself tells a model, in place of a result or beside one.

export const notices = {
  unknownOutcome:
    'Outcome unknown: the call was sent and no answer came, so it may have happened. Do not repeat it. Tell the user that it could not be confirmed.',
  repeatInDoubt:
    'Not sent: the outcome of the same call, made earlier, is unknown, so it may have happened. Do not repeat it. Tell the user that it could not be confirmed.',
  awaitingApproval: 'This call is waiting for approval and has not run yet. Do not make it again.',
  awaitingDevice: "This call is waiting for the user's device and has no result yet.",
  stillRunning: 'This call is still running, so it may yet happen. Do not make it again.',
  heldBack: 'This call waits for an earlier one and has not run yet. Do not make it again.',
  neverRan: 'Not run: the turn stopped first.',
  denied: 'Denied: the call did not run. Do not make it again unless the user asks.',
  failed: 'The call failed.',
  noContent: 'The call succeeded and returned nothing.',
  notFinished: 'The turn goes on, because another call did not succeed. Read its result, then reply.',
  malformedArguments: 'Not run: the arguments are not a complete JSON object, or they nest too deeply.',
  inexactInteger: 'Not run: a number this large may have lost digits on its way. Send it as a string.',
  forgottenResult: '[This result is no longer shown, to save room.]',
  noMessage: '[The conversation begins.]',
  noReply: '[This turn has no reply.]',
  cancelled: '[This request was cancelled. Do no more about it unless the user asks again.]',
  noSuchTool: (name: string): string => `Not run: there is no tool named ${name}.`,
  refused: 'Not run: the call was refused.',
  tooManyCalls: (limit: number): string => `Not run: a step may make at most ${limit} calls.`,
  cut: (shownBytes: number, totalBytes: number): string =>
    `[Truncated: only the first ${shownBytes} of ${totalBytes} bytes are shown.]`,
  omitted: (what: string): string => `[Not shown: ${what}]`,
  taskStarted: (id: string): string => `The background task ${id} was started.`,
  taskEnded: (id: string, status: string): string => `The background task ${id} has ended as ${status}.`,
};

// A model also reads a tag through spacing, invisible characters and look-alike brackets.
const tagOpening = /[<＜﹤](?=[^\p{L}\p{N}<＜﹤]*(?:tool|task)[^\p{L}\p{N}<＜﹤]*result)/giu;

/** Marks untrusted text as data, in a way that the text cannot undo. */
export function asData(tag: 'tool_result' | 'task_result', text: string): string {
  const inert = text.replace(tagOpening, '&lt;');
  return `<${tag} untrusted="true">\n${inert}\n</${tag}>`;
}
