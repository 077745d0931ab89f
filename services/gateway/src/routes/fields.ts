// Pieces of request schemas that several routes share.
import { type TProperties, Type } from 'typebox';

/** An unknown field is refused, since a mistyped one would otherwise do nothing in silence. */
export const fields = <Properties extends TProperties>(properties: Properties): Type.TObject<Properties> =>
  Type.Object(properties, { additionalProperties: false });

export const text = (description: string, example: string): Type.TString =>
  Type.String({ description, examples: [example] });

export const texts = (description: string, example: string): Type.TArray<Type.TString> =>
  Type.Array(Type.String(), { description, examples: [[example]] });

export const flag = (description: string, example = false): Type.TBoolean =>
  Type.Boolean({ description, examples: [example] });

export const count = (description: string, example: number): Type.TInteger =>
  Type.Integer({ format: 'uint32', minimum: 1, description, examples: [example] });

export const optional = Type.Optional;

/** A field of the answer, taken and ignored so that what was read can be changed and sent back. */
export const readOnly = optional(Type.String({ readOnly: true, description: 'Ignored.' }));

export const userId = text("The partner's own id for the end user.", 'shopper-7');

export const paging = {
  limit: optional(count('Rows in the page: 50 by default. More than 200 counts as 200.', 50)),
  cursor: optional(Type.String({ description: "The last page's `next_cursor`." })),
};
