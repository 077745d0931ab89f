// Zod, which the AI SDK reads chunks with, otherwise probes for `eval`, and the content security policy reports that.
import { config } from 'zod/v4/core';

config({ jitless: true });
