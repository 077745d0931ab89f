import { ToolRegistry } from '@toolyard/tool-kit';
import { createBooking, listBookings } from './bookings.ts';
import { timeInZone } from './time-in-zone.ts';
import { createTask, finishTurn, searchTools, type TurnContext } from './turn-tools.ts';

export { type BookingRow, bookingsTable, toBooking } from './bookings.ts';
export type { TurnContext };

const everywhere = new ToolRegistry([timeInZone, createBooking, listBookings]);
const chatOnly = new ToolRegistry([]);

/** The built-ins that the executor runs, by where a model may call them. */
export const builtinTools: Record<'chat' | 'task', ToolRegistry> = {
  chat: ToolRegistry.merge(everywhere, chatOnly),
  task: everywhere,
};

/** The built-ins that exist only inside turns. */
export const turnTools: Record<'chat' | 'task', ToolRegistry<TurnContext>> = {
  chat: new ToolRegistry([createTask, finishTurn, searchTools]),
  task: new ToolRegistry([finishTurn, searchTools]),
};

/** No partner's tool and no device tool may take one of these names. */
export const reservedNames: string[] = [...builtinTools.chat.tools, ...turnTools.chat.tools].map(
  ({ name }) => name,
);
