import { digestOf } from '@/engine/base/digest';
import { listOf } from '@/engine/base/prose';
import type { ProcessingRecord } from './record-schema';
import { ACTIVITY_FIELDS, createTableNamer, type Field, RECORD_FIELDS } from './wording';

export interface RecordChange {
  /** Null for the record as a whole. */
  activity: string | null;
  field: string;
  added: string[];
  removed: string[];
}

/** How a record differs from an earlier one, in all that it states. */
export function recordChanges(before: ProcessingRecord, after: ProcessingRecord): RecordChange[] {
  const [namerBefore, namerAfter] = [createTableNamer(before), createTableNamer(after)];
  const compare = (
    activity: string | null,
    field: string,
    was: readonly string[],
    is: readonly string[],
  ): RecordChange[] => {
    const [had, has] = [new Set(was), new Set(is)];
    const [added, removed] = [
      [...has].filter((one) => !had.has(one)),
      [...had].filter((one) => !has.has(one)),
    ];
    return added.length + removed.length > 0 ? [{ activity, field, added, removed }] : [];
  };
  const compareFields = <Owner>(
    activity: string | null,
    fields: readonly Field<Owner>[],
    was: Owner,
    is: Owner,
  ): RecordChange[] =>
    fields.flatMap(({ title, valuesOf }) => compare(activity, title, valuesOf(was), valuesOf(is)));
  const namesOf = ({ activities }: ProcessingRecord): string[] => activities.map(({ name }) => name);
  const gapsOf = ({ notChecked }: ProcessingRecord): string[] => notChecked.map(({ reason }) => reason);

  return [
    ...compareFields(null, RECORD_FIELDS, before, after),
    ...compare(null, 'Activities', namesOf(before), namesOf(after)),
    ...after.activities.flatMap((is) => {
      const was = before.activities.find(({ name }) => name === is.name);
      if (!was) return [];
      return [
        ...compareFields(is.name, ACTIVITY_FIELDS, was, is),
        ...compare(is.name, 'Tables', was.tables.map(namerBefore), is.tables.map(namerAfter)),
        ...compare(is.name, 'Open points', was.openPoints, is.openPoints),
      ];
    }),
    ...compare(
      null,
      'Tables in no activity',
      before.unrecorded.map(namerBefore),
      after.unrecorded.map(namerAfter),
    ),
    ...compare(null, 'Not checked', gapsOf(before), gapsOf(after)),
  ];
}

/** "Support, people: added “Staff”." */
export function describeChange({ activity, field, added, removed }: RecordChange): string {
  const part = (verb: string, values: string[]): string[] =>
    values.length > 0
      ? [
          `${verb} ${listOf(
            values.map((value) => `“${value}”`),
            5,
          )}`,
        ]
      : [];
  return `${activity === null ? field : `${activity}, ${field.toLowerCase()}`}: ${[...part('added', added), ...part('removed', removed)].join('; ')}.`;
}

/** Equal for two records exactly when they are the same, so that what is signed is what was seen. */
export function digestOfRecord(record: ProcessingRecord): string {
  return digestOf(JSON.stringify(record));
}
