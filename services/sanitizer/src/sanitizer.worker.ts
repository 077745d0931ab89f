import { answerJobs } from '@toolyard/json-schema';
import { readTools, type ListedTool, type ListRequest } from './read-tools.ts';
import { sanitizeTool } from './sanitize-tool.ts';

/** A list to read into batches, or one of those batches to sanitize. */
export type Job = ListRequest | ListedTool[];
export type Answer<Asked extends Job> = Asked extends ListRequest
  ? ReturnType<typeof readTools>
  : ReturnType<typeof sanitizeTool>[];

answerJobs((job: Job) => (Array.isArray(job) ? job.map(sanitizeTool) : readTools(job)));
