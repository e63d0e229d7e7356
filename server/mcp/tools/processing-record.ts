import { buildRecord } from '@/engine/record/build-record';
import { recordHeadline } from '@/engine/record/wording';
import { answerOf, defineTool, unreadRecords } from '../tool';

export const processingRecord = defineTool({
  name: 'processing_record',
  title: 'Read the record of processing',
  description:
    'The GDPR Article 30 record: each activity in the policy with its purpose, legal basis and retention, the data, people, systems, recipients and transfers that lineage shows, and its open points. Also the tables with personal data, and those in no activity. It does not know whether the record is signed off.',
  input: {},
  run(reading) {
    const record = buildRecord(reading.context.catalog, reading.context.policy);
    const { controller, dataProtectionOfficer, security } = record;
    // An activity may have thousands of tables, so they are paged in a list of their own.
    const activities = record.activities.map(({ tables, ...activity }) => ({
      ...activity,
      tableCount: tables.length,
    }));
    const members = record.activities.map(({ name, tables }) => ({ name, urns: new Set(tables) }));
    const tables = record.tables.map(({ asset }) => ({
      asset,
      activities: members.filter(({ urns }) => urns.has(asset)).map(({ name }) => name),
    }));
    const notChecked = [...unreadRecords(reading), ...record.notChecked.map(({ reason }) => ({ reason }))];
    return {
      answer: answerOf([...activities, ...tables], notChecked),
      summary: recordHeadline(record),
      facts: { controller, dataProtectionOfficer, security },
      lists: { activities, tables, unrecorded: record.unrecorded.map((asset) => ({ asset })), notChecked },
    };
  },
});
